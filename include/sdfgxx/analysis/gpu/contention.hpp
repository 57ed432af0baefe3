// What becomes of a band's accumulations when its iterations run on different threads of a GPU.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/reductions.hpp"
#include "sdfgxx/ir/operators.hpp"

namespace sdfgxx::detail {

// A schedule of its own takes a range out of the band around it.
constexpr list<id> gpu_band_of(const sdfg& g, id map) {
  list<id> band = band_of(g, map);
  for (int axis = 1; axis < band.size(); ++axis)
    if (g.at(band[axis]).hint.schedule != g.at(map).hint.schedule) band.truncate(axis);
  return band;
}

struct contention {
  list<id> piled;      // Accumulations whose cell stays put. Each thread piles their terms up in a register.
  list<id> contended;  // Owners whose cells several iterations may reach.
  // Atomics cannot do these jobs, or would give other bits on each run.
  bool needs_one_thread = false, needs_one_block = false;
};

constexpr bool is_owned(sdfg& g, const shared_target& target, const list<id>& band) {
  unsigned owned = owned_axes_of(g, target, band);
  for (int axis = 0; axis < band.size(); ++axis)
    if (g.is_constant(g.count_of(g.at(band[axis]).value), 1)) owned |= 1U << axis;
  return owned + 1 == 1U << band.size();
}

// No atomic operation is as wide as two doubles, though each can be added to alone.
constexpr bool refuses_atomics(sdfg& g, const shared_target& target) {
  const scalar type = g.containers[target.container].type;
  if (g.reproducible && (!is_integer(type) || !target.only_piles_up)) return true;
  return is_complex(type) && (!target.only_piles_up || target.combine != operator_for(g, op::add, type));
}

constexpr contention contention_in(sdfg& g, const list<id>& band) {
  contention found;
  const int level = g.level_of(g.at(band[0]).value);
  for (const shared_target& target : shared_targets_of(g, band[0])) {
    bool all_pile_up = target.only_piles_up && !target.is_aliased;
    const bool may_pile_up = all_pile_up && ((g[target.combine].levels & ~placeholder_bit) >> level) == 0;
    for (const id s : g.everything(g.at(band[0]).body)) {
      if (g.at(s).kind != act::accumulate || g.at(s).container != target.container) continue;
      const bool piles_up = may_pile_up && (g[g.at(s).index].levels >> level) == 0;
      if (piles_up) found.piled.push(s);
      all_pile_up = all_pile_up && piles_up;
    }
    if (is_owned(g, target, band)) continue;
    found.contended.push(g.owner(target.container));
    if (refuses_atomics(g, target)) (all_pile_up ? found.needs_one_block : found.needs_one_thread) = true;
  }
  return found;
}

}  // namespace sdfgxx::detail
