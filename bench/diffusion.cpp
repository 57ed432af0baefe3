// Horizontal diffusion, as in the demo.
#include <functional>

#include "comparison.hpp"
#include "diffusion_problem.hpp"
#include "halide/pipelines.hpp"
#include "scaling.hpp"

namespace {

const bool registered = compare<diffusion_problem<256, 256, 160>>("diffusion", {.must = 1.8}) &&
                        scale<diffusion_problem<256, 256, 160>, diffusion_problem<807, 809, 161>>("diffusion");

#ifdef WITH_HALIDE
struct halide_problem : diffusion_problem<256, 256, 160> {
  std::function<void()> pipeline = diffusion_in_halide(u_.view(), rate_.view(), peer_out_.view());
  void run_halide() { pipeline(); }
};

const bool registered_halide =
    compare<halide_problem, &halide_problem::run_halide>("diffusion", {.peer = "Halide", .must = 1, .aim = 1.3});
#endif

}  // namespace
