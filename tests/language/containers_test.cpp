// What holds numbers: variables, elements, transients, constants and references.
#include <array>
#include <utility>

#include "language/harness.hpp"

namespace {

constexpr void reads_and_copies(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<int>("a", N);
  auto out = g.output<int>("out", 3, N);
  g.map(N, [&](sx::index i) {
    auto old = a(i);
    a(i) = 100;
    auto v = g.local<int>(old);
    auto copy = v;
    const sx::value<int> before = v;
    v += 7;
    v *= 5;
    v -= a(i);
    v /= 2;
    v %= 50;
    old = old + 1;
    old *= 2;
    sx::value<int> s = 0;
    for (int d = 1; d <= 3; ++d) s = s + d * before;
    std::swap(v, copy);
    out(0, i) = old + s;
    out(1, i) = v;
    out(2, i) = copy;
    a(i) /= 3;
    a(i) <<= 1;
  });
}

constexpr void handles(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<int>("a", N);
  auto b = g.output<int>("b", N);
  auto total = g.output<int>("total");
  auto alias = a;
  auto saved = g.transient<int>("t", N).storage(sx::storage::gpu_global);
  auto other = g.transient<int>("t", a.extent(0)).storage(sx::storage::pinned);
  saved = a;
  alias += 1;
  other = 5;
  std::swap(saved, other);
  b = other;
  b *= saved;
  total() = 1;
  g.map(N, [&](sx::index i) { total() += b(i); });
}

constexpr void tables_and_scratch(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<int>("x", N);
  auto out = g.output<float>("out", 2, N);
  auto weights = g.constant<float>("weights", {1, 2, 0.5f});
  auto primes = g.constant<std::uint8_t>("primes", std::array{2, 3, 5, 7, 251});
  auto turned = g.transient<float>("turned", 3, N).layout(sx::layout::column_major);
  g.map(3, N, [&](sx::index k, sx::index i) { turned(k, i) = weights(k) * x(i); }).no_fusion();
  g.map(N,
        [&](sx::index i) { out(0, i) = turned(2, N - 1 - i) + weights(1) * primes(sx::mod(x(i), primes.extent(0))); });
  g.map(N, [&](sx::index i) {
    auto own = g.transient<int>("own", i % 5 + 1);
    auto few = g.transient<int>("few", 2).storage(sx::storage::registers);
    g.map(own.extent(0), [&](sx::index k) { own(k) = x(i) * k; });
    few = 1;
    few(x(i) & 1) = 3;
    out(1, i) = own(sx::mod(x(i), own.extent(0))) + few(0);
  });
}

constexpr void running_total(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto x = g.inout<int>("x", H, W);
  auto total = g.transient<int>("total", H, W).lifetime(sx::lifetime::persistent);
  auto calls = g.transient<int>("calls").lifetime(sx::lifetime::persistent);
  total += x;
  calls() += 1000;
  g.map(H, W, [&](sx::index i, sx::index j) { x(i, j) = total(i, j) + calls(); });
}

constexpr void time_levels(sx::graph& g) {
  auto N = g.symbol("N");
  auto steps = g.scalar<int>("steps");
  auto u = g.inout<int>("u", N);
  auto spare = g.transient<int>("spare", N, 2);
  auto now = g.reference<int, 1>("now");
  auto next = g.reference<int, 1>("next");
  now.bind(u);
  next.bind(sx::at<1>(spare, 1).slice({N - 1, -1, -1}));
  g.loop(steps, [&](sx::index) {
    g.map(N, [&](sx::index i) { next(i) = now(i) + now((i + 1) % N); });
    g.swap(now, next);
  });
  u = now;
}

constexpr void chosen_by_data(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<int>("x", N);
  auto out = g.output<int>("out", N);
  auto fallback = g.constant<int>("fallback", {40, 50});
  g.map(N, [&](sx::index i) {
    auto source = g.reference<int, 1>("source");
    source.bind(fallback);
    auto first = source[0];
    g.if_(x(i) > 0, [&] { source.bind(x.slice({i, N})); });
    out(i) = 1000 * source.extent(0) + source(source.extent(0) - 1) + 100 * first();
  });
}

}  // namespace

