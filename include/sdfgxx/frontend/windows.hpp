// The ways to make one view from another.
#pragma once

#include "sdfgxx/frontend/window.hpp"

namespace sdfgxx::detail {

constexpr window fix_axis(const window& w, int fixed, id position) {
  sdfg& g = w.owner->g;
  const list<id> extents = g.items(w.extents());
  w.check_index(fixed, position, extents[fixed]);
  list<id> indices, shape;
  for (int axis = 0; axis < extents.size(); ++axis) {
    indices.push(axis == fixed ? position : g.placeholder(shape.size()));
    if (axis != fixed) shape.push(extents[axis]);
  }
  return w.view(indices, shape);
}

constexpr window insert_axis(const window& w, int inserted) {
  sdfg& g = w.owner->g;
  const list<id> extents = g.items(w.extents());
  list<id> indices, shape;
  for (int axis = 0; axis <= extents.size(); ++axis) {
    shape.push(axis == inserted ? g.integer(1) : extents[indices.size()]);
    if (axis != inserted) indices.push(g.placeholder(axis));
  }
  return w.view(indices, shape);
}

constexpr window permute_axes(const window& w, const int* order) {
  sdfg& g = w.owner->g;
  const list<id> extents = g.items(w.extents());
  list<id> indices(extents.size()), shape;
  for (int axis = 0; axis < extents.size(); ++axis) {
    indices[order[axis]] = g.placeholder(axis);
    shape.push(extents[order[axis]]);
  }
  return w.view(indices, shape);
}

constexpr progression checked_slice(const window& w, int axis, const range& r, id extent) {
  tracer& t = *w.owner;
  sdfg& g = t.g;
  const progression cells = progression_of(t, r);
  const auto is_negative_literal = [&](id n) { return g.is_constant(n) && g[n].immediate < 0; };
  if (g.is_constant(cells.step) && g[cells.step].immediate > 0 &&
      (is_negative_literal(cells.begin) || is_negative_literal(inside::current(r).end.in(t))))
    t.fail(fault::negative_slice_bound, g.containers[w.container].name);
  const id is_empty = is_at_most(g, cells.count, g.integer(0));
  for (const id end : {cells.begin, cells.at(g, shifted(g, cells.count, -1))})
    t.check(demand::slice, either(g, is_empty, is_within(g, end, extent)), w.container, axis, end, extent, !w.whole);
  return cells;
}

// A null range keeps the whole axis.
constexpr window slice_axes(const window& w, const range* const* ranges) {
  sdfg& g = w.owner->g;
  list<id> indices, shape = g.items(w.extents());
  for (int axis = 0; axis < max_rank; ++axis) {
    if (axis < shape.size()) indices.push(g.placeholder(axis));
    if (ranges[axis] == nullptr) continue;
    if (axis >= shape.size()) {
      w.owner->fail(fault::no_such_axis, g.containers[w.container].name);
      continue;
    }
    const progression cells = checked_slice(w, axis, *ranges[axis], shape[axis]);
    indices[axis] = cells.at(g, indices[axis]);
    shape[axis] = make(g, op::max, scalar::i64, cells.count, g.integer(0));
  }
  return w.view(indices, shape);
}

// Axes that both shapes begin or end with keep their indices; those between go through the row-major position.
constexpr window reshape_to(const window& w, const list<id>& shape) {
  sdfg& g = w.owner->g;
  const list<id> extents = g.items(w.extents());
  list<id> indices(extents.size());
  int first = 0, old_end = extents.size(), new_end = shape.size();
  for (; first < old_end && first < new_end && extents[first] == shape[first]; ++first)
    indices[first] = g.placeholder(first);
  while (first < old_end && first < new_end && extents[old_end - 1] == shape[new_end - 1])
    indices[--old_end] = g.placeholder(--new_end);

  id position = g.integer(0), old_cells = g.integer(1), new_cells = old_cells;
  for (int axis = 0; axis < shape.size(); ++axis) {
    w.check_extent(axis, shape[axis]);
    new_cells = product_of(g, new_cells, shape[axis]);
    if (first <= axis && axis < new_end) {
      const id rows = product_of(g, position, shape[axis]);
      position = sum_of(g, rows, g.placeholder(axis));
    }
  }
  for (const id extent : extents) old_cells = product_of(g, old_cells, extent);
  w.check_same_extent(-1, old_cells, new_cells);

  for (int axis = old_end - 1; axis > first; --axis) {
    indices[axis] = make(g, op::remainder, scalar::i64, position, extents[axis]);
    position = make(g, op::divide, scalar::i64, position, extents[axis]);
  }
  if (first < old_end) indices[first] = position;
  return w.view(indices, shape);
}

}  // namespace sdfgxx::detail
