// The last stage, and the type that carries its result to the launchers.
#pragma once

#include "sdfgxx/driver/stages.hpp"
#include "sdfgxx/ir/frozen_plan.hpp"
#include "sdfgxx/passes/make_plan.hpp"

namespace sdfgxx::detail {

template <stage Graph, bool Reproducible>
struct plan_stage {
  template <plan_sizes Room>
  using frozen = frozen_plan<Room>;

  static constexpr plan_sizes guess() {
    const sdfg_sizes graph = outcome<Graph>().sizes();
    const int kernels = graph.statements / 4 + 2;
    return {2 * graph.nodes + 6 * graph.statements + 64, graph.statements + 64, 2 * kernels, kernels, kernels};
  }

  static constexpr plan make() {
    sdfg g = outcome<Graph>().thaw();
    return make_plan(g, Reproducible);
  }
};

template <program auto Program, options Options>
struct planned_program {
  using graph_stage = final_stage<Program, cpu, Options>;

  static constexpr const auto& graph = outcome<graph_stage>();
  static constexpr const auto& code = outcome<plan_stage<graph_stage, Options.reproducible>>();
  static constexpr plan_view view = code.view();
};

}  // namespace sdfgxx::detail
