// The formulas of a statement and the operands of a formula, as they are printed: a polynomial is one sum.
#pragma once

#include <algorithm>
#include <vector>

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail::show {

using ids = std::vector<id>;

SDFGXX_COLD inline ids ids_of(const list<id>& all) { return {all.begin(), all.end()}; }

SDFGXX_COLD inline ids operands_of(const sdfg& g, id n) {
  const node& own = g[n];
  if (own.kind <= op::placeholder) return {};
  if (own.kind == op::tuple || own.kind == op::tasklet) return ids_of(g.items(own.kind == op::tuple ? n : own.a));
  ids all{own.a, own.b, own.c};
  if (own.kind == op::term || own.kind == op::offset) {
    all.clear();
    for (term t = first_term(g, terms_of(g, n)); t.monomial != 0; t = first_term(g, t.rest)) all.push_back(t.monomial);
  }
  std::erase(all, 0);
  return all;
}

SDFGXX_COLD inline ids formulas_of(const sdfg& g, const statement& s) {
  ids all;
  if (s.is_access() || s.kind == act::bind) all = ids_of(g.items(s.index));
  if (s.is_write() || s.kind == act::check || s.kind == act::branch) all.push_back(s.value);
  if (s.kind == act::accumulate) all.push_back(s.combine);
  if (s.kind == act::map || s.kind == act::loop) all.push_back(g.count_of(s.value));
  const id extents = s.kind == act::bind ? s.value : s.kind == act::declare ? g.containers[s.container].extents : 0;
  for (const id extent : g.items(extents)) all.push_back(extent);
  std::erase(all, 0);
  return all;
}

SDFGXX_COLD inline ids formulas_of(const sdfg& g, const ids& statements) {
  ids all;
  for (const id s : statements)
    for (const id n : formulas_of(g, g.at(s))) all.push_back(n);
  return all;
}

// All that the formulas are made of, operands first. It does not look inside those that `closed` has.
SDFGXX_COLD inline ids parts_of(const sdfg& g, ids unseen, const id_map& closed = {}) {
  ids all;
  for (id_map seen; !unseen.empty();) {
    const id n = unseen.back();
    unseen.pop_back();
    if (!seen.visit(n)) continue;
    all.push_back(n);
    for (const id operand : closed[n] == 0 ? operands_of(g, n) : ids{}) unseen.push_back(operand);
  }
  std::sort(all.begin(), all.end());
  return all;
}

// The statements, with all that they hold.
SDFGXX_COLD inline ids trees_of(const sdfg& g, const ids& roots) {
  list<id> all;
  for (const id s : roots) g.collect_tree(s, all);
  return ids_of(all);
}

}  // namespace sdfgxx::detail::show
