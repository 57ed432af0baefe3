// What becomes of sweeps along columns.
#include <vector>

#include "inspection.hpp"

namespace {

using sx::detail::code;
using sx::detail::verdict;

// Fields of J columns with K levels, whichever way they lie in memory.
struct fields {
  sx::graph& g;
  sx::layout stored = sx::layout::row_major;
  sx::index J = g.symbol("J"), K = g.symbol("K");
  sx::array<double, 2> a = g.input<double>("a", J + 1, K).layout(stored);
  sx::array<double, 2> x = g.inout<double>("x", J + 1, K).layout(stored);
  sx::array<double, 2> t = g.transient<double>("t", J, K).layout(stored);

  void start(sx::index j) const { t(j, 0) = a(j, 0); }
  void eliminate(sx::index j, sx::index k) const { t(j, k) = a(j + 1, k) / (a(j, k) - t(j, k - 1)); }
  void substitute(sx::index j, sx::index k) const { x(j, k) -= t(j, k) * x(j, k + 1); }

  void solve_column(sx::index j) const {
    start(j);
    g.loop({1, K}, [&](sx::index k) { eliminate(j, k); });
    g.loop({K - 2, -1, -1}, [&](sx::index k) { substitute(j, k); });
  }

  void solve_by_columns() const {
    g.map(J, [&](sx::index j) { solve_column(j); });
  }

  void solve_by_levels() const {
    g.map(J, [&](sx::index j) { start(j); });
    g.loop({1, K}, [&](sx::index k) { g.map(J, [&](sx::index j) { eliminate(j, k); }); });
    g.loop({K - 2, -1, -1}, [&](sx::index k) { g.map(J, [&](sx::index j) { substitute(j, k); }); });
  }
};

inspection sweeping(const std::invocable<const fields&> auto& body, sx::layout stored = sx::layout::row_major) {
  return inspection([&](sx::graph& g) { body(fields{g, stored}); });
}

// The loads and stores that several turns share.
int shared_accesses(const inspection& found) {
  int shared = 0;
  for (const sx::detail::instruction& i : found.plan().instructions)
    shared += (i.kind == code::load_lanes || i.kind == code::store_lanes) && i.count != 0 ? 1 : 0;
  return shared;
}

}  // namespace

TEST_CASE("a solver becomes one vectorised kernel with no full-size scratch, in either order and layout") {
  for (const auto solve : {&fields::solve_by_columns, &fields::solve_by_levels})
    for (const sx::layout stored : {sx::layout::row_major, sx::layout::column_major}) {
      const inspection found = sweeping([&](const fields& f) { (f.*solve)(); }, stored);
      const bool is_in_lanes = stored == sx::layout::row_major;
      CHECK(found.stats.kernels == 1);
      CHECK(found.stats.transients == 0);
      CHECK(found.says(is_in_lanes ? "sweeps its columns side by side\n" : "side by side, in strips"));
      CHECK(found.says("vectorised"));
      CHECK(found.count(verdict::interchanged) == (solve == &fields::solve_by_levels ? 2 : 0));
      CHECK(found.count(code::column_loop) == (is_in_lanes ? 2 : 0));
      CHECK(shared_accesses(found) == (is_in_lanes ? 4 : 0));  // Two rows of a, and x in and out.
      CHECK(found.count(code::prefetch) == (is_in_lanes ? 3 : 2));
    }
}

TEST_CASE("branches for the ends leave the loop, and each cell is loaded once") {
  const inspection found = sweeping([](const fields& f) {
    f.g.map(f.J, [&](sx::index j) {
      f.g.loop(f.K, [&](sx::index k) {
        f.g.if_(
            k == 0 || k == f.K - 1, [&] { f.x(j, k) = 0; },
            [&] { f.x(j, k) = f.x(j, k - 1) * f.a(j, k - 1) + f.a(j, k) * f.a(j, k + 1); });
      });
    });
  });
  CHECK(shared_accesses(found) == 2);
}

