// Pushing, measuring and draining.
#include <algorithm>
#include <complex>
#include <tuple>

#include "language/harness.hpp"
#include "language/threads.hpp"

namespace {

template <std::totally_ordered T>
std::vector<T> sorted(std::vector<T> cells, std::size_t count) {
  cells.resize(count);
  std::sort(cells.begin(), cells.end());
  return cells;
}

// One vector loop fills columns of every width.
constexpr void mixed_fields(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<int>("x", N);
  auto positions = g.inout<std::int64_t>("positions", N);
  auto rest = g.inout<double>("rest", N, 5);
  auto count = g.output<int>("count");
  auto found = g.stream<std::tuple<std::int64_t, std::int8_t, std::int16_t, float, sx::half, bool>>("found", N);
  g.map(N,
        [&](sx::index i) { g.if_(x(i) > 0, [&] { found.push(i, -x(i), 300 * x(i), x(i) / 4.0F, x(i), x(i) > 5); }); });
  const auto column = [&](int k) { return sx::at<1>(rest, k); };
  count() = found.drain(positions, column(0), column(1), column(2), column(3), column(4));
}

constexpr void two_fillings(sx::graph& g) {
  auto N = g.scalar<int>("N"), capacity = g.scalar<int>("capacity");
  auto out = g.inout<int>("out", g.symbol("M"));
  auto seen = g.output<int>("seen", 4);
  auto numbers = g.stream<int>("numbers", capacity);
  seen(0) = numbers.size();
  g.map(N, [&](sx::index i) { g.loop(i % 3, [&](sx::index k) { numbers.push(10 * i + k); }); });
  numbers.push(-1);
  seen(1) = numbers.size();
  seen(2) = numbers.drain(out);
  numbers.push(7);
  seen(3) = numbers.size();
}

ints pushed_by_two_fillings(int size) {
  ints all{-1};
  for (int i = 0; i < size; ++i)
    for (int k = 0; k < i % 3; ++k) all.push_back(10 * i + k);
  return all;
}

constexpr void complex_elements(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<std::complex<float>>("x", N);
  auto out = g.output<std::complex<double>>("out");
  auto held = g.stream<std::complex<float>>("held", N);
  g.map(N, [&](sx::index i) { held.push(x(i)); });
  out() = 0;
  g.consume(held, 3, [&](sx::value<std::complex<float>> z, sx::index) { out() += z * z; });
}

}  // namespace

ON_EACH_TARGET("a tuple's fields stay together, and convert as they drain into strided views") {
  auto run = sx::compile<mixed_fields, Target>();
  const thread_count threads(3);
  for (const int size : {0, 1, 3, 64, 149, 40003}) {
    const ints x = table_of(size, scrambled);
    std::vector<std::int64_t> positions(size, -1), wanted;
    std::vector<double> rest(5 * size, -1), wanted_rest = rest;
    int count = -1;
    run(x, positions, sx::view(rest.data(), size, 5), sx::view(&count));
    for (int i = 0; i < size; ++i)
      if (x[i] > 0) wanted.push_back(i);
    REQUIRE(sorted(positions, count) == wanted);
    for (int i = 0; i < count; ++i) {
      const double own = x[positions[i]], fields[] = {-own, 300 * own, own / 4, own, own > 5 ? 1.0 : 0.0};
      std::copy(fields, fields + 5, &wanted_rest[5 * i]);
    }
    CHECK((rest == wanted_rest));
  }
}

ON_EACH_TARGET("a stream starts each call empty, and holds exactly its capacity") {
  auto run = sx::compile<two_fillings, Target>();
  for (const int size : {0, 3, 149, 40003}) {
    const ints wanted = pushed_by_two_fillings(size);
    const int count = int(wanted.size());
    ints out(count + 1, -5), seen(4);
    const auto call = [&](int capacity, int room) { run(size, capacity, sx::view(out.data(), room), seen); };
    const std::string less = std::to_string(count - 1);
    CHECK_REFUSED("the stream 'numbers' overflows its capacity of " + less, call(count - 1, count));
    CHECK_REFUSED("the stream 'numbers' holds " + std::to_string(count) +
                      " elements, but is drained into 'out', of extent " + less,
                  call(count, count - 1));
    CHECK(out == ints(count + 1, -5));
    call(count, count);
    CHECK(seen == ints{0, count, count, 1});
    CHECK((sorted(out, count) == wanted));
    CHECK(out.back() == -5);
  }
  ints out(9), seen(4);
  CHECK_REFUSED("'numbers'", run(3, -1, out, seen));
}

ON_EACH_TARGET("a stream holds complex numbers") {
  const std::vector<std::complex<float>> x{{1, 2}, {3, -1}, {0, 1}};
  std::complex<double> out;
  sx::run<complex_elements, Target>(x, sx::view(&out));
  CHECK(out == std::complex<double>(4, -2));
}
