// Windows and tiles in time keep the interpreter's result, and bring in no race, unwritten read or stray access.
#include <doctest/doctest.h>

#include <map>

#include "arguments.hpp"
#include "programs.hpp"
#include "random/interpret.hpp"

namespace {

namespace detail = sx::detail;

template <int Rank>
void check_passes(int seed, std::map<detail::verdict, int>& decisions) {
  CAPTURE(seed);
  detail::sdfg g;
  REQUIRE_NOTHROW(g = prepared_graph([&](sx::graph& graph) {
                    write_stencil_program<std::uint32_t, Rank>(graph, seed, seed % 7 % 5);
                  }));
  const stencil_arguments<std::uint32_t, Rank> before(seed, Rank == 1 ? 90 : Rank == 2 ? 24 : 11, 7);
  const auto expected = interpret(g, before);
  compiled::run_steps(g);
  bool is_same = false;
  REQUIRE_NOTHROW(is_same = interpret(g, before, false, 1 + seed / 3 % 5) == expected);
  REQUIRE(is_same);
  for (const detail::note& made : g.notes) ++decisions[made.kind];
  REQUIRE(compiled::plan_for_cpu(g).routines.size() > 0);
}

}  // namespace

TEST_CASE("the passes keep the result of random time loops and chains, at 1 to 5 threads") {
  std::map<detail::verdict, int> decisions;
  const int seeds = seed_count(200);
  for (int seed = 0; seed < seeds; ++seed) {
    check_passes<1>(seed, decisions);
    check_passes<2>(seeds + seed, decisions);
    check_passes<3>(2 * seeds + seed, decisions);
  }
  using enum detail::verdict;
  CHECK(decisions[tiled_in_time] > seeds);
  CHECK(decisions[windowed] > seeds / 3);
  for (const detail::verdict kind : {irregular_statement, value_carried, unbounded_reach, shared_accumulation}) {
    CAPTURE(kind);
    CHECK(decisions[kind] > 0);
  }
}
