// Which time loops are tiled and which chains get windows, what the hints do there, and why the others are left.
#include <vector>

#include "inspection.hpp"

using sx::detail::act;
using sx::detail::code;
using sx::detail::purpose;

namespace {

using plane = sx::array<double, 2>;

struct planes {
  sx::graph& g;
  sx::index H = g.symbol("H"), W = g.symbol("W");
  plane a = g.inout<double>("a", H, W), b = g.inout<double>("b", H, W);
  sx::value<int> steps = g.scalar<int>("steps");

  sx::map_hints relax(const plane& to, const plane& from, int margin = 1) const {
    return g.map({margin, H - margin}, {margin, W - margin}, [&](sx::index y, sx::index x) {
      to(y, x) = (from(y - 1, x) + from(y + 1, x) + from(y, x - 1) + from(y, x + 1) + from(y, x)) / 5;
    });
  }

  sx::reference<double, 2> level(const plane& cells) const {
    auto made = g.reference<double, 2>("level");
    made.bind(cells);
    return made;
  }
};

inspection on_planes(const std::invocable<sx::graph&, const planes&> auto& body) {
  return inspection([&](sx::graph& g) { body(g, planes{g}); });
}

// Each step relaxes there and back, and then does something more.
inspection in_time(const std::invocable<sx::graph&, const planes&, sx::index> auto& more) {
  return on_planes([&](sx::graph& g, const planes& p) {
    g.loop(p.steps, [&](sx::index step) {
      p.relax(p.b, p.a);
      p.relax(p.a, p.b);
      more(g, p, step);
    });
  });
}

inspection chain(const std::invocable<sx::map_hints, sx::map_hints> auto& hint) {
  return on_planes([&](sx::graph& g, const planes& p) {
    const plane t = g.transient<double>("t", p.H, p.W);
    const sx::map_hints first = p.relax(t, p.a);
    hint(first, p.relax(p.b, t, 2));
  });
}

constexpr auto no_hint = [](sx::map_hints, sx::map_hints) {};

// The extents of the one buffer, where they are constants.
std::vector<std::int64_t> buffer_of(const inspection& found) {
  std::vector<std::int64_t> extents;
  const sx::detail::sdfg& g = found.graph;
  for (const sx::detail::id s : g.everything(g.body))
    for (const auto extent : g.items(g.at(s).kind == act::declare ? g.containers[g.at(s).container].extents : 0))
      extents.push_back(g.is_constant(extent) ? g[extent].immediate : -1);
  return extents;
}

int count(const inspection& found, purpose kind) {
  int total = 0;
  for (const sx::detail::id s : found.graph.everything(found.graph.body))
    total += found.graph.at(s).heads == kind ? 1 : 0;
  return total;
}

}  // namespace

TEST_CASE("a time loop is one launch of tiles, and keeps the figures of its sweeps") {
  const inspection found = in_time([](sx::graph&, const planes&, sx::index) {});
  CHECK(found.says("is tiled in time, on a grid of rank 2"));
  CHECK(found.plan().kernels.size() == 1);
  CHECK(count(found, purpose::second_row) == 2);
  CHECK(found.count(code::outlined) == 2);
  CHECK(found.stats.kernels == 2);
  CHECK(found.stats.states == 1);
}

TEST_CASE("borders, sources, probes, wrap-arounds and swaps are tiled along") {
  const auto tiles = [](const auto& more) { CHECK(in_time(more).says("is tiled in time")); };
  tiles([](sx::graph& g, const planes& p, sx::index) {
    g.map(p.W, [&](sx::index x) {
      p.a(0, x) = p.a(1, x);
      p.a(p.H - 1, x) = p.a(p.H - 2, x);
    });
  });
  tiles([](sx::graph&, const planes& p, sx::index) { p.a[0] = p.a[p.H - 2]; });
  tiles([](sx::graph&, const planes& p, sx::index step) { p.a(p.H / 2, p.W / 2) += sx::sin(0.1 * step); });
  tiles([](sx::graph& g, const planes& p, sx::index) {
    g.map(p.H, p.W, [&](sx::index y, sx::index x) { p.b(y, x) -= p.a(sx::mod(y - 1, p.H), (x + 1) % p.W); });
  });
  const inspection swapped = on_planes([](sx::graph& g, const planes& p) {
    const auto record = g.output<double>("record", p.steps);
    const auto from = p.level(p.a);
    const auto to = p.level(p.b);
    g.loop(p.steps, [&](sx::index step) {
      p.relax(to, from);
      record(step) = to(1, 1);
      g.swap(from, to);
    });
  });
  CHECK(swapped.says("is tiled in time"));
  CHECK(swapped.count(act::check) == 0);
}

