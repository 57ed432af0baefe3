// Finds the loops in a map that walk down columns, and judges whether the map should move inside them.
#pragma once

#include "sdfgxx/analysis/columns.hpp"
#include "sdfgxx/passes/columns/strips.hpp"
#include "sdfgxx/passes/tile_maps.hpp"

namespace sdfgxx::detail {

class walk_finder {
 public:
  constexpr walk_finder(const sdfg& graph, id map)
      : g(graph), map_(map), level_(g.level_of(g.at(map).value)), sweeps_(is_over_columns(g, map)) {}

  constexpr bool has_sweeps() const { return sweeps_; }

  constexpr bool sinking_pays() const {
    if (trips_of(g, g.at(map_).value, widest_strip) < shortest_loop || deepest_level(g, map_) + 1 >= max_levels)
      return false;
    bool has_column_walk = false;
    for (id s = g.at(map_).body; s != 0; s = g.at(s).next) {
      if (g.at(s).kind == act::declare && !can_widen(g.containers[g.at(s).container])) return false;
      has_column_walk = has_column_walk || walks_down_columns(s, false);
    }
    if (!has_column_walk) return false;
    for (const id s : g.tree(map_))
      if (act::measure <= g.at(s).kind && g.at(s).kind <= act::jump && g.at(s).kind != act::check) return false;
    return true;
  }

  constexpr id_set walks() const {
    id_set found;
    for (const id s : g.members(g.at(map_).body))
      if (walks_down_columns(s, sweeps_)) found.insert(s);
    return found;
  }

 private:
  static constexpr double shortest_loop = 16;

  // A strip holds hundreds of copies, so each may be long in one direction only.
  constexpr bool can_widen(const container& c) const {
    constexpr int short_axis = 64;
    if (c.is_variable()) return true;
    if (!sweeps_ || !c.is_scratch() || c.rank == max_rank || (g[c.extents].levels >> level_) != 0) return false;
    int long_axes = 0;
    for (const id extent : g.items(c.extents))
      long_axes += g.is_constant(extent) && g[extent].immediate <= short_axis ? 0 : 1;
    return long_axes <= 1;
  }

  // With `gains` set, it is enough that the loop walks along no row.
  constexpr bool walks_down_columns(id loop, bool gains) const {
    const statement& own = g.at(loop);
    if ((own.kind != act::map && own.kind != act::loop) || own.heads != purpose::none) return false;
    if ((g[g.count_of(own.value)].levels >> level_) != 0 || trips_of(g, own.value, widest_strip) < shortest_loop)
      return false;
    for (const id s : g.everything(own.body)) {
      const container& c = g.containers[g.at(s).container];
      if (!g.at(s).is_access() || c.rank == 0 || c.depth > level_) continue;
      const level_mask all = g[g.at(s).index].varies >> level_;
      const level_mask contiguous = g[g.item(g.at(s).index, c.contiguous_axis())].varies >> level_;
      if ((all & 1) == 0 || (all & 2) == 0) continue;
      if ((contiguous & 1) == 0) return false;
      gains = gains || contiguous == 1;
    }
    return gains && (sweeps_ || !has_dear_invariant(own.body));
  }

  // The C++ compiler lifts such a formula out of the loop, and could no longer.
  constexpr bool has_dear_invariant(id body) const {
    list<id> unseen;
    id_map seen;
    for (const id s : g.everything(body)) unseen.push(g.at(s).value);
    while (!unseen.empty()) {
      const id n = unseen.back();
      unseen.pop();
      if (!g[n].data || !seen.visit(n)) continue;
      if (g[n].kind >= op::exp && cost_of(g[n].kind) > 0 && (g[n].levels >> level_) == 1) return true;
      for (const id operand : {g[n].a, g[n].b, g[n].c}) unseen.push(operand);
    }
    return false;
  }

  const sdfg& g;
  id map_;
  int level_;
  bool sweeps_;
};

}  // namespace sdfgxx::detail
