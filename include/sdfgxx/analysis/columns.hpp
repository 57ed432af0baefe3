// A sweep is a loop that walks along an array in order, inside a map whose iterations each have a column of it.
#pragma once

#include "sdfgxx/analysis/cost.hpp"

namespace sdfgxx::detail {

constexpr bool moves_with(const sdfg& g, id formula, id counter) {
  return (g[formula].varies & g[counter].varies) != 0;
}

// Whether the map can be taken apart: it leaves the call's table alone, never jumps, and no other pass has claimed it.
constexpr bool is_plain_nest(const sdfg& g, id root) {
  for (const id s : g.tree(root)) {
    const statement& own = g.at(s);
    if (own.heads != purpose::none || own.kind == act::repeat) return false;
    if (act::measure <= own.kind && own.kind <= act::jump && own.kind != act::check) return false;
  }
  return true;
}

// `column` is the counter of the map, which may be around the loop or inside it.
constexpr bool walks_along_columns(const sdfg& g, id loop, id column) {
  constexpr double shortest = 4;
  const statement& own = g.at(loop);
  if (own.kind != act::loop || trips_of(g, own.value, shortest) < shortest) return false;
  if (moves_with(g, g.count_of(own.value), column)) return false;
  for (const id s : g.everything(own.body)) {
    const statement& access = g.at(s);
    if (!access.is_access() || !moves_with(g, access.index, own.value)) continue;
    if (moves_with(g, access.index, column) || g.containers[access.container].depth > g.level_of(column)) return true;
  }
  return false;
}

// A check must come before any access that it guards, so such a loop cannot read ahead.
constexpr bool may_read_ahead(const sdfg& g, const list<id>& statements) {
  for (const id s : statements)
    if (g.at(s).kind == act::check) return false;
  return true;
}

// A long map inside it makes better vectors than the columns do.
constexpr bool is_sweep(const sdfg& g, id loop, id column) {
  constexpr double long_map = 6;
  constexpr int most_statements = 192;  // The passes compare them in pairs.
  if (!walks_along_columns(g, loop, column)) return false;
  const list<id> inside = g.everything(g.at(loop).body);
  for (const id s : inside)
    if (g.at(s).kind == act::map && trips_of(g, g.at(s).value, long_map) >= long_map) return false;
  return inside.size() <= most_statements;
}

constexpr bool has_sweep(const sdfg& g, id first, id column) {
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement& own = g.at(s);
    if (own.kind == act::loop && (is_sweep(g, s, column) || has_sweep(g, own.body, column))) return true;
    if (own.kind == act::branch && (has_sweep(g, own.body, column) || has_sweep(g, own.otherwise, column))) return true;
  }
  return false;
}

constexpr bool is_over_columns(const sdfg& g, id map) {
  return g.at(map).kind == act::map && has_sweep(g, g.at(map).body, g.at(map).value) && is_plain_nest(g, map);
}

}  // namespace sdfgxx::detail
