// The way from a program to its optimised graph. Each stage is one constant, evaluated once, with a budget of its own.
#pragma once

#include "sdfgxx/analysis/gpu/storage.hpp"
#include "sdfgxx/analysis/validate.hpp"
#include "sdfgxx/frontend/graph.hpp"
#include "sdfgxx/ir/frozen.hpp"
#include "sdfgxx/passes/gpu/canonical/make_canonical.hpp"
#include "sdfgxx/passes/gradient/differentiate.hpp"
#include "sdfgxx/passes/pipeline.hpp"
#include "sdfgxx/support/constant.hpp"
#include "sdfgxx/support/targets.hpp"

namespace sdfgxx::detail {

// It makes a value that lives on the heap, and guesses how much room that will need once frozen.
template <class S>
concept stage = requires {
  S::make();
  S::guess();
};

template <stage Stage, auto Room>
inline constexpr const auto& attempt = constant_made_by<typename Stage::template frozen<Room>, Stage>;

template <stage Stage>
constexpr const auto& outcome() {
  constexpr const auto& first = attempt<Stage, Stage::guess()>;
  if constexpr (first.fits()) {
    return first;
  } else {
    return attempt<Stage, first.sizes()>;
  }
}

template <stage Stage>
inline constexpr sdfg_view view_of_stage = outcome<Stage>().view();

struct graph_stage {
  template <sdfg_sizes Room>
  using frozen = frozen_sdfg<Room>;
};

template <program auto Program>
struct traced_stage : graph_stage {
  static constexpr sdfg_sizes guess() { return {1024, 2048, 512, 128, 1024, 64, 16, 1, 1}; }
  static constexpr sdfg make() { return trace(Program); }
};

template <stage Before>
struct later_stage : graph_stage {
  static constexpr sdfg_sizes guess() { return outcome<Before>().sizes().roomier(); }
};

template <program auto Program>
struct validated_stage : later_stage<traced_stage<Program>> {
  static constexpr sdfg make() {
    sdfg g = outcome<traced_stage<Program>>().thaw();
    validate(g);
    return g;
  }
};

template <program auto Program>
struct canonical_stage : later_stage<validated_stage<Program>> {
  static constexpr sdfg make() {
    sdfg g = outcome<validated_stage<Program>>().thaw();
    if (g.problem.kind == fault::none) make_canonical(g);
    return g;
  }
};

template <program auto Program, bool ForGpu>
using written_stage = std::conditional_t<ForGpu, canonical_stage<Program>, validated_stage<Program>>;

template <stage Written, bool CheckData>
struct meaning_stage : later_stage<Written> {
  static constexpr sdfg make() {
    sdfg g = outcome<Written>().thaw();
    if (g.problem.kind == fault::none) prepare(g, CheckData);
    return g;
  }
};

template <stage Before, int Step>
struct gradient_stage : later_stage<Before> {
  static constexpr sdfg make() {
    sdfg g = outcome<Before>().thaw();
    if (g.problem.kind == fault::none) gradient_steps[Step](g);
    return g;
  }
};

template <stage Before, int Step = 0>
constexpr auto after_gradients() {
  if constexpr (outcome<Before>().gradients == 0 || outcome<Before>().problem.kind != fault::none) {
    return Before{};
  } else {
    return after_gradients<gradient_stage<Before, Step>, (Step + 1) % gradient_step_count>();
  }
}

template <program auto Program, bool CheckData, bool ForGpu = false>
using prepared_stage = decltype(after_gradients<meaning_stage<written_stage<Program, ForGpu>, CheckData>>());

template <stage Prepared>
struct checked_for_gpu_stage : later_stage<Prepared> {
  static constexpr sdfg make() {
    sdfg g = outcome<Prepared>().thaw();
    if (g.problem.kind == fault::none) check_storage(g);
    return g;
  }
};

// The last stage that can find a fault.
template <program auto Program, target Target, bool CheckData>
using checked_stage =
    std::conditional_t<gpu_target<Target>, checked_for_gpu_stage<prepared_stage<Program, CheckData, true>>,
                       prepared_stage<Program, CheckData>>;

// What the optimised graph depends on, besides the program.
struct settings {
  bool check_data, optimise, overlap, profile, use_blas;
  int largest_plan;
  bool for_gpu = false, reproducible = false;  // Only for a GPU does the graph depend on the second.
  library_jobs gpu_libraries{};
};

template <program auto Program, settings With, int Steps = step_count>
struct optimised_stage;

template <program auto Program, settings With, int Step>
constexpr int steps_run_before() {
  if constexpr (Step <= 1) {
    return Step;
  } else {
    constexpr int earlier = steps_run_before<Program, With, Step - 1>();
    return needs_step(outcome<optimised_stage<Program, With, earlier>>(), Step - 1) ? Step : earlier;
  }
}

template <program auto Program, settings With, int Steps>
struct optimised_stage {
  using before = std::conditional_t<Steps == 1, prepared_stage<Program, With.check_data, With.for_gpu>,
                                    optimised_stage<Program, With, steps_run_before<Program, With, Steps - 1>()>>;
  template <sdfg_sizes Room>
  using frozen = frozen_sdfg<Room>;

  static constexpr sdfg_sizes guess() { return later_stage<before>::guess(); }
  static constexpr sdfg make() {
    sdfg g = outcome<before>().thaw();
    g.uses_blas = With.use_blas;
    g.overlaps = With.overlap;
    g.is_profiled = With.profile;
    g.largest_plan = With.largest_plan;
    g.for_gpu = With.for_gpu;
    g.reproducible = With.reproducible;
    g.gpu_libraries = With.gpu_libraries;
    run_step(g, Steps - 1, With.optimise);
    return g;
  }
};

// The graph as written, for the interpreter.
template <program auto Program>
struct interpreted_stage : later_stage<prepared_stage<Program, true>> {
  static constexpr sdfg make() {
    sdfg g = outcome<prepared_stage<Program, true>>().thaw();
    consume_all_in_rounds(g);
    share_memory(g);
    return g;
  }
};

inline namespace SDFGXX_BUILD {

// What the libraries that the build has can do for a GPU.
template <target Target>
inline constexpr library_jobs linked_libraries =
    std::same_as<Target, cuda> ? library_jobs{has_cublas, has_cudnn, has_cudnn} : library_jobs{};

}  // namespace SDFGXX_BUILD

template <target Target>
constexpr settings settings_for(options chosen, bool links_blas, library_jobs jobs, int largest) {
  // A library's sums depend on its threads.
  const bool uses_libraries = chosen.libraries && !chosen.reproducible;
  if (!gpu_target<Target>)
    return {chosen.checked, chosen.optimize, chosen.overlap, chosen.profile, links_blas && uses_libraries, largest};
  if (!uses_libraries || !chosen.optimize) jobs = {};
  // A library's attention rounds the weights to 16 bits.
  jobs.attention = jobs.attention && chosen.tf32;
  jobs.allows_tf32 = jobs.any() && chosen.tf32;
  return {
      chosen.checked, chosen.optimize, chosen.overlap, chosen.profile, false, largest, true, chosen.reproducible, jobs};
}

template <program auto Program, target Target, options Options>
using final_stage = std::conditional_t<
    std::same_as<Target, interpreter>, interpreted_stage<Program>,
    optimised_stage<Program, settings_for<Target>(Options, has_blas, linked_libraries<Target>, largest_plan)>>;

}  // namespace sdfgxx::detail
