// Every pass keeps the interpreter's result, and brings in no race, unwritten read or access out of bounds.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "boundaries.hpp"
#include "columns.hpp"
#include "interpret.hpp"

namespace {

namespace detail = sx::detail;

template <exact_number T>
void check_passes(int seed, std::map<detail::verdict, int>& decisions) {
  CAPTURE(seed);
  detail::sdfg g;
  REQUIRE_NOTHROW(g = prepared_graph<T>(seed));
  const random_arguments<T> before(seed % 3, seed % 4);
  const random_arguments<T> expected = interpret(g, before);
  g.tile_limit = seed % 5;  // Small arrays have several tiles only if those are smaller still.
  for (const detail::pass& next : compiled::passes()) {
    const std::string pass = next.name;
    CAPTURE(pass);
    next.run(g);
    bool is_same = false;
    REQUIRE_NOTHROW(is_same = interpret(g, before) == expected);
    REQUIRE(is_same);
  }
  for (const detail::note& made : g.notes) ++decisions[made.kind];
  REQUIRE(compiled::plan_for_cpu(g).routines.size() > 0);
}

}  // namespace

TEST_CASE_TEMPLATE("each pass keeps the result of random programs", T, std::uint32_t, double) {
  const int first = std::floating_point<T> ? 1'000'000 : 0;
  std::map<detail::verdict, int> decisions;
  for (int seed = first; seed < first + seed_count(); ++seed) check_passes<T>(seed, decisions);

  // The programs must give the passes something to do, and something to refuse.
  using enum detail::verdict;
  for (const detail::verdict kind :
       {merged, recomputed, contracted, copy_removed, parallelised, reordered, tiled, dependence, inputs_overwritten,
        too_costly, irregular_producer, product_lifted, splits_product}) {
    CAPTURE(kind);
    CHECK(decisions[kind] > 0);
  }
}

TEST_CASE("each pass keeps the result of random sweeps") {
  std::map<detail::verdict, int> decisions;
  for (int seed = 0; seed < seed_count(300); ++seed) {
    CAPTURE(seed);
    detail::sdfg g = prepared_graph([&](sx::graph& graph) { column_writer<std::uint32_t>(graph, seed).write(); });
    const column_arguments<std::uint32_t> before(seed, 1 + seed % 3, 1 + seed % 5, seed % 7);
    const column_arguments<std::uint32_t> expected = interpret(g, before);
    g.tile_limit = seed % 3;
    for (const detail::pass& next : compiled::passes()) {
      const std::string pass = next.name;
      CAPTURE(pass);
      next.run(g);
      REQUIRE((interpret(g, before) == expected));
    }
    for (const detail::note& made : g.notes) ++decisions[made.kind];
    REQUIRE(compiled::plan_for_cpu(g).routines.size() > 0);
  }
  for (const detail::verdict kind :
       {detail::verdict::interchanged, detail::verdict::swept, detail::verdict::contracted})
    CHECK(decisions[kind] > 30);
}

TEST_CASE("rows that are split keep the result, at sizes below the reach too") {
  const int seeds = seed_count(300);
  int split = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const detail::sdfg written = prepared_graph([&](sx::graph& g) { boundary_writer(g, seed).write(); });
    detail::sdfg g = written;
    g.tile_limit = seed % 4;  // Then even the shortest rows have an interior.
    for (const detail::pass& next : compiled::passes()) next.run(g);
    for (const boundary_arguments& before :
         {boundary_arguments(1 + seed % 3, 1 + seed % 7, seed % 5), boundary_arguments(6, 24 + seed % 19, seed % 6)})
      REQUIRE((interpret(g, before) == interpret(written, before)));
    REQUIRE(compiled::plan_for_cpu(g).routines.size() > 0);
    split += std::ranges::count(g.notes, detail::verdict::split, &detail::note::kind) != 0 ? 1 : 0;
  }
  CHECK(split > seeds * 3 / 4);
}
