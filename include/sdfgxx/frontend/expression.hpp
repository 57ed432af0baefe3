// An expression is a formula over its axes' placeholders whose leaves are unread cells. Nothing is read until it is
// evaluated at some indices.
#pragma once

#include "sdfgxx/frontend/window.hpp"

namespace sdfgxx::detail {

constexpr id placeholders_for(expressions& e, int rank) {
  id tuple = 0;
  while (rank > 0) tuple = e.prepend(e.placeholder(--rank), tuple);
  return tuple;
}

constexpr id formula_of(const window& w) {
  if (w.is_expression) return w.formula;
  sdfg& g = w.owner->g;
  const container& own = g.containers[w.container];
  return g.unread_cell(own.type, w.container, w.whole ? placeholders_for(g, own.rank) : w.formula);
}

// `operands`, and those that using `w` adds to them.
constexpr id with_operands_of(const window& w, id operands = 0) {
  sdfg& g = w.owner->g;
  if (w.is_expression) w.owner->note_use(w.origin);
  id added = w.is_expression ? w.origin.operands : g.prepend(formula_of(w), 0);
  if (operands == 0 || operands == added) return added;
  for (; added != 0; added = g[added].b) {
    id known = operands;
    while (known != 0 && g[known].a != g[added].a) known = g[known].b;
    if (known == 0) operands = g.prepend(g[added].a, operands);
  }
  return operands;
}

constexpr window make_expression(tracer& t, id formula, id extents, id operands) {
  const id namesake = static_cast<id>(t.g[t.g[operands].a].immediate);
  return {&t, namesake, t.now(), false, formula, extents, true, t.lineage_from(operands)};
}

// The parts of a formula that wait for indices, each once and after its operands. It keeps its own stack, since an
// unrolled sum may be deeper than the compiler's limit on recursion.
constexpr list<id> waiting_parts(const expressions& e, id formula) {
  list<id> parts, path;
  id_map seen;
  const auto is_new = [&](id n) { return (e[n].levels & placeholder_bit) != 0 && seen.visit(n); };
  if (is_new(formula)) path.push(formula);
  while (!path.empty()) {
    const node& own = e[path.back()];
    const id next = own.kind == op::cell ? 0
                    : is_new(own.a)      ? own.a
                    : is_new(own.b)      ? own.b
                    : is_new(own.c)      ? own.c
                                         : 0;
    if (next != 0) {
      path.push(next);
    } else {
      parts.push(path.back());
      path.pop();
    }
  }
  return parts;
}

// For indices that a map over the window's own extents gives, which need no check.
constexpr cell cell_in(const window& w, id indices) {
  if (w.is_reference()) return w.at(indices);
  return {w.owner, w.container, w.container_indices(indices), true};
}

// With no container, a cell holds its own index: that is sx::iota.
constexpr id read_cell(tracer& t, id c, id indices) {
  return c == 0 ? t.g[indices].a : cell_in({&t, c}, indices).read();
}

// Emits the reads, and the checks that had to wait for them.
constexpr id evaluate_at(tracer& t, id formula, id indices) {
  sdfg& g = t.g;
  rewriter placed(g);
  for (int axis = 0; indices != 0; indices = g[indices].b, ++axis) placed.replace(g.placeholder(axis), g[indices].a);
  if (g[formula].kind == op::cell) {
    const node only = g[formula];
    return read_cell(t, static_cast<id>(only.immediate), placed(only.a));
  }
  id_map values;
  const auto value_of = [&](id n) { return (g[n].levels & placeholder_bit) != 0 ? values[n] : n; };
  for (const id part : waiting_parts(g, formula)) {
    const node own = g[part];
    if (own.kind == op::cell) {
      values.set(part, read_cell(t, static_cast<id>(own.immediate), placed(own.a)));
      continue;
    }
    const id b = value_of(own.b);
    if (b != own.b) t.check_divisor(own.kind, own.type, b);
    values.set(part, remake(g, own, value_of(own.a), b, value_of(own.c)));
  }
  return value_of(formula);
}

constexpr id value_at(const window& w, id indices) {
  return w.is_expression ? evaluate_at(*w.owner, w.formula, indices) : cell_in(w, indices).read();
}

constexpr id checked_value_at(const window& expression, id indices) {
  expression.check_indices(indices, expression.extents());
  expression.owner->note_use(expression.origin);
  return value_at(expression, indices);
}

}  // namespace sdfgxx::detail