TEST_CASE("a store that a later turn reads back is not put off") {
  const inspection found = sweeping([](const fields& f) {
    f.g.map(f.J, [&](sx::index j) { f.g.loop({2, f.K}, [&](sx::index k) { f.x(j, k) = f.x(j, k - 2) * f.a(j, k); }); });
  });
  CHECK(shared_accesses(found) == 1);
}

TEST_CASE("nothing is read ahead of its bounds check") {
  const inspection found = sweeping([](const fields& f) {
    f.g.if_(f.a(0, 0) > 0, [&] {
      f.g.map(f.J, [&](sx::index j) { f.g.loop({1, f.J}, [&](sx::index k) { f.x(j, k) = f.x(j, k - 1) * 2; }); });
    });
  });
  CHECK(found.count(verdict::swept) == 1);
  CHECK(shared_accesses(found) == 0);
}

TEST_CASE("a loop stays outside its maps unless it walks along independent columns") {
  const auto interchanges = [](const auto& update) {
    const auto program = [&](const fields& f) {
      f.g.loop({1, f.K}, [&](sx::index k) { f.g.map(f.J, [&](sx::index j) { update(f, j, k); }); });
    };
    return sweeping(program).count(verdict::interchanged) != 0;
  };
  CHECK(interchanges([](const fields& f, sx::index j, sx::index k) { f.x(j, k) = f.x(j, k - 1) * f.a(j + 1, k); }));
  CHECK(!interchanges([](const fields& f, sx::index j, sx::index k) { f.x(j, k) = f.x(j + 1, k - 1); }));
  CHECK(!interchanges([](const fields& f, sx::index j, sx::index) { f.x(j, 0) = f.x(j, 0) * f.x(j, 1) + 1; }));
}

TEST_CASE("scratch that outlives a step of time shrinks only if no value passes through it") {
  const auto stored = [](const auto& step) {
    return sweeping([&](const fields& f) {
             f.t = 0;
             f.g.loop(f.g.scalar<int>("steps"), [&](sx::index) { step(f); });
           })
        .stats.transients;
  };
  CHECK(stored([](const fields& f) { f.solve_by_columns(); }) == 0);
  CHECK(stored([](const fields& f) {
          f.g.map(f.J, [&](sx::index j) {
            f.x(j, 0) = f.t(j, 1);
            f.solve_column(j);
          });
        }) == 1);
}

TEST_CASE("the report says why a loop stays outside its maps") {
  const auto levels = [](const auto& turn) {
    return sweeping([&](const fields& f) { f.g.loop({1, f.K}, [&](sx::index k) { turn(f, k); }); });
  };
  const auto advance = [](const fields& f, sx::index k) {
    return f.g.map(f.J, [&](sx::index j) { f.x(j, k) = f.x(j, k - 1); });
  };
  CHECK(levels(advance).is_silent_on("Not swept"));
  CHECK(levels([](const fields& f, sx::index k) {
          f.g.map(f.J, [&](sx::index j) { f.x(j, k) = f.x(j + 1, k - 1); });
        }).says("one column may depend on another, through 'x'"));
  CHECK(levels([&](const fields& f, sx::index k) { advance(f, k).no_fusion(); }).says("has a hint"));
  CHECK(levels([&](const fields& f, sx::index k) {
          f.x(0, k - 1) = 0;
          advance(f, k);
        }).says("must run level by level"));
}