TEST_CASE("a time loop that stays untiled has its reason") {
  const auto refuses = [](const char* reason, const inspection& found) {
    CHECK(found.says("Not tiled in time:"));
    CHECK(found.says(reason));
    CHECK(count(found, purpose::time_tiles) == 0);
  };
  refuses("accesses to 'a' are not provably within 16 cells", in_time([](sx::graph& g, const planes& p, sx::index) {
            g.map(p.H, p.W, [&](sx::index y, sx::index x) { p.b(y, x) = p.a(p.H - 1 - y, x); });
          }));
  refuses("the jump at stencils_test.cpp", in_time([](sx::graph& g, const planes& p, sx::index step) {
            g.if_(step * step > p.H, [&] { g.break_(); });
          }));
  refuses("a later sweep uses a value from the read of 'a'", in_time([](sx::graph&, const planes& p, sx::index) {
            const sx::value<double> old = p.a(1, 1);
            p.relax(p.a, p.b);
            p.b(1, 1) = old;
          }));
  refuses("may accumulate into one cell of 'b'", in_time([](sx::graph& g, const planes& p, sx::index) {
            g.map(p.H - 1, p.W, [&](sx::index y, sx::index x) {
              p.b(y, x) += p.a(y, x);
              p.b(y + 1, x) += p.a(y, x);
            });
          }));
  refuses("a hint on the map", in_time([](sx::graph&, const planes& p, sx::index) { p.relax(p.b, p.a).no_fusion(); }));
  refuses("more than 32 sweeps", in_time([](sx::graph&, const planes& p, sx::index) {
            for (int sweep = 0; sweep < 31; ++sweep) sweep % 2 == 0 ? p.relax(p.b, p.a) : p.relax(p.a, p.b);
          }));
  refuses("bound to a slice or a transposition", on_planes([](sx::graph& g, const planes& p) {
            const auto from = p.level(p.a.slice({p.H - 1, -1, -1}, sx::all));
            g.loop(p.steps, [&](sx::index) {
              p.relax(p.b, from);
              p.relax(p.a, p.b);
            });
          }));
  refuses("is not known when it starts", on_planes([](sx::graph& g, const planes& p) {
            g.while_([&] { return p.b(1, 1) > 0; }, [&] { p.relax(p.b, p.a); });
          }));
}

TEST_CASE("tiles stay within the compiler's budget") {
  const inspection tight([](sx::graph& graph) {
    const planes p{graph};
    graph.loop(p.steps, [&](sx::index) {
      p.relax(p.b, p.a);
      p.relax(p.a, p.b);
    });
    sx::detail::inside::target(graph).g.largest_plan = 20;
  });
  CHECK(tight.says("define SDFGXX_RAISED_LIMITS"));
}

TEST_CASE("tiles in time stream the history that they write, and prefetch the one that they read") {
  const inspection writing = in_time([](sx::graph& g, const planes& p, sx::index step) {
    const auto history = g.output<double>("history", p.steps, p.H, p.W);
    g.map({1, p.H - 1}, p.W, [&](sx::index y, sx::index x) { history(step, y, x) = p.a(y + 1, x) - p.a(y - 1, x); });
  });
  const inspection reading = in_time([](sx::graph& g, const planes& p, sx::index step) {
    p.a += g.input<double>("history", p.steps, p.H, p.W)[step];
  });
  const inspection neither = in_time([](sx::graph& g, const planes& p, sx::index) {
    g.output<double>("last", p.H, p.W) = p.a * g.input<double>("weight", p.H, p.W);
  });
  for (const inspection* found : {&writing, &reading, &neither}) {
    CHECK(found->says("is tiled in time"));
    CHECK((found->count(code::plan_stream) > 0) == (found == &writing));
    CHECK((found->count(code::prefetch) > 0) == (found == &reading));
  }
}

