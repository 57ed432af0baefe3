// Random programs, which overwrite, branch, loop, break and swap references, agree with central differences.
#include "differences.hpp"
#include "random/attention_programs.hpp"
#include "random/interpret.hpp"
#include "time_loops.hpp"

TEST_CASE("the gradients of random programs agree with central differences") {
  for (int seed = 0; seed < seed_count(300); ++seed) {
    CAPTURE(seed);
    check_against_differences([&](sx::graph& g) { program_writer<double>(g, seed).write(); }, {seed % 3, seed % 4},
                              seed);
  }
}

TEST_CASE("so do those of random time loops") {
  for (int seed = 0; seed < seed_count(120); ++seed) {
    CAPTURE(seed);
    check_against_differences([&](sx::graph& g) { time_loop_writer(g, seed).write(); }, {seed % 3, seed % 2, seed % 7},
                              seed);
  }
}

TEST_CASE("so do those of random attention and its near misses") {
  const int seeds = seed_count(80);
  int finite = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const any_program program = [&](sx::graph& g) { write_attention<double>(g, seed); };
    const std::vector<int> sizes = {1, 0, 5, 4, 3, 2};
    graph_caller forward(graph_of(program), sizes);
    dice roll(seed);
    // Some hide all the keys of a query, and divide zero by zero; others store scores of minus infinity.
    const call_values results = forward(forward.random_arguments(roll));
    if (!std::isfinite(inner_product(results[3], results[3]) + inner_product(results[4], results[4]))) continue;
    ++finite;
    check_against_differences(program, sizes, seed);
  }
  CHECK(finite > seeds / 2);
}
