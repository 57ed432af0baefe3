// Works out, once, how each call will find its symbols from the arguments' shapes.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

constexpr void find_symbols(const sdfg& g, id formula, list<id>& symbols) {
  const node& n = g[formula];
  if (n.kind == op::parameter) {
    const id c = static_cast<id>(n.immediate);
    if (g.containers[c].kind == role::symbol && !symbols.contains(c)) symbols.push(c);
  }
  for (const id operand : {n.a, n.b, n.c})
    if (operand != 0) find_symbols(g, operand, symbols);
}

// Adds the equation for an extent that is linear in its one unknown symbol. Returns whether it did.
constexpr bool solve_extent(sdfg& g, id argument, int axis, id_map& solved, bool constant_factor_only) {
  const id extent = g.extent(argument, axis);
  list<id> symbols;
  find_symbols(g, extent, symbols);
  id unknown = 0;
  for (const id c : symbols) {
    if (solved[c] == 0 && unknown != 0) return false;
    if (solved[c] == 0) unknown = c;
  }
  if (unknown == 0) return false;
  const id atom = g.parameter(unknown);
  const id factor = slope_in(g, extent, atom, [&](const node& n) {
    list<id> inside;
    for (const id operand : {n.a, n.b, n.c}) find_symbols(g, operand, inside);
    return inside.contains(unknown) || (n.kind == op::parameter && n.immediate == unknown);
  });
  if (factor == 0 || (constant_factor_only && !g.is_constant(factor))) return false;
  g.equations.push({unknown, argument, axis, factor, difference_of(g, extent, product_of(g, factor, atom))});
  return solved.visit(unknown);
}

constexpr bool solve_some(sdfg& g, id_map& solved, bool constant_factor_only) {
  bool progress = false;
  for (id c = 1; c < g.containers.size(); ++c)
    for (int axis = 0; g.containers[c].is_array_argument() && axis < g.containers[c].rank; ++axis)
      progress = solve_extent(g, c, axis, solved, constant_factor_only) || progress;
  return progress;
}

// A constant factor goes first, since it cannot turn out to be zero.
constexpr void solve_symbols(sdfg& g) {
  id_map solved;
  for (id c = 1; c < g.containers.size(); ++c)
    if (g.containers[c].communicator != 0) solved.visit(c);
  while (solve_some(g, solved, true) || solve_some(g, solved, false)) continue;
  for (id c = 1; c < g.containers.size(); ++c)
    if (g.containers[c].kind == role::symbol && solved[c] == 0)
      g.report(fault::unsolvable_symbol, g.containers[c].where, g.containers[c].name);
}

}  // namespace sdfgxx::detail
