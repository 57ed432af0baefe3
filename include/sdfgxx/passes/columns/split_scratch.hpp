// Where sweeps reuse a scratch array, in turn or in each step of time, but no value passes from one map to another,
// gives each iteration a column of its own instead.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/columns.hpp"
#include "sdfgxx/analysis/coverage.hpp"
#include "sdfgxx/passes/remove_dead_code.hpp"

namespace sdfgxx::detail {

class scratch_splitter {
 public:
  constexpr explicit scratch_splitter(sdfg& graph) : g(graph) { find_users(g.body); }

  constexpr void split() {
    const int notes = g.notes.size();
    list<id> arrays;
    for (const id s : users_)
      if (g.at(s).kind == act::map && is_over_columns(g, band_of(g, s).back()))
        for (const id inner : g.tree(s))
          if (const id c = g.at(inner).container; g.at(inner).kind == act::store && !arrays.contains(c)) arrays.push(c);
    for (const id c : arrays)
      if (g.containers[c].is_scratch() && g.containers[c].rank > 1) split(c);
    if (g.notes.size() > notes) remove_dead_code(g);
  }

 private:
  constexpr void find_users(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      if (g.at(s).kind == act::map || g.at(s).is_access()) {
        users_.push(s);
      } else {
        find_users(g.at(s).body);
        find_users(g.at(s).otherwise);
      }
    }
  }

  constexpr bool looks_at(id user, id c) const {
    for (const id s : g.tree(user))
      if (g.at(s).container == c && (g.at(s).kind == act::read || g.at(s).kind == act::accumulate)) return true;
    return false;
  }

  // Those that only store to it keep the old array, and go with the dead code.
  constexpr void split(id c) {
    list<id> maps;
    int users = 0;
    for (const id s : users_) {
      if (!touches(g, s, c)) continue;
      ++users;
      if (looks_at(s, c)) maps.push(s);
    }
    for (const id s : maps)
      if (g.at(s).kind != act::map || g.containers[c].depth > g.level_of(g.at(s).value)) return;
    if (users == 1 && !maps.empty() && g.containers[c].depth == g.level_of(g.at(maps[0]).value))
      return;  // Contraction sees to it.
    for (const id map : maps)
      if (!starts_afresh(map, c)) return;
    for (const id map : maps) give_column(map, c);
  }

  // The one axis on which the accesses differ or move during an iteration of the band, or else -1.
  constexpr int column_axis(const list<id>& band, id c) const {
    int found = -1;
    id model = 0;
    for (const id s : g.tree(band[0])) {
      if (!g.at(s).is_access() || g.at(s).container != c) continue;
      if (model == 0) model = g.at(s).index;
      for (int axis = 0; axis < g.containers[c].rank; ++axis) {
        const id at = g.item(g.at(s).index, axis);
        if (at == g.item(model, axis) && (g[at].levels >> (g.level_of(g.at(band.back()).value) + 1)) == 0) continue;
        if (found >= 0 && found != axis) return -1;
        found = axis;
      }
    }
    return found;
  }

  constexpr bool starts_afresh(id map, id c) {
    const list<id> band = band_of(g, map);
    const int axis = column_axis(band, c);
    if (axis < 0 || !is_plain_nest(g, map)) return false;
    const id body = g.at(band.back()).body;
    return column_coverage(g, c, axis, 1).holds_in(body) || column_coverage(g, c, axis, -1).holds_in(body);
  }

  constexpr void give_column(id map, id c) {
    const list<id> band = band_of(g, map);
    const int axis = column_axis(band, c);
    container column = g.containers[c];
    column.rank = 1;
    column.extents = g.prepend(g.extent(c, axis), 0);
    column.depth = g.level_of(g.at(band.back()).value) + 1;
    const id own = g.containers.push(column), body = g.at(band.back()).body;
    for (const id s : g.everything(body)) {
      if (!g.at(s).is_access() || g.at(s).container != c) continue;
      g.at(s).container = own;
      g.at(s).index = g.prepend(g.item(g.at(s).index, axis), 0);
    }
    const id declaration = g.add({.kind = act::declare, .container = own, .next = body, .where = column.where});
    g.at(band.back()).body = declaration;
    g.notes.push({verdict::contracted, map, 0, c, 1});
  }

  sdfg& g;
  list<id> users_;  // The outermost maps, and the accesses outside them.
};

constexpr void split_scratch(sdfg& g) { scratch_splitter(g).split(); }

}  // namespace sdfgxx::detail
