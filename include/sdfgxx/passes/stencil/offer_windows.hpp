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

constexpr void offer_windows(sdfg& g) {
  for (const note& refusal : g.notes) {
    const id c = refusal.container;
    if (refusal.kind != verdict::not_covered && refusal.kind != verdict::irregular_producer) continue;
    if (has_long_rows(g, c) && runs_once_for(g, refusal.first, c) && reads_several_cells(g, refusal.second, c))
      g.has_windows = g.containers[c].wants_window = true;
  }
}

}  // namespace sdfgxx::detail
