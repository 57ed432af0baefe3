// Assignments to whole arrays. Each becomes an ordinary map, so the passes need know nothing of them.
#pragma once

#include "sdfgxx/frontend/broadcast.hpp"
#include "sdfgxx/frontend/sweep.hpp"
#include "sdfgxx/frontend/windows.hpp"

namespace sdfgxx::detail {

// `how` is none for a plain store, or the operator of a compound assignment.
constexpr void update_cell(const cell& target, op how, id term) {
  tracer& t = *target.owner;
  sdfg& g = t.g;
  const scalar type = g.containers[target.container].type;
  if (how == op::divide) {
    const scalar working = usual_type(type, g[term].type);
    const handle old(t, cast_to(g, working, target.read()));
    const bool by_real = is_complex(working) && !is_complex(g[term].type);
    const handle divisor(t, cast_to(g, by_real ? part_of(working) : working, term));
    const handle quotient =
        by_real ? mix_with_real(how, working, old, divisor, true) : apply(how, working, old, divisor);
    return target.store(cast_to(g, type, quotient.in(t)));
  }
  term = cast_to(g, type, term);
  if (how == op::none) return target.store(term);
  if (how == op::subtract) return target.subtract(term);
  target.accumulate(term, operator_for(g, how, type));
}

// `formula` is over the axes of `to`, or is just a value.
constexpr void update_cells(const window& to, id extents, op how, id formula) {
  tracer& t = *to.owner;
  if (to.is_expression) return t.fail(fault::write_to_expression);
  sweep cells(t, extents);
  const id term = evaluate_at(t, formula, cells.indices());
  update_cell(cell_in(to, cells.indices()), how, term);
  cells.close();
}

constexpr void fill_array(const window& to, op how, id term) { update_cells(to, to.extents(), how, term); }

// Whether storing one cell of `to` may change what `formula` gives for another.
constexpr bool reads_other_cells(const window& to, id formula) {
  const sdfg& g = to.owner->g;
  const id own_cell = formula_of(to);
  for (const id part : waiting_parts(g, formula)) {
    if (g[part].kind != op::cell || part == own_cell || g[part].immediate == 0) continue;
    const id c = static_cast<id>(g[part].immediate);
    if (c == to.container || g.containers[c].kind == role::reference) return true;
    if (to.is_reference() && !g.containers[c].is_read_only()) return true;
  }
  return false;
}

// Sides that may overlap go through a transient, which fusion removes where that is safe.
constexpr void copy_array(const window& to, op how, const window& from) {
  tracer& t = *to.owner;
  sdfg& g = t.g;
  const list<id> extents = g.items(from.extents());
  const id target_extents = to.extents();
  const list<id> shape = g.items(target_extents);
  check_stretches_to(to, shape, from, extents);
  if (from.is_expression) t.note_use(from.origin);
  id formula = stretched_formula(from, extents, shape);
  if (reads_other_cells(to, formula)) formula = stretched_formula(stored(from, "snapshot"), extents, shape);
  update_cells(to, target_extents, how, formula);
}

}  // namespace sdfgxx::detail
