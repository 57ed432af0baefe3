// Ranges of maps and loops, against the same loops in C++.
#include "language/harness.hpp"

namespace {

constexpr void visit_range(sx::graph& g) {
  auto begin = g.scalar<int>("begin");
  auto end = g.scalar<std::int64_t>("end");
  auto step = g.scalar<std::int8_t>("step");
  auto visits = g.inout<int>("visits", 200);
  auto order = g.inout<int>("order", 200);
  g.map({begin, end, step}, [&](sx::index i) { visits(i + 50) += 1; });
  g.map({end, begin, -3}, [&](sx::index i) { visits(i + 50) += 10; });
  g.map({begin, end}, [&](sx::index i) { visits(i + 50) += 100; });
  g.map(end, [&](sx::index i) { visits(i + 50) += 1000; });
  auto turn = g.local<int>(0);
  g.loop({begin, end, step}, [&](sx::index i) {
    turn += 1;
    order(i + 50) = turn;
  });
}

constexpr void nested_ranges(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<int>("x", N);
  auto sums = g.output<int>("sums", N);
  auto digits = g.output<int>("digits", 2, 1, 3, 2, 1, N);
  g.map(N, [&](sx::index i) {
    sums(i) = 0;
    g.map({i, N, 2}, [&](sx::index j) { sums(i) += x(j); });
    g.loop({x(i), 0, -1}, [&](sx::index j) { sums(i) = sums(i) * 2 + j; });
  });
  g.map(2, 1, {2, -1, -1}, 2, 1, N, [&](auto a, auto b, auto c, auto d, auto e, auto f) {
    digits(a, b, c, d, e, f) = ((a * 3 + c) * 2 + d) * N + f;
  });
}

constexpr void without_limit(sx::graph& g) {
  auto first = g.scalar<std::int64_t>("first");
  auto limit = g.scalar<std::int64_t>("limit");
  auto turns = g.inout<int>("turns", 6);
  int row = 0;
  for (const sx::range& steps : {sx::range{first, INT64_MAX},
                                 {0, INT64_MAX, 2},
                                 {first, INT64_MIN, -3},
                                 {1, limit, 4},
                                 {0, 9, limit},
                                 {INT64_MAX, first}}) {
    g.loop(steps, [&](sx::index i) {
      g.if_(sx::abs(i) > 10, [&] { g.break_(); });
      turns(row) += 1;
    });
    ++row;
  }
}

constexpr void search_without_limit(sx::graph& g) {
  auto a = g.inout<int>("a", g.symbol("N"));
  g.loop(INT64_MAX, [&](sx::index i) {
    g.if_(a(4 * i) < 0, [&] { g.break_(); });
    a(i) = 0;
  });
}

}  // namespace

ON_EACH_TARGET("a range is half-open, with any step") {
  auto run = sx::compile<visit_range, Target>();
  for (const int begin : {-50, -1, 0, 7, 149})
    for (const int end : {-50, 0, 8, 149})
      for (const int step : {1, 2, 7, 127, -1, -5, -128}) {
        ints visits(200), order(200), expected_visits(200), expected_order(200);
        run(begin, end, step, visits, order);
        for (int i = begin, turn = 1; step > 0 ? i < end : i > end; i += step, ++turn) {
          expected_visits[i + 50] += 1;
          expected_order[i + 50] = turn;
        }
        for (int i = end; i > begin; i -= 3) expected_visits[i + 50] += 10;
        for (int i = begin; i < end; ++i) expected_visits[i + 50] += 100;
        for (int i = 0; i < end; ++i) expected_visits[i + 50] += 1000;
        REQUIRE(visits == expected_visits);
        REQUIRE(order == expected_order);
      }
}

ON_EACH_TARGET("ranges nest, and may depend on indices and data") {
  auto run = sx::compile<nested_ranges, Target>();
  for (const int n : sizes) {
    const ints x = table_of(n, scrambled);
    ints sums(n), digits(12 * n);
    run(x, sums, sx::view(digits.data(), 2, 1, 3, 2, 1, n));
    CHECK(digits == counting(12 * n));
    CHECK(sums == table_of(n, [&](int i) {
            int sum = 0;
            for (int j = i; j < n; j += 2) sum += x[j];
            for (int j = x[i]; j > 0; --j) sum = sum * 2 + j;
            return sum;
          }));
  }
}

ON_EACH_TARGET("a bound may be the largest integer") {
  auto run = sx::compile<without_limit, Target>();
  for (const int first : {-2, 0, 4}) {
    ints turns(6);
    run(first, INT64_MAX, turns);
    CHECK(turns == ints{11 - first, 6, (first + 10) / 3 + 1, 3, 1, 0});
  }
}

ON_EACH_TARGET("a loop without a limit has its accesses checked") {
  ints a{1, 2, 3, 4, 5};
  CHECK_REFUSED("index 8 is out of bounds for axis 0 of 'a'", sx::run<search_without_limit, Target>(a));
}
