// A stencil's transient that several maps write, or one only in part, cannot be recomputed. A window may still hold it.
#pragma once

#include "sdfgxx/passes/recompute.hpp"

namespace sdfgxx::detail {

constexpr bool reads_several_cells(const sdfg& g, id map, id c) {
  id first = 0;
  for (const id s : g.tree(map)) {
    if (g.at(s).kind != act::read || g.at(s).container != c) continue;
    if (first != 0 && g.at(s).index != first) return true;
    first = g.at(s).index;
  }
  return false;
}

// A window forgets its cells, so the maps must run only once in the transient's life.
constexpr bool runs_once_for(const sdfg& g, id map, id c) {
  for (const statement& s : g.statements)
    if (s.backward) return false;
  return g.containers[c].depth == g.level_of(g.at(map).value);
}

// What was overwritten may have been a transient that has since been recomputed.
constexpr bool keeps_inputs(sdfg& g, const note& refusal) {
  const producer source(g, refusal.first, refusal.container);
  for (id s = refusal.first; s != 0 && source.is_regular(); s = g.at(s).next) {
    if (effects_of(g, s).writes.shared_with(source.inputs) != 0) return false;
    if (s == refusal.second) return true;
  }
  return false;
}

constexpr void offer_windows(sdfg& g) {
  for (const note& refusal : g.notes) {
    const id c = refusal.container;
    const bool is_irregular = refusal.kind == verdict::not_covered || refusal.kind == verdict::irregular_producer;
    if (!is_irregular && !(refusal.kind == verdict::inputs_overwritten && keeps_inputs(g, refusal))) continue;
    if (has_long_rows(g, c) && runs_once_for(g, refusal.first, c) && reads_several_cells(g, refusal.second, c))
      g.has_windows = g.containers[c].wants_window = true;
  }
}

}  // namespace sdfgxx::detail
