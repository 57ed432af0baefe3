// Statements on whole arrays. Each becomes an ordinary map, so the passes need know nothing of them.
#pragma once

#include "sdfgxx/frontend/windows.hpp"
#include "sdfgxx/ir/operators.hpp"

namespace sdfgxx::detail {

// For an index that a map over the view's own extents gives, which needs no check.
constexpr cell cell_in(const window& w, id indices) {
  if (w.is_reference()) return w.at(indices);
  return {w.owner, w.container, w.container_indices(indices), true};
}

// `how` is none for a plain store, or the operator of a compound assignment.
constexpr void update_cell(const cell& target, op how, id term) {
  tracer& t = *target.owner;
  sdfg& g = t.g;
  const scalar type = g.containers[target.container].type;
  if (how == op::divide) {
    const scalar working = usual_type(type, g[term].type);
    const id old = cast_to(g, working, target.read());
    return target.store(cast_to(g, type, t.apply(how, working, old, cast_to(g, working, term), 0)));
  }
  term = cast_to(g, type, term);
  if (how == op::none) return target.store(term);
  if (how == op::subtract && type == scalar::boolean)
    return void(target.accumulate(term, operator_for(g, op::bit_xor, type)));
  if (how == op::subtract)
    term = cast_to(g, type, make(g, op::negate, promoted(type), cast_to(g, promoted(type), term)));
  target.accumulate(term, operator_for(g, how == op::subtract ? op::add : how, type));
}

constexpr void fill_array(const window& to, op how, id term) {
  for_each_cell(*to.owner, to.extents(), [&](id indices) { update_cell(cell_in(to, indices), how, term); });
}

constexpr void copy_apart(const window& to, op how, const window& from) {
  const window source = broadcast_to(from, to);
  for_each_cell(*to.owner, source.own_extents, [&](id indices) {
    const id term = cell_in(source, indices).read();
    update_cell(cell_in(to, indices), how, term);
  });
}

// Arrays that may overlap go through a transient, which fusion removes where that is safe.
constexpr void copy_array(const window& to, op how, const window& from) {
  if (to.container != from.container && !to.is_reference() && !from.is_reference()) return copy_apart(to, how, from);
  tracer& t = *to.owner;
  const container source = t.g.containers[from.container];
  const window snapshot = declare_array(t, role::transient, source.type, source.name, from.extents());
  copy_apart(snapshot, op::none, from);
  copy_apart(to, how, snapshot);
}

constexpr id sum_array(const window& from, scalar type) {
  tracer& t = *from.owner;
  const cell total = declare_variable(t, type, constant(t.g, type, {}));
  for_each_cell(t, from.extents(), [&](id indices) { update_cell(total, op::add, cell_in(from, indices).read()); });
  return total.read();
}

}  // namespace sdfgxx::detail
