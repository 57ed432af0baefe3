// Random programs, which overwrite, branch, loop, break and swap references, agree with central differences.
#include "differences.hpp"
#include "random/interpret.hpp"

TEST_CASE("the gradients of random programs agree with central differences") {
  for (int seed = 0; seed < seed_count(300); ++seed) {
    CAPTURE(seed);
    check_against_differences([&](sx::graph& g) { program_writer<double>(g, seed).write(); }, {seed % 3, seed % 4},
                              seed);
  }
}
