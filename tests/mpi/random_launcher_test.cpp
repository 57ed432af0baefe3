// Random stencils, compiled for the target.
#include "random/interpret.hpp"
#include "stencil_problem.hpp"

#ifndef FIRST_SEED
#define FIRST_SEED 0
#endif

namespace {

template <int Seed>
constexpr void stencils(sx::graph& g) {
  write_stencils(g, stencil_recipe(Seed));
}

template <int Seed>
void check_launcher() {
  CAPTURE(Seed);
  auto run = sx::compile<stencils<Seed>, target>();
  for (int seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    stencil_problem problem(Seed, seed, seed % 3 == 0 ? 37 : 0);
    CHECK(problem.agrees_after([&](auto... arguments) { problem.ranks.call(run, arguments...); }));
  }
}

}  // namespace

TEST_CASE("random stencils equal the serial result when they are compiled") {
  []<int... Seed>(std::integer_sequence<int, Seed...>) {
    (check_launcher<FIRST_SEED + Seed>(), ...);
  }(std::make_integer_sequence<int, launched_count(4)>{});
}

#ifdef ON_SIMT
TEST_CASE("without the events between the streams, the result is wrong") {
  const sx::detail::simt_settings usual = sx::detail::emulator().settings();
  sx::detail::simt_settings careless = usual;
  careless.dropped_wait.nth = sx::detail::sabotage::all;
  auto run = sx::compile<stencils<FIRST_SEED>, target>();
  int wrong = 0;
  for (int seed = 0; seed < 6; ++seed) {
    stencil_problem problem(FIRST_SEED, seed);
    sx::detail::emulator().configure(careless);
    wrong += problem.agrees_after([&](auto... arguments) { run(problem.ranks.all, arguments...); }) ? 0 : 1;
    sx::detail::emulator().configure(usual);
  }
  CHECK(wrong > 0);
}
#endif
