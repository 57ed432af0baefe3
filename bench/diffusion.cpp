#include "comparison.hpp"
#include "diffusion_problem.hpp"

static const bool registered = compare<diffusion_problem>("diffusion", {.must = 1.8});
