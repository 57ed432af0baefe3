// The last stage, and the type that carries its result to the launchers.
#pragma once

#include "sdfgxx/driver/stages.hpp"
#include "sdfgxx/ir/frozen_plan.hpp"
#include "sdfgxx/passes/make_plan.hpp"

namespace sdfgxx::detail {

template <stage Graph>
struct planning_stage {
  template <plan_sizes Room>
  using frozen = frozen_plan<Room>;

  static constexpr plan_sizes guess() {
    const sdfg_sizes graph = outcome<Graph>().sizes();
    const int kernels = graph.statements / 4 + 2;
    return {2 * graph.nodes + 6 * graph.statements + 64, graph.statements + 64, 2 * kernels, kernels, kernels};
  }
};

template <stage Graph, bool Reproducible>
struct plan_stage : planning_stage<Graph> {
  static constexpr plan make() {
    sdfg g = outcome<Graph>().thaw();
    return make_plan(g, Reproducible);
  }
};

template <stage Graph, bool Reproducible>
struct planned_program {
  static constexpr const auto& graph = outcome<Graph>();
  static constexpr const auto& code = outcome<plan_stage<Graph, Reproducible>>();
  static constexpr plan_view view = code.view();
};

}  // namespace sdfgxx::detail
