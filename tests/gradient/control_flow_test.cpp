// Loops, branches, jumps, references, and arrays that change in place.
#include "differences.hpp"

namespace {

struct fields {
  sx::graph& g;
  sx::index N = g.symbol("N");
  sx::value<int> steps = g.scalar<int>("steps");
  sx::value<double> dt = g.scalar<double>("dt");
  sx::array<double, 1> a = g.input<double>("a", N), u = g.inout<double>("u", N), v = g.inout<double>("v", N);
  sx::array<int, 1> picks = g.input<int>("picks", N);

  void relax(const sx::array<double, 1>& to, const sx::array<double, 1>& from) const {
    g.map({1, N - 1}, [&](sx::index i) { to(i) = sx::sin(from(i - 1) + a(i) * from(i + 1)) + dt * to(i); });
  }
};

any_program with_fields(const std::function<void(sx::graph&, const fields&)>& body) {
  return [body](sx::graph& g) { body(g, fields{g}); };
}

void check_steps(const std::function<void(sx::graph&, const fields&)>& body) {
  for (const int steps : {-1, 0, 1, 2, 5, 9, 11}) {
    CAPTURE(steps);
    check_against_differences(with_fields(body), {6, steps}, steps + 2);
  }
}

std::size_t workspace_for(int steps, const std::function<void(sx::graph&, const fields&)>& body) {
  detail::sdfg g = graph_of(gradient_by_all(with_fields(body)));
  compiled::run_steps(g);
  graph_caller call(g, {24, steps});
  dice roll(1);
  call(call.random_arguments(roll));
  return call.workspace_bytes();
}

}  // namespace

TEST_CASE("time loops") {
  check_steps([](sx::graph& g, const fields& f) {
    g.loop(f.steps, [&](sx::index t) {
      f.relax(f.u, f.v);
      g.if_(t % 2 == 0, [&] { f.relax(f.v, f.u); }, [&] { f.v *= f.u; });
    });
  });
  check_steps([](sx::graph& g, const fields& f) {
    auto clock = g.local<double>(f.dt);
    g.loop(3, [&](sx::index) {
      g.loop({f.steps, 0, -2}, [&](sx::index) {
        f.u = sx::cos(f.u * clock) / (2 + sx::sum(f.u * f.u));
        clock = sx::sin(clock + f.u(0));
      });
    });
  });
  check_steps([](sx::graph& g, const fields& f) {
    auto history = g.transient<double>("history", sx::max(f.steps, 0) + 1, f.N);
    history[0] = f.u;
    g.loop(f.steps, [&](sx::index t) { history[t + 1] = sx::tanh(history[t] * f.a + f.v); });
    f.v = sx::sum<0>(history);
  });
}

TEST_CASE("references") {
  check_steps([](sx::graph& g, const fields& f) {
    auto spare = g.transient<double>("spare", f.N);
    auto before = g.reference<double, 1>("before"), now = g.reference<double, 1>("now"),
         next = g.reference<double, 1>("next");
    spare = f.a;
    before.bind(f.u);
    now.bind(f.v);
    next.bind(spare);
    g.loop(f.steps, [&](sx::index) {
      next = before * now;
      f.relax(next, now);
      g.swap(before, now);
      g.swap(now, next);
    });
    f.u(0) = now(2) * before(3);
  });
  check_steps([](sx::graph& g, const fields& f) {
    auto from = g.reference<double, 1>("from"), to = g.reference<double, 1>("to");
    from.bind(f.u.slice({f.N - 1, -1, -1}));
    to.bind(f.v);
    g.loop(f.steps, [&](sx::index) {
      f.relax(to, from);
      g.if_(to(2) > 0, [&] { g.swap(from, to); });
    });
  });
}

TEST_CASE("loops that data ends") {
  check_steps([](sx::graph& g, const fields& f) {
    auto budget = g.local<double>(f.steps);
    g.while_([&] { return budget > 0.01; },
             [&] {
               f.relax(f.u, f.v);
               budget -= 1 + f.u(2) * f.u(2);
               g.if_(f.u(3) > 0.5, [&] { g.continue_(); });
               f.relax(f.v, f.u);
               g.if_(f.v(1) > 0.9, [&] { g.break_(); });
             });
  });
  check_steps([](sx::graph& g, const fields& f) {
    g.map(f.N, [&](sx::index i) {
      auto root = g.local<double>(3);
      g.do_while([&] { root = (root + (2 + f.a(i)) / root) / 2; }, [&] { return root * root > 2.01 + f.a(i); });
      f.u(i) *= root;
    });
  });
  check_steps([](sx::graph& g, const fields& f) {
    g.region("search", [&] {
      g.loop(f.steps, [&](sx::index) {
        g.loop(f.N, [&](sx::index i) {
          f.u(i) = sx::sin(f.u(i) + f.v(f.N - 1 - i));
          g.if_(f.u(i) > 0.97, [&] { g.return_(); });
        });
      });
      f.v *= f.u;
    });
    g.if_(f.dt > 0, [&] { g.return_(); });
    f.v *= f.v;
  });
}

TEST_CASE("recurrences in place, over ranges that vary") {
  check_steps([](sx::graph& g, const fields& f) {
    g.loop(f.N, [&](sx::index i) { g.loop(i, [&](sx::index j) { f.u(i) = sx::sin(f.u(i) - f.u(j) * f.a(j)); }); });
    g.map(f.N, [&](sx::index i) { g.loop(f.picks(i), [&](sx::index) { f.v(i) = f.v(i) * f.v(i) + f.u(i); }); });
  });
}

TEST_CASE("gathers, scatters and fetches") {
  check_steps([](sx::graph& g, const fields& f) {
    g.map(f.N, [&](sx::index i) { f.u(f.picks(i)) += f.a(f.picks(f.N - 1 - i)) * f.v(i); });
    g.map(f.N, [&](sx::index i) { f.v(f.picks(i)) *= f.u(i); });
    g.map(f.N, [&](sx::index i) { f.u(f.picks(i)).accumulate(f.v(i), sx::max); });
    auto total = g.local<double>(f.dt);
    g.loop(f.N, [&](sx::index i) { f.v(i) *= total.fetch(f.u(i), sx::plus); });
  });
}

TEST_CASE("a gradient has a gradient") {
  const any_program once = gradient_by_all(with_fields([](sx::graph& g, const fields& f) {
    g.loop(f.steps, [&](sx::index) {
      f.relax(f.u, f.v);
      f.v = sx::softmax<0>(f.u) * sx::amax(f.v);
    });
  }));
  check_against_differences(once, {5, 3});
}

TEST_CASE("a time loop's memory grows as the root of its steps, or not at all if it is linear") {
  const auto curved = [](sx::graph& g, const fields& f) {
    g.loop(f.steps, [&](sx::index) {
      f.relax(f.u, f.v);
      f.relax(f.v, f.u);
    });
  };
  CHECK(workspace_for(144, curved) > workspace_for(16, curved));
  CHECK(workspace_for(144, curved) <= 3 * workspace_for(16, curved));
  const auto linear = [](sx::graph& g, const fields& f) {
    g.loop(f.steps,
           [&](sx::index) { f.u.slice({1, f.N - 1}) = 0.5 * (f.u.slice({0, f.N - 2}) + f.u.slice({2, f.N})); });
  };
  CHECK(workspace_for(144, linear) == workspace_for(16, linear));
}