ON_EACH_TARGET("elements and variables are read at that point, and copy like numbers") {
  auto run = sx::compile<reads_and_copies, Target>();
  for (const int n : sizes) {
    ints a = counting(n), out(3 * n);
    run(a, sx::view(out.data(), 3, n));
    CHECK(a == ints(n, 66));
    CHECK(out == table_of(3 * n, [&](int cell) {
            const int i = cell % n;
            return std::array{(i + 1) * 2 + 6 * i, i, ((i + 7) * 5 - 100) / 2 % 50}[cell / n];
          }));
  }
}

ON_EACH_TARGET("a copied handle aliases, an assigned one copies, and swapped ones change places") {
  auto run = sx::compile<handles, Target>();
  for (const int n : sizes) {
    ints a = counting(n), b(n);
    int total = -1;
    run(a, b, sx::view(&total));
    CHECK(a == counting(n, 1));
    CHECK(b == table_of(n, [](int i) { return 5 * i; }));
    CHECK(total == 1 + 5 * n * (n - 1) / 2);
  }
}

ON_EACH_TARGET("constants, a column-major transient, and transients private to an iteration") {
  auto run = sx::compile<tables_and_scratch, Target>();
  for (const int n : sizes) {
    const ints x = table_of(n, scrambled), primes{2, 3, 5, 7, 251};
    floats out(2 * n);
    run(x, sx::view(out.data(), 2, n));
    CHECK(out == table_of(2 * n, [&](int cell) {
            const int i = cell % n, positive = x[i] + 60;
            if (cell < n) return float(0.5 * x[n - 1 - i] + 2 * primes[positive % 5]);
            return float(x[i] * (positive % (i % 5 + 1)) + (positive % 2 == 0 ? 3 : 1));
          }));
  }
}

ON_EACH_TARGET("a persistent transient is zeroed at first and on a new shape, and a copy has its own") {
  auto run = sx::compile<running_total, Target>();
  const auto add = [](auto& executable, int term, int h, int w) {
    ints x(h * w, term);
    executable(sx::view(x.data(), h, w));
    return x;
  };
  CHECK(add(run, 1, 3, 11) == ints(33, 1001));
  CHECK(add(run, 2, 3, 11) == ints(33, 2003));
  auto copy = run;
  CHECK(add(copy, 10, 3, 11) == ints(33, 3013));
  CHECK(add(run, 4, 3, 11) == ints(33, 3007));
  CHECK(add(run, 5, 11, 3) == ints(33, 4005));
  CHECK(add(run, 5, 0, 3).empty());
  CHECK(add(run, 6, 11, 3) == ints(33, 6006));
  run = std::move(copy);
  CHECK(add(run, 1, 3, 11) == ints(33, 4014));
  copy = run;
  CHECK(add(copy, 1, 3, 11) == ints(33, 5015));
  if constexpr (std::same_as<Target, sx::cpu>) {  // Several threads zero these.
    CHECK((add(run, 6, 601, 599) == ints(601 * 599, 5006)));
    CHECK((add(run, 7, 599, 601) == ints(601 * 599, 6007)));
  }
}

ON_EACH_TARGET("swapped references are time levels") {
  auto run = sx::compile<time_levels, Target>();
  for (const int n : sizes) {
    ints expected = table_of(n, scrambled);
    for (int steps = 0; steps < 4; ++steps) {
      ints u = table_of(n, scrambled);
      run(steps, u);
      CHECK(u == expected);
      expected = table_of(n, [&](int i) { return expected[i] + expected[(i + 1) % n]; });
    }
  }
}

ON_EACH_TARGET("a reference, and a view of it, follow what data binds it to") {
  const ints x = table_of(149, scrambled);
  ints out(149);
  sx::run<chosen_by_data, Target>(x, out);
  CHECK(out == table_of(149, [&](int i) { return x[i] > 0 ? 1000 * (149 - i) + x[148] + 100 * x[i] : 6050; }));
}
