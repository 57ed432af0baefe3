// Readies the sweeps whose columns are not neighbours in memory for running side by side, one in each lane. A load then
// has to gather its lanes, so each cell should be loaded once, and in a straight body, where several turns can share
// it.
#pragma once

#include "sdfgxx/passes/columns/carry_cells.hpp"
#include "sdfgxx/passes/columns/own_updates.hpp"
#include "sdfgxx/passes/columns/peel_ends.hpp"
#include "sdfgxx/passes/simplify.hpp"

namespace sdfgxx::detail {

// Replaces each innermost sweep with the statements that `change` gives for it.
template <callable<id> Change>
constexpr id change_sweeps(sdfg& g, id first, id column, const Change& change) {
  list<id> kept;
  for (const id s : g.members(first)) {
    if (is_sweep(g, s, column) && !has_sweep(g, g.at(s).body, column)) {
      kept.append(change(s));
      continue;
    }
    if (g.at(s).kind != act::map) g.change_lists(s, [&](id inner) { return change_sweeps(g, inner, column, change); });
    kept.push(s);
  }
  return g.chain(kept);
}

// The last of the maps is the one over columns, and the others are around it.
constexpr void sweep_side_by_side(sdfg& g, const list<id>& maps) {
  const id map = maps.back(), column = g.at(map).value;
  const int statements = g.statements.size();
  id body = change_sweeps(g, g.at(map).body, column, [&](id loop) { return end_peeler(g, loop).peel(); });
  if (g.statements.size() > statements) body = simplifier(g).simplify_list(body, g.level_of(column) + 1);
  g.at(map).body = body;
  change_sweeps(g, body, column, [&](id loop) {
    spell_out_updates(g, loop, maps);
    return list<id>(&loop, 1);
  });
  body = change_sweeps(g, body, column, [&](id loop) {
    g.at(loop).heads = purpose::columns;
    const id carrying = cell_carrier(g, loop).carry();
    return list<id>(&carrying, 1);
  });
  g.at(map).body = body;
  g.at(map).heads = purpose::columns;
}

constexpr void sweep_columns_in(sdfg& g, id first, list<id>& maps) {
  for (id s = first; s != 0; s = g.at(s).next) {
    if (g.at(s).kind < act::branch || g.at(s).heads != purpose::none) continue;
    if (g.at(s).kind == act::map) maps.push(s);
    sweep_columns_in(g, g.at(s).body, maps);
    sweep_columns_in(g, g.at(s).otherwise, maps);
    if (is_over_columns(g, s)) sweep_side_by_side(g, maps);
    if (g.at(s).kind == act::map) maps.pop();
  }
}

constexpr void sweep_columns(sdfg& g) {
  list<id> maps;
  sweep_columns_in(g, g.body, maps);
}

}  // namespace sdfgxx::detail
