// Random programs give the interpreter's result after the GPU's passes, and as plans on the emulated device.
#include <doctest/doctest.h>

#include "planned.hpp"
#include "random/attention_arguments.hpp"
#include "random/attention_programs.hpp"
#include "random/boundaries.hpp"
#include "random/columns.hpp"
#include "stencils/arguments.hpp"
#include "stencils/programs.hpp"
#include "streams/programs.hpp"
#include "team_programs.hpp"

namespace {

struct coverage {
  int programs = 0, barriers = 0, reductions = 0, scans = 0, atomics = 0, products = 0, small_teams = 0, fetches = 0;

  void add(const plans::planned_graph& planned) {
    using enum detail::code;
    ++programs;
    for (const auto& [tally, kind] : {std::pair{&barriers, barrier},
                                      {&reductions, team_reduce},
                                      {&scans, team_scan},
                                      {&atomics, atomic},
                                      {&products, product},
                                      {&small_teams, team_width},
                                      {&fetches, fetch}})
      *tally += planned.count(kind) != 0 ? 1 : 0;
  }
};

template <std::copyable Arguments>
bool agree(const Arguments& got, const Arguments& expected) {
  if constexpr (std::equality_comparable<Arguments>) {
    return got == expected;
  } else {
    return got.is_close_to(expected);
  }
}

template <std::copyable Arguments>
void check(int seed, const std::function<void(sx::graph&)>& write, Arguments arguments, coverage& seen) {
  CAPTURE(seed);
  const bool other_layout = seed % 3 == 0;
  const Arguments expected = interpret(prepared_graph(write), arguments, other_layout);
  detail::sdfg g = prepared_for_gpu(write);
  g.tile_limit = seed % 5;
  g.reproducible = seed % 11 == 0;
  g.largest_plan = 4096;
  const plans::planned_graph planned(g, seed % 7 != 0);
  seen.add(planned);
  REQUIRE(agree(interpret(planned.g, arguments, other_layout), expected));
  const device_settings device({.warp_width = seed % 4 == 1 ? 64 : 32,
                                .seed = std::uint64_t(seed),
                                .multiprocessors = 1 + seed % 2,
                                .blocks = seed % 6 == 0 ? 1 : 1000});
  REQUIRE_NOTHROW(std::apply(planned, arguments.views(other_layout)));
  REQUIRE(agree(arguments, expected));
}

}  // namespace

TEST_CASE("random programs of maps and whole arrays") {
  coverage seen;
  for (int seed = 0; seed < seed_count(300); ++seed) {
    const auto maps = [&](sx::graph& g) { program_writer<unsigned>(g, seed).write(); };
    check(seed, maps, random_arguments<unsigned>(seed % 3, seed % 4 * (seed % 13)), seen);
  }
  for (const int count : {seen.barriers, seen.reductions, seen.scans, seen.atomics, seen.products, seen.fetches})
    CHECK(count > seen.programs / 100);
}

TEST_CASE("random statements around maps, on the host and in teams") {
  coverage seen;
  for (int seed = 0; seed < seed_count(400); ++seed) {
    const auto teams = [&](sx::graph& g) { team_writer(g, seed).write(); };
    check(seed, teams, team_arguments(1 + seed % 5, seed % 23 == 0 ? 300 : 1 + seed % 71), seen);
  }
  for (const int count : {seen.barriers, seen.reductions, seen.scans, seen.atomics, seen.small_teams, seen.fetches})
    CHECK(count > seen.programs / 20);
}

TEST_CASE("random stencils, sweeps and boundaries") {
  coverage seen;
  for (int seed = 0; seed < seed_count(60); ++seed) {
    const auto stencil = [&](sx::graph& g) { write_stencil_program<unsigned, 2>(g, seed, seed % 7 % 5); };
    check(seed, stencil, stencil_arguments<unsigned, 2>(seed, 24, 4), seen);
    const auto sweeps = [&](sx::graph& g) { column_writer<unsigned>(g, seed).write(); };
    check(seed, sweeps, column_arguments<unsigned>(seed, 1 + seed % 3, 1 + seed % 37, seed % 7), seen);
    const auto boundaries = [&](sx::graph& g) { boundary_writer(g, seed).write(); };
    check(seed, boundaries, boundary_arguments(1 + seed % 3, 1 + seed % 41, seed % 5), seen);
  }
  CHECK(seen.barriers > seen.programs / 100);
}

TEST_CASE("random streams and consume scopes") {
  coverage seen;
  for (int seed = 0; seed < seed_count(100); ++seed) {
    const auto streams = [&](sx::graph& g) { stream_writer(g, seed).write(); };
    check(seed, streams, stream_arguments(seed, 1 + seed % 47), seen);
  }
  CHECK(seen.atomics > seen.programs / 2);
}

TEST_CASE("random attention") {
  constexpr attention_sizes sizes[] = {{1, 2, 5, 7, 3, 2}, {2, 2, 4, 4, 2, 3}, {1, 2, 3, 0, 2, 2}, {1, 2, 1, 70, 4, 2}};
  coverage seen;
  for (int seed = 0; seed < seed_count(60); ++seed) {
    const auto attention = [&](sx::graph& g) { write_attention<double>(g, seed); };
    check(seed, attention, attention_arguments<double>(sizes[seed % std::ssize(sizes)]), seen);
  }
  CHECK(seen.small_teams > seen.programs / 10);
}
