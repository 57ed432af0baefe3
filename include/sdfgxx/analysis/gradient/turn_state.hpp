// What a container is to the turns of a loop that writes it.
#pragma once

#include "sdfgxx/analysis/gradient/sites.hpp"

namespace sdfgxx::detail {

// Whether a turn may write so much of `c` that copying all of it costs about as much.
constexpr bool turn_spans(const sdfg& g, const list<access_site>& sites, id c, int level) {
  for (int axis = 0; axis < g.containers[c].rank; ++axis) {
    bool is_swept = g.is_constant(g.extent(c, axis)) && g[g.extent(c, axis)].immediate <= 16;
    for (const access_site& site : sites) {
      const statement& own = g.at(site.statement);
      if (own.container == c && own.is_write()) is_swept = is_swept || (g[g.item(own.index, axis)].levels >> level) > 1;
    }
    if (!is_swept) return false;
  }
  return true;
}

// The cells that an unguarded store fills, with one loop for each axis that moves.
struct stored_box {
  list<id> origin, count;

  constexpr stored_box(sdfg& g, const access_site& store, int level) {
    level_mask used = 0;
    for (const id position : g.items(g.at(store.statement).index)) {
      id start = position, length = g.integer(1);
      for (const id loop : store.loops) {
        const id counter = g.at(loop).value;
        if ((g[counter].varies & used) != 0 || !g.is_constant(slope_of(g, position, counter), 1)) continue;
        if (start != position || g.level_of(counter) < level) continue;
        start = difference_of(g, position, counter);
        length = g.count_of(counter);
        used |= g[counter].varies;
      }
      is_box_ = is_box_ && ((g[start].levels | g[length].levels) >> level) == 0 && !g[start].data && !g[length].data;
      origin.push(start);
      count.push(length);
    }
    for (const id loop : store.loops)
      is_box_ = is_box_ && (g.level_of(g.at(loop).value) < level || (g[g.at(loop).value].varies & used) != 0);
    is_box_ = is_box_ && !store.is_guarded;
  }

  constexpr bool holds(sdfg& g, const access_site& access) const {
    prover proof(g);
    for (const id loop : access.loops) proof.enter(g.at(loop).value);
    const statement& own = g.at(access.statement);
    for (int axis = 0; is_box_ && axis < origin.size(); ++axis) {
      const bool is_whole =
          g.is_constant(origin[axis], 0) && count[axis] == without_clamp(g, g.extent(own.container, axis));
      if (!is_whole && !proof.within(difference_of(g, g.item(own.index, axis), origin[axis]), count[axis]))
        return false;
    }
    return is_box_;
  }

 private:
  bool is_box_ = true;
};

// Whether each turn of the loop at `level` sees only what it has stored to `c` itself.
constexpr bool starts_afresh(sdfg& g, const list<access_site>& sites, id c, int level) {
  int first = 0;
  while (g.at(sites[first].statement).container != c) ++first;
  const access_site& store = sites[first];
  if (g.at(store.statement).kind != act::store) return false;
  const stored_box box(g, store, level + 1);
  for (int i = first + 1; i < sites.size(); ++i) {
    const statement& own = g.at(sites[i].statement);
    if (own.container != c || own.kind == act::store) continue;
    const bool is_in_same_nest = store.loops.size() > 1 && sites[i].loops.contains(store.loops[1]);
    if (is_in_same_nest || !box.holds(g, sites[i])) return false;
  }
  return true;
}

}  // namespace sdfgxx::detail
