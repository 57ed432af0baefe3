// The containers that hold gradients. One is declared only when something first needs it, and is zero until then.
#pragma once

#include "sdfgxx/analysis/gradient/layout.hpp"
#include "sdfgxx/passes/gradient/replayer.hpp"

namespace sdfgxx::detail {

class adjoint_table {
 public:
  constexpr adjoint_table(replayer& replay, const activity& flow)
      : replay_(replay), g(replay.g), flow_(flow), adjoints_(g.containers.size()), results_(g.containers.size()) {
    for (const id c : flow.results) results_[g.containers[c].gradient_of] = c;
  }

  constexpr bool is_zero(id c) const { return adjoints_[c] == 0; }
  constexpr bool is_wanted(id c) const { return results_[c] != 0; }
  constexpr void forget(id c) { adjoints_[c] = 0; }

  constexpr id of(id c) {
    if (adjoints_[c] == 0) clear_cells(g, replay_.code, start(c));
    return adjoints_[c];
  }

  constexpr void add(id c, id index, id gradient) {
    if (is_zero(c) && index == 0) return replay_.code.store(start(c), 0, gradient);
    const id adjoint = of(c);
    replay_.code.accumulate(adjoint, index, gradient);
  }

  constexpr void take_seeds(const program_layout& layout) {
    for (const id seed : flow_.seeds) {
      const id c = g.containers[seed].gradient_of;
      if (layout.keeps_gradient(c) && !is_wanted(c) && !is_narrow_real(g.containers[c].type))
        adjoints_[c] = seed;
      else if (flow_.is_active(c))
        copy_cells(g, replay_.code, start(c), seed);
    }
    // A scalar's gradient comes from anywhere.
    for (const id result : flow_.results)
      if (const id c = g.containers[result].gradient_of; g.containers[c].kind == role::scalar) of(c);
  }

  constexpr void give_results() {
    for (const id result : flow_.results)
      if (const id adjoint = of(g.containers[result].gradient_of); adjoint != result)
        copy_cells(g, replay_.code, result, adjoint);
  }

 private:
  // 16-bit gradients add up in float.
  constexpr id start(id c) {
    const container own = g.containers[c];
    if (results_[c] != 0 && !is_narrow_real(own.type)) return adjoints_[c] = results_[c];
    adjoints_[c] = declare_like(g, replay_.code, c, promoted(own.type), replay_.primal(own.extents));
    g.containers[adjoints_[c]].gradient_of = c;
    if (own.name != 0) g.containers[adjoints_[c]].name = g.add_prefixed_text("d_", own.name);
    return adjoints_[c];
  }

  replayer& replay_;
  sdfg& g;
  const activity& flow_;
  list<id> adjoints_, results_;
};

}  // namespace sdfgxx::detail