TEST_CASE("a size stays behind the guard that may limit it") {
  const auto interchanges = [](bool has_free_count, bool has_free_scratch) {
    const auto program = [&](const fields& f) {
      const sx::index n = f.g.scalar<std::int64_t>("n");
      f.g.loop({1, f.K}, [&](sx::index k) {
        f.g.if_(n > 0 && n < f.J, [&] {
          f.g.map(has_free_count ? n : f.J, [&](sx::index j) { f.x(j, k) += f.x(j, k - 1); });
          if (!has_free_scratch) return;
          auto own = f.g.transient<double>("own", f.J, n);
          f.g.map(f.J, [&](sx::index j) {
            own(j, 0) = f.x(j, k - 1);
            own(j, n / 2) = f.a(j, k);
            f.x(j, k) = own(j, 0);
          });
        });
      });
    };
    return sweeping(program).count(verdict::interchanged) != 0;
  };
  CHECK(interchanges(false, false));
  CHECK(!interchanges(true, false));
  CHECK(!interchanges(false, true));
}

TEST_CASE("a map over all cells fuses with the sweep before it, in either layout") {
  for (const sx::layout stored : {sx::layout::row_major, sx::layout::column_major}) {
    const inspection found = sweeping(
        [](const fields& f) {
          f.g.map(f.J, [&](sx::index j) {
            f.start(j);
            f.g.loop({1, f.K}, [&](sx::index k) { f.eliminate(j, k); });
          });
          f.g.map(f.J, f.K, [&](sx::index j, sx::index k) { f.x(j, k) *= f.t(j, k); });
        },
        stored);
    CHECK(found.stats.kernels == 1);
    CHECK(found.stats.transients == 0);
  }
}

TEST_CASE("threads share out columns one vector at a time") {
  CHECK(sweeping([](const fields& f) { f.solve_by_columns(); }).plan().kernels[0].vector_grain == 8);
}

TEST_CASE("the launcher learns how many columns lie side by side, so that it can run a few in scalar code") {
  for (const sx::layout stored : {sx::layout::row_major, sx::layout::column_major}) {
    const sx::detail::kernel sweep = sweeping([](const fields& f) { f.solve_by_columns(); }, stored).plan().kernels[0];
    CHECK(sweep.columns_input != 0);
    CHECK(sweep.generic != sweep.fast);
  }
}

TEST_CASE("a strip does not multiply scratch that is large in two directions") {
  const auto has_strips = [](bool is_square) {
    const auto program = [&](const fields& f) {
      f.g.map(f.J, [&](sx::index j) {
        auto own = f.g.transient<double>("own", f.K, is_square ? f.K : sx::index(1));
        own(0, 0) = 1;
        f.g.loop({1, f.K}, [&](sx::index k) {
          own(k, 0) = own(k - 1, 0) * f.a(j, k);
          f.x(j, k) = own(k / 2, 0);
        });
      });
    };
    return !sweeping(program, sx::layout::column_major).is_silent_on("in strips");
  };
  CHECK(has_strips(false));
  CHECK(!has_strips(true));
}

TEST_CASE("a short sweep does not take the vectors from the long rows that fuse with it") {
  const inspection found([](sx::graph& g) {
    const auto N = g.symbol("N");
    const auto places = g.input<std::int64_t>("places", N, 6, 14, 14);
    const auto terms = g.input<float>("terms", N, 6, 14, 14), gates = g.input<float>("gates", N, 6, 28, 28);
    const auto sums = g.inout<float>("sums", N, 6, 28, 28), out = g.output<float>("out", N, 6, 28, 28);
    const auto planes = sx::reshape(sums, N, 6, 28 * 28);
    g.map(N, 6, [&](sx::index n, sx::index c) {
      g.loop(14, [&](sx::index i) {
        g.loop(14, [&](sx::index j) { planes(n, c, places(n, c, i, j)) += terms(n, c, i, j); });
      });
    });
    out = sx::select(gates > 0, sums, 0.0F);
  });
  REQUIRE(found.stats.kernels == 1);
  std::vector<double> vector_trips;
  for (const sx::detail::id s : found.graph.everything(found.graph.body))
    if (found.graph.at(s).vector) vector_trips.push_back(trips_of(found.graph, found.graph.at(s).value, 0));
  CHECK(vector_trips == std::vector{28.0});
}
