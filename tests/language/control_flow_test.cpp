// Loops, branches, jumps and host calls, against the same code in C++.
#include "language/harness.hpp"

namespace {

constexpr void per_cell_control(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<int>("x", N);
  auto out = g.output<int>("out", N);
  auto signs = g.output<int>("signs", N);
  g.map(N, [&](sx::index i) {
    auto n = g.local<int>(x(i));
    auto steps = g.local<int>(0);
    g.while_([&] { return n > 1; },
             [&] {
               g.if_(n % 2 == 0, [&] { n /= 2; }, [&] { n = 3 * n + 1; });
               steps += 1;
             });
    g.do_while(
        [&] {
          n += 3;
          g.if_(n == -5, [&] { g.continue_(); });
          steps += 100;
        },
        [&] { return n < -5; });
    g.region("search", [&] {
      g.loop(i, [&](sx::index j) {
        g.if_(x(j) < 0, [&] { g.continue_(); });
        g.if_(x(j) == x(i), [&] { g.return_(); });
        g.if_(j > 20, [&] { g.break_(); });
        steps += 1000;
      });
      steps *= -1;
    });
    out(i) = steps;
  });
  g.map(N, [&](sx::index i) {
    g.if_(i > 0, [&] {
      g.if_(x(i - 1) > 0, [&] { signs(i) = 100 / x(i - 1); }, [&] { g.if_(x(i), [&] { signs(i) = -1; }); });
    });
  });
}

int per_cell_control_in_c(const ints& x, int i) {
  int n = x[i], steps = 0;
  for (; n > 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  do {
    n += 3;
    if (n != -5) steps += 100;
  } while (n < -5);
  for (int j = 0; j < i; ++j) {
    if (x[j] < 0) continue;
    if (x[j] == x[i]) return steps;
    if (j > 20) break;
    steps += 1000;
  }
  return -steps;
}

constexpr void jumps(sx::graph& g) {
  auto limit = g.scalar<int>("limit");
  auto a = g.inout<int>("a", g.symbol("N"));
  auto rounds = g.local<int>(0);
  auto retry = g.label("retry");
  auto done = g.label("done");
  g.if_(limit < 0, [&] { g.return_(); });
  g.place(retry);
  g.while_([] { return true; },
           [&] {
             g.if_(rounds == limit, [&] { g.goto_(done); });
             a += rounds;
             rounds += 1;
             g.if_(rounds % 3 == 0, [&] { g.break_(); });
           });
  a *= 2;
  g.if_(rounds < 7, [&] { g.goto_(retry); });
  a -= 1000;
  g.place(done);
  a += 5;
}

int jumps_in_c(int a, int limit) {
  if (limit < 0) return a;
  for (int rounds = 0; rounds < 7; a *= 2) {
    do {
      if (rounds == limit) return a + 5;
      a += rounds++;
    } while (rounds % 3 != 0);
  }
  return a - 1000 + 5;
}

ints host_log;

void log_cells(sx::view<const int, 1> cells) {
  for (int i = 0; i < cells.extent(0); ++i) host_log.push_back(cells(i));
}

constexpr void host_calls(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<int>("a", 2, N);
  auto scaled = g.transient<int>("scaled", N);
  g.call([] { host_log.clear(); });
  for (const int factor : {2, 3}) {
    const auto scale = [factor](sx::view<const int, 1> from, sx::view<int, 1> to) {
      for (int i = 0; i < to.extent(0); ++i) to(i) = factor * from(i);
    };
    g.call(scale, sx::reads(a[0].slice({N - 1, -1, -1})), sx::writes(scaled));
    g.map(N, [&](sx::index i) { a(0, i) = scaled(i) + 1; });
  }
  g.loop(N, [&](sx::index i) { g.if_(i % 2 == 1, [&] { g.call(log_cells, sx::reads(sx::at<1>(a, i))); }); });
}

}  // namespace

ON_EACH_TARGET("each iteration of a map takes its own way") {
  auto run = sx::compile<per_cell_control, Target>();
  for (const int n : sizes) {
    const ints x = table_of(n, scrambled);
    ints out(n), signs(n, 7);
    run(x, out, signs);
    CHECK(out == table_of(n, [&](int i) { return per_cell_control_in_c(x, i); }));
    CHECK(signs == table_of(n, [&](int i) { return i == 0 ? 7 : x[i - 1] > 0 ? 100 / x[i - 1] : x[i] != 0 ? -1 : 7; }));
  }
}

ON_EACH_TARGET("jumps go forwards, backwards and out of loops") {
  auto run = sx::compile<jumps, Target>();
  for (int limit = -1; limit < 11; ++limit) {
    ints a = counting(37);
    run(limit, a);
    CHECK(a == table_of(37, [&](int i) { return jumps_in_c(i, limit); }));
  }
}

ON_EACH_TARGET("g.call sees the statements before it, and those after it see its writes") {
  ints a = counting(10);
  sx::run<host_calls, Target>(sx::view(a.data(), 2, 5));
  CHECK(a == ints{4, 10, 16, 22, 28, 5, 6, 7, 8, 9});
  CHECK(host_log == ints{10, 6, 22, 8});
}
