// Turns a loop into a map where its iterations provably do not depend on each other.
#pragma once

#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

// Floating-point sums keep the order that the user asked for by writing a loop.
constexpr bool has_independent_iterations(sdfg& g, id loop) {
  const id counter = g.at(loop).value;
  const int level = g.level_of(counter);
  const effects does = effects_of(g, loop);
  if (does.fixed) return false;
  for (const id write : does.accesses) {
    const statement a = g.at(write);
    if (!a.is_write() || g.containers[a.container].depth > level) continue;
    for (const id other : does.accesses) {
      const statement b = g.at(other);
      if (g.owner(a.container) != g.owner(b.container) || push_to_same_stream(g, a, b)) continue;
      if (commute(a, b) && a.container == b.container && is_integer(g.containers[a.container].type)) continue;
      if (!meet_only_in_step(g, a, b, {counter, counter, level})) return false;
    }
  }
  return true;
}

// Threads go to the outermost map. A loop around several maps may be too short to feed them, so it stays a loop.
constexpr bool would_starve_inner_maps(const sdfg& g, id loop) {
  const statement& first = g.at(g.at(loop).body);
  if (first.kind == act::map && first.next == 0) return false;
  for (const id s : g.everything(g.at(loop).body))
    if (g.at(s).kind == act::map) return true;
  return false;
}

constexpr void parallelise_loops_in(sdfg& g, id first, bool in_map) {
  for (id s = first; s != 0; s = g.at(s).next) {
    const act kind = g.at(s).kind;
    if (kind == act::loop && (in_map || !would_starve_inner_maps(g, s)) && has_independent_iterations(g, s)) {
      g.at(s).kind = act::map;
      g.notes.push({verdict::parallelised, s});
    }
    parallelise_loops_in(g, g.at(s).body, in_map || g.at(s).kind == act::map);
    parallelise_loops_in(g, g.at(s).otherwise, in_map);
  }
}

constexpr void parallelise_loops(sdfg& g) { parallelise_loops_in(g, g.body, false); }

}  // namespace sdfgxx::detail
