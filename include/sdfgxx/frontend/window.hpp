// An array without its C++ type: a container, and a formula from the array's indices to the container's. For an
// expression, the formula gives the cell's value instead, and the container only lends its name to messages.
#pragma once

#include "sdfgxx/frontend/cell.hpp"
#include "sdfgxx/frontend/range.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

// As N + 1 exceeds N, and 2 * N + M + 3 exceeds N + 2.
constexpr bool always_exceeds(expressions& e, id larger, id smaller) {
  if (constant_of(e, larger) <= constant_of(e, smaller)) return false;
  if (differ_by_constant(e, larger, smaller)) return true;
  const id excess = difference_of(e, larger, smaller);
  return e[excess].nonnegative;
}

struct window {
  tracer* owner = nullptr;
  id container = 0;
  birth born{};
  bool whole = true;
  id formula = 0, own_extents = 0;  // Unless it is whole.
  bool is_expression = false;
  lineage origin{};

  constexpr bool is_reference() const {
    return !is_expression && owner->g.containers[container].kind == role::reference;
  }

  constexpr id container_extents() const {
    sdfg& g = owner->g;
    if (!is_reference()) return g.containers[container].extents;
    id measured[max_rank]{};
    const int rank = g.containers[container].rank;
    for (int axis = 0; axis < rank; ++axis)
      measured[axis] = owner->ask({.kind = act::measure, .container = container, .axis = axis});
    return g.tuple(measured, rank);
  }

  constexpr id extents() const {
    owner->require_alive(born);
    return whole ? container_extents() : own_extents;
  }

  constexpr void check_index(int axis, id position, id extent) const {
    owner->check(demand::index, is_within(owner->g, position, extent), container, axis, position, extent, !whole);
  }

  constexpr void check_indices(id indices, id limits) const {
    const sdfg& g = owner->g;
    for (int axis = 0; indices != 0; ++axis, indices = g[indices].b, limits = g[limits].b)
      check_index(axis, g[indices].a, g[limits].a);
  }

  constexpr id container_indices(id indices) const { return whole ? indices : fill_in(owner->g, formula, indices); }

  // A view was checked against its container when it was made, so an index needs checking against the view alone. A
  // reference may have been rebound since.
  constexpr cell at(id indices) const {
    owner->require_alive(born);
    if (!whole) check_indices(indices, own_extents);
    const id inner = container_indices(indices);
    if (is_reference()) {
      check_binding(*owner, container, binding::read_only);
      window{owner, container}.check_indices(inner, container_extents());
    }
    const bool is_checked = !whole || is_reference();
    return {owner, container, inner, is_checked, is_checked};
  }

  // The view whose placeholders lead to this one's `indices`.
  constexpr window view(const list<id>& indices, const list<id>& shape) const {
    const id inner = container_indices(owner->g.tuple(indices));
    return {owner, container, owner->now(), false, inner, owner->g.tuple(shape), is_expression, origin};
  }

  // The array that a message about this extent should name.
  constexpr id source_of(id extent) const {
    const sdfg& g = owner->g;
    for (const id operand : g.items(origin.operands)) {
      const id c = static_cast<id>(g[operand].immediate);
      if (g.items(g.containers[c].extents).contains(extent)) return c;
    }
    return container;
  }

  constexpr void check_same_extent(int axis, id own, id other, const window* other_side = nullptr) const {
    if (own == other) return;
    if (always_exceeds(owner->g, own, other) || always_exceeds(owner->g, other, own)) refuse_extent(own);
    const id other_array = other_side != nullptr ? other_side->source_of(other) : 0;
    owner->check(demand::shape, is_equal(owner->g, own, other), source_of(own), axis, own, other, !whole, other_array);
  }

  // The quotient of an extent that `parts` must divide.
  constexpr id checked_share(int axis, id extent, id parts, id other_array = 0) const {
    sdfg& g = owner->g;
    const id share = make(g, op::divide, scalar::i64, extent, parts);
    const id divides = is_equal(g, product_of(g, share, parts), extent);
    if (g.is_constant(divides, 0)) refuse_extent(extent);
    owner->check(demand::divisor, divides, source_of(extent), axis, extent, parts, !whole, other_array);
    return share;
  }

  constexpr void refuse_extent(id extent) const {
    owner->fail(fault::shapes_never_agree, owner->g.containers[source_of(extent)].name);
  }

  constexpr void check_extent(int axis, id extent) const {
    sdfg& g = owner->g;
    if (g[extent].nonnegative) return;
    if (g.is_constant(extent)) owner->fail(fault::negative_extent, g.containers[container].name);
    owner->check(demand::size, is_at_most(g, g.integer(0), extent), container, axis, extent);
  }
};

constexpr int size_of_tuple(const expressions& e, id tuple) {
  int size = 0;
  for (; tuple != 0; tuple = e[tuple].b) ++size;
  return size;
}

constexpr window declare_array(tracer& t, role kind, scalar type, id name, id extents) {
  sdfg& g = t.g;
  const id c = g.containers.push({kind, type, size_of_tuple(g, extents), extents, name, t.last_place});
  const window made{&t, c, g.containers[c].is_argument() || kind == role::table ? birth{} : t.now()};
  if (g.containers[c].is_argument() && (g[extents].data || g[extents].levels != 0))
    t.fail(fault::extent_not_a_size, name);
  if (kind != role::transient && kind != role::reference) return made;
  for (int axis = 0; axis < g.containers[c].rank; ++axis) made.check_extent(axis, g.item(extents, axis));
  g.containers[c].depth = t.depth();
  t.emit({.kind = act::declare, .container = c});
  return made;
}

}  // namespace sdfgxx::detail