TEST_CASE("a window keeps a few rows, in a time loop too, and with a border too") {
  CHECK(buffer_of(chain(no_hint)) == std::vector<std::int64_t>{4, -1});
  CHECK(chain(no_hint).count(code::prefetch) > 0);
  const inspection found = in_time([](sx::graph& g, const planes& p, sx::index) {
    const plane t = g.transient<double>("t", p.H, p.W);
    t = 0.0;
    p.relax(t, p.a);
    p.relax(p.b, t);
  });
  CHECK(found.says("is tiled in time"));
  CHECK(found.says("keeps a window of it"));
  CHECK(found.stats.transients == 0);
}

TEST_CASE("a transient whose border is copied from its interior is stored") {
  const inspection found = on_planes([](sx::graph& g, const planes& p) {
    const plane t = g.transient<double>("t", p.H, p.W);
    t = p.a;
    g.map(p.W, [&](sx::index x) { t(p.H - 1, x) = t(p.H - 2, x); });
    p.relax(p.b, t);
  });
  CHECK(found.stats.transients == 1);
}

TEST_CASE("compute_at chooses between a whole tile, a few rows and a register") {
  const auto at_depth = [](int depth) {
    return chain([=](auto first, auto second) { first.compute_at(second, depth); });
  };
  CHECK(buffer_of(at_depth(0)) == std::vector<std::int64_t>{-1, -1});
  CHECK(buffer_of(at_depth(1)) == std::vector<std::int64_t>{4, -1});
  CHECK(buffer_of(at_depth(2)).empty());
  for (int depth = 0; depth < 3; ++depth) {
    CHECK(at_depth(depth).stats.kernels == 1);
    CHECK(at_depth(depth).is_silent_on("Hints not honoured"));
  }
}

TEST_CASE("tile, schedule and no_fusion reach a window") {
  const inspection tiled = chain([](auto, auto second) { second.tile(8, 64); });
  const sx::detail::sdfg& g = tiled.graph;
  const auto tiles_along = [&](sx::detail::id map) {
    return evaluate_formula(g.nodes.begin(), g.count_of(g.at(map).value), [](const auto&) { return 644; });
  };
  CHECK(tiles_along(g.body) == 80);
  CHECK(tiles_along(g.at(g.body).body) == 10);
  const inspection alone = chain([](auto, auto second) { second.schedule(sx::schedule::sequential); });
  CHECK(alone.plan().kernels[0].schedule == sx::schedule::sequential);
  CHECK(chain([](auto first, auto) { first.no_fusion(); }).stats.transients == 1);
}

TEST_CASE("a hint that cannot be honoured is reported") {
  CHECK(chain([](auto, auto second) { second.schedule(sx::schedule::gpu_warp); }).says("the CPU has no such schedule"));
  CHECK(chain([](auto first, auto second) {
          first.compute_at(second, 2).tile(4);
        }).says(".tile on the map at stencils_test.cpp:21: its cells are recomputed at each read"));
  CHECK(on_planes([](sx::graph& g, const planes& p) {
          const plane t = g.transient<double>("t", p.H, p.W);
          const sx::map_hints first = p.relax(t, p.a);
          first.compute_at(p.relax(p.a, t, 2), 1);
        }).says(".compute_at on the map at stencils_test.cpp:21: the inputs of 't' are overwritten"));
  CHECK(inspect([](sx::graph& g, vectors& v) {
          g.map(v.N, [&](sx::index i) { v.b(i) = v.a(i); }).tile(8);
          g.map(v.N, [&](sx::index i) { v.c(i) = v.b(i); }).tile(16);
        }).says("it is fused into a map with other tiles"));
  CHECK(on_planes([](sx::graph& g, const planes& p) {
          g.map(p.H, [&](sx::index y) {
            p.b(y, 0) = 0;
            g.map(p.W, [&](sx::index x) { p.a(y, x) = 1; }).schedule(sx::schedule::multicore);
          });
        }).says("the map around it has the threads"));
}

TEST_CASE("short sums of neighbours are spelled out, and their weights fold") {
  const inspection found = on_planes([](sx::graph& g, const planes& p) {
    const auto weight = g.constant<double>("weight", {1, 2, 1});
    g.map(p.H - 2, p.W - 2, [&](sx::index y, sx::index x) {
      p.b(y, x) = g.sum(3, [&](sx::index i) {
        return g.sum(3, [&](sx::index j) { return weight(i) * weight(j) * p.a(y + i, x + j); });
      });
    });
  });
  CHECK(found.count(act::map) == 2);
  CHECK(found.count(act::read) == 9);
}
