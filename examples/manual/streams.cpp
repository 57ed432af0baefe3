// The manual's filter and recursion.
#include <sdfgxx/sdfgxx.hpp>
#include <vector>

namespace sx = sdfgxx;

constexpr void keep_positive(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N), out = g.output<float>("out", N);
  auto count = g.output<int>("count");
  // [filter]
  auto kept = g.stream<float>("kept", N);
  g.map(N, [&](sx::index i) { g.if_(x(i) > 0, [&] { kept.push(x(i)); }); });
  count() = kept.drain(out);
  // [/filter]
}

constexpr void recurse(sx::graph& g) {
  auto n = g.scalar<int>("n"), workers = g.scalar<int>("workers");
  auto fibonacci = g.inout<int>("fibonacci");
  // [recursion]
  auto pending = g.stream<int>("pending", 4096);
  pending.push(n);
  g.consume(pending, workers, [&](sx::value<int> k, sx::index /*worker*/) {
    g.if_(k < 2, [&] { fibonacci() += k; }, [&] { pending.push(k - 1), pending.push(k - 2); });
  });
  // [/recursion]
}

int main() {
  std::vector<float> x{-1, 5, 0}, out(3);
  int count = 0, fibonacci = 0;
  sx::run<keep_positive>(x, out, sx::view(&count));
  sx::run<recurse>(10, 2, sx::view(&fibonacci));
  return count == 1 && out[0] == 5 && fibonacci == 55 ? 0 : 1;
}
