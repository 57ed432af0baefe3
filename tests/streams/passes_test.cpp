// The passes keep the result of random programs on streams.
#include <doctest/doctest.h>

#include <map>

#include "programs.hpp"
#include "random/interpret.hpp"

TEST_CASE("the passes keep the result of random programs on streams") {
  namespace detail = sx::detail;
  std::map<detail::verdict, int> decisions;
  const int seeds = seed_count(300);
  for (int seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    detail::sdfg g;
    REQUIRE_NOTHROW(g = prepared_graph([&](sx::graph& graph) { stream_writer(graph, seed).write(); }));
    const stream_arguments before(seed, 1 + seed % 23), expected = interpret(g, before);
    compiled::run_steps(g);
    bool is_same = false;
    REQUIRE_NOTHROW(is_same = interpret(g, before) == expected);
    REQUIRE(is_same);
    for (const detail::note& made : g.notes) ++decisions[made.kind];
    REQUIRE(compiled::plan_for_cpu(g).routines.size() > 0);
  }
  CHECK(decisions[detail::verdict::compacted] > seeds / 10);
  CHECK(decisions[detail::verdict::merged] > seeds / 10);
}
