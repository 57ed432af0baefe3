// One program for each kind of kernel. sample.sh compiles them, reads their machine code, and runs this file.
#include <cstdio>
#include <sdfgxx/inspect.hpp>
#include <vector>

#include "../../examples/diffusion_program.hpp"

using target = sx::detail::vendor_target;

constexpr void fused_map_with_tasklet(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.inout<float>("x", N);
  auto scaled = g.transient<float>("scaled", N);
  g.map(N, [&](sx::index i) { scaled(i) = 2 * x(i); });
  g.map(N, [&](sx::index i) { x(i) = sx::tasklet([](float v) { return std::cbrt(v); }, scaled(i)); });
}

constexpr void reduction(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto total = g.output<float>("total");
  total() = sx::sum(x);
}

constexpr void histogram(sx::graph& g) {
  auto N = g.symbol("N");
  auto bin = g.input<int>("bin", N), weight = g.input<int>("weight", N);
  auto counts = g.inout<int>("counts", 256);
  // nvcc and g++ read the two sides in opposite orders.
  g.map(N, [&](sx::index i) { counts(bin(i)) += weight(i); });
}

constexpr void scan(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto sums = g.output<float>("sums", N);
  sums = sx::scan<0>(x, sx::plus);
}

constexpr void softmax(sx::graph& g) {
  auto M = g.symbol("M"), N = g.symbol("N");
  auto x = g.input<float>("x", M, N);
  auto out = g.output<float>("out", M, N);
  out = sx::softmax<-1>(x);
}

template <class T>
constexpr void product(sx::graph& g) {
  auto M = g.symbol("M"), K = g.symbol("K"), N = g.symbol("N");
  auto a = g.input<T>("a", M, K), b = g.input<T>("b", K, N);
  auto c = g.output<T>("c", M, N);
  c = sx::matmul(a, b);
}

constexpr void attention(sx::graph& g) {
  auto H = g.symbol("H"), L = g.symbol("L");
  auto q = g.input<sx::half>("q", H, L, 64), k = g.input<sx::half>("k", H, L, 64), v = g.input<sx::half>("v", H, L, 64);
  auto out = g.output<sx::half>("out", H, L, 64);
  out = sx::attention(q, k, v, {.causal = true});
}

constexpr void time_loop(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.inout<float>("x", N);
  g.loop(100, [&](sx::index) { g.map(N, [&](sx::index i) { x(i) = x(i) / 2 + 1; }); });
}

constexpr void work_list(sx::graph& g) {
  auto N = g.symbol("N");
  auto next = g.input<int>("next", N);
  auto visits = g.inout<int>("visits", N);
  auto pending = g.stream<int>("pending", N);
  g.map(N, [&](sx::index i) { g.if_(next(i) > 0, [&] { pending.push(i); }); });
  g.consume(pending, 1024, [&](sx::value<int> at, sx::index) {
    g.if_(visits(at).fetch(1, sx::plus) == 0, [&] { pending.push(next(at)); });
  });
}

template <class T, class... Extents>
auto cells(Extents... extents) {
  return sx::buffer<T, sizeof...(Extents)>(extents...);
}

void run_each_on_zeros() {
  sx::run<fused_map_with_tasklet, target>(cells<float>(9));
  sx::run<diffuse, target>(cells<double>(9, 9, 9), cells<double>(5, 5, 9), cells<double>(5, 5, 9));
  sx::run<reduction, target>(cells<float>(9), cells<float>());
  sx::run<histogram, target>(cells<int>(9), cells<int>(9), cells<int>(256));
  sx::run<scan, target>(cells<float>(9), cells<float>(9));
  sx::run<softmax, target>(cells<float>(9, 9), cells<float>(9, 9));
  sx::run<product<float>, target>(cells<float>(9, 9), cells<float>(9, 9), cells<float>(9, 9));
  sx::run<product<sx::half>, target>(cells<sx::half>(9, 9), cells<sx::half>(9, 9), cells<sx::half>(9, 9));
  const auto heads = cells<sx::half>(2, 9, 64);
  sx::run<attention, target>(heads, heads, heads, cells<sx::half>(2, 9, 64));
  sx::run<time_loop, target>(sx::arg<"x">(cells<float>(9)));
  sx::run<work_list, target>(cells<int>(9), cells<int>(9));

  sx::buffer<float, 2, target> square(9, 9), transposed(9, 9);
  transposed.copy_from(sx::device_view(square.data(), 9, 9).column_major());
}

int main() try {
  if (sx::explain<diffuse, target>().find("shared memory") == std::string::npos) return 1;
  run_each_on_zeros();
  std::puts("every kernel ran");
} catch (const sx::error& failure) {
  std::puts(failure.what());
  return 1;
}
