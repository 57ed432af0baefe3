// Tiles in time each loop over stencils where that is provably legal, and notes why it leaves the others.
#pragma once

#include "sdfgxx/analysis/room.hpp"
#include "sdfgxx/passes/stencil/time_tiler.hpp"
#include "sdfgxx/passes/tile_maps.hpp"

namespace sdfgxx::detail {

constexpr id hinted_map_in(const sdfg& g, id loop) {
  for (const id s : g.tree(loop)) {
    const hints& hint = g.at(s).hint;
    if (hint.no_fusion || hint.tile != 0 || hint.schedule == schedule::sequential) return s;
  }
  return 0;
}

// About how much larger tiles make the plan: each step of a cycle is copied, and rows are paired.
constexpr int growth_of(const sdfg& g, id loop, const stencil& found) {
  const int size = plan_size_of(g, g.tree(loop));
  int bounds = found.stages.size() * found.rank * 5 / 2;
  if (found.axes[0].wraps) bounds += bounds / 2;
  return swap_cycle_of(g, loop) * (size * 7 / 5 + bounds) + 8 * found.rank - size;
}

constexpr obstacle obstacle_to_time_tiles(sdfg& g, id loop, const stencil& found) {
  constexpr int added_levels = 7 + max_stencil_axes;
  if (found.found) return found.found;
  if (const id hinted = hinted_map_in(g, loop)) return {verdict::refused_by_hint, hinted};
  if (const id bind = shifting_bind_for(g, loop)) return {verdict::shifted_reference, bind, g.at(bind).container};
  if (swap_cycle_of(g, loop) == 0) return {verdict::long_swap_cycle, loop};
  if (deepest_level(g, loop) + added_levels >= max_levels) return {verdict::no_grid, loop};
  if (found.axes[0].obstacle != 0) return {verdict::unbounded_reach, loop, found.axes[0].obstacle};
  for (const id s : found.arrays)
    if (!found.is_invariant(g.containers[g.at(s).container].extents)) return {verdict::irregular_statement, s};
  for (const stencil_stage& own : found.stages)
    for (const id s : own.accesses)
      if (g.at(s).kind == act::accumulate && !found.has_cell_to_itself(own, s))
        return {verdict::shared_accumulation, s, g.at(s).container};
  if (growth_of(g, loop, found) > room_to_grow(g)) return {verdict::beyond_budget, loop};
  return {};
}

// A loop around other time loops is not one itself.
constexpr bool is_time_loop(const sdfg& g, id first, bool& has_maps) {
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement& own = g.at(s);
    bool holds_maps = own.kind == act::map;
    if (!holds_maps && !(is_time_loop(g, own.body, holds_maps) && is_time_loop(g, own.otherwise, holds_maps)))
      return false;
    if (holds_maps && own.kind >= act::loop) return false;
    has_maps = has_maps || holds_maps;
  }
  return true;
}

constexpr void try_time_tiles(sdfg& g, id loop) {
  if (g.at(loop).kind == act::repeat) return void(g.notes.push({verdict::uncounted_loop, loop, loop, 0, untiled_loop}));
  const stencil found(g, loop);
  if (const obstacle reason = obstacle_to_time_tiles(g, loop, found))
    return void(g.notes.push({reason.kind, loop, reason.statement, reason.container, untiled_loop}));
  time_tiler(g, found, loop, swap_cycle_of(g, loop)).tile();
  g.notes.push({verdict::tiled_in_time, loop, 0, 0, found.rank});
}

constexpr void tile_time_in(sdfg& g, id first) {
  for (id s = first; s != 0; s = g.at(s).next) {
    if (g.at(s).kind == act::map || g.at(s).heads == purpose::parts) continue;
    bool has_maps = false;
    if (g.at(s).is_loop() && is_time_loop(g, g.at(s).body, has_maps)) {
      if (has_maps && trips_of(g, g.at(s).value, 2) > 1) try_time_tiles(g, s);
    } else {
      tile_time_in(g, g.at(s).body);
      tile_time_in(g, g.at(s).otherwise);
    }
  }
}

constexpr void tile_time(sdfg& g) {
  if (g.has_ordered_loops) tile_time_in(g, g.body);
}

}  // namespace sdfgxx::detail
