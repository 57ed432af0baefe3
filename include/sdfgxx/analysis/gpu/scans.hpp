// Reads back a loop that was written as a scan, so that a team can run its turns side by side.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

// Each turn reads what the one before stored, and stores that combined with a term.
struct scan_loop {
  id carried = 0, store = 0;  // Statements.
  id term = 0;

  constexpr explicit operator bool() const { return term != 0; }
};

constexpr bool mentions(const sdfg& g, id formula, id leaf, id_map& seen) {
  if (formula == leaf) return true;
  const node& n = g[formula];
  if (!n.data || !seen.visit(formula)) return false;
  return mentions(g, n.a, leaf, seen) || mentions(g, n.b, leaf, seen) || mentions(g, n.c, leaf, seen);
}

// The term that gives `total` when `old` is combined with it, if it lies near the top of that formula.
constexpr id scanned_term(sdfg& g, id combine, id old, id total) {
  constexpr int most_tried = 24;
  list<id> candidates(&total, 1);
  for (int i = 0; i < candidates.size() && i < most_tried; ++i) {
    const node n = g[candidates[i]];
    if (n.type == g[old].type && i > 0 && combined(g, combine, old, candidates[i]) == total) {
      id_map seen;
      return mentions(g, candidates[i], old, seen) ? 0 : candidates[i];
    }
    for (const id operand : {n.a, n.b, n.c})
      if (operand != 0 && n.kind != op::counter && !candidates.contains(operand)) candidates.push(operand);
  }
  return 0;
}

// Empty if it is none, or a pass has changed its shape. It then runs as the loop that it is.
constexpr scan_loop as_scan(sdfg& g, id loop) {
  const statement head = g.at(loop);
  if (head.kind != act::loop || head.combine == 0 || head.body == 0) return {};
  const list<id> body = g.members(head.body);
  const statement last = g.at(body.back());
  if (last.kind != act::store || g[last.index].data || g[last.value].weight > 200) return {};
  scan_loop found{.store = body.back()};
  for (int i = 0; i + 1 < body.size(); ++i) {
    const statement& own = g.at(body[i]);
    if (own.kind != act::read || g[own.index].data) return {};
    if (g.owner(own.container) != g.owner(last.container)) continue;
    if (found.carried != 0 || own.container != last.container) return {};
    found.carried = body[i];
  }
  if (found.carried == 0) return {};
  rewriter next_turn(g);
  next_turn.replace(head.value, shifted(g, head.value, 1));
  const statement carried = g.at(found.carried);
  if (carried.index != last.index && next_turn(carried.index) == last.index)
    found.term = scanned_term(g, head.combine, carried.result, last.value);
  return found;
}

}  // namespace sdfgxx::detail
