// Horizontal diffusion, as in the demo.
#include <functional>

#include "comparison.hpp"
#include "diffusion_problem.hpp"
#include "halide/pipelines.hpp"
#include "scaling.hpp"

namespace {

using even = diffusion_problem<256, 256, 160>;
using odd = diffusion_problem<255, 257, 161>;  // No row is a whole number of vectors or cache lines.

const bool registered = compare<even>("diffusion", {.must = 1.8}) && compare<odd>("diffusion_odd", {.must = 1.8}) &&
                        scale<even, diffusion_problem<810, 810, 160>>("diffusion") &&
                        scale<odd, diffusion_problem<807, 813, 161>>("diffusion_odd");

#ifdef WITH_HALIDE
template <problem Problem>
struct with_halide : Problem {
  std::function<void()> pipeline = diffusion_in_halide(this->u_.view(), this->rate_.view(), this->peer_out_.view());
  void run_halide() { pipeline(); }
};

template <problem Problem>
bool compare_with_halide(const char* name) {
  return compare<with_halide<Problem>, &with_halide<Problem>::run_halide>(name,
                                                                          {.peer = "Halide", .must = 1, .aim = 1.3});
}

const bool registered_halide = compare_with_halide<even>("diffusion") && compare_with_halide<odd>("diffusion_odd");
#endif

}  // namespace
