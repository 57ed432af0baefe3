// Operators that only move cells: sx::pad, sx::concat and sx::gather.
#pragma once

#include "sdfgxx/frontend/cellwise.hpp"

namespace sdfgxx {
namespace detail {

// The cells to add at both ends of one axis. A negative number takes cells away.
struct margins {
  id before = 0, after = 0;
};

// One pair of margins per axis.
constexpr window padded(const window& source, const margins* added, id fill) {
  tracer& t = *source.owner;
  sdfg& g = t.g;
  const list<id> extents = g.items(source.extents());
  const id operands = with_operands_of(source);
  list<id> shape = extents;
  for (int axis = 0; axis < shape.size(); ++axis)
    if (added[axis].before != 0) shape[axis] = sum_of(g, sum_of(g, shape[axis], added[axis].before), added[axis].after);
  const window result = declare_result(t, "pad", g[fill].type, g.tuple(shape));

  sweep cells(t, result.extents());
  list<id> indices = g.items(cells.indices());
  id is_inside = g.truth(true);
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (added[axis].before == 0) continue;
    indices[axis] = difference_of(g, indices[axis], added[axis].before);
    is_inside = both(g, is_inside, is_within(g, indices[axis], extents[axis]));
  }
  const cell target = cell_in(result, cells.indices());
  t.open(scope_kind::branch);
  target.store(value_at(source, g.tuple(indices)));
  const id copies = t.close_list();
  t.open(scope_kind::branch);
  target.store(fill);
  t.emit({.kind = act::branch, .value = is_inside, .body = copies, .otherwise = t.close_list()});
  cells.close();
  return reading(result, operands);
}

constexpr window joined(const window* const* parts, int count, int axis, scalar type) {
  tracer& t = *parts[0]->owner;
  sdfg& g = t.g;
  list<id> shape = g.items(parts[0]->extents()), extents;
  shape[axis] = g.integer(0);
  id operands = 0;
  for (int i = 0; i < count; ++i) {
    extents.push(parts[i]->extents());
    operands = with_operands_of(*parts[i], operands);
    for (int other = 0; other < shape.size(); ++other)
      if (other != axis) parts[0]->check_same_extent(other, shape[other], g.item(extents[i], other), parts[i]);
    shape[axis] = sum_of(g, shape[axis], g.item(extents[i], axis));
  }
  const window result = declare_result(t, "concat", type, g.tuple(shape));
  id start = g.integer(0);
  for (int i = 0; i < count; ++i) {
    shape[axis] = g.item(extents[i], axis);
    sweep cells(t, g.tuple(shape));
    const id own = cast_to(g, type, value_at(*parts[i], cells.indices()));
    list<id> indices = g.items(cells.indices());
    indices[axis] = sum_of(g, indices[axis], start);
    cell_in(result, g.tuple(indices)).store(own);
    cells.close();
    start = sum_of(g, start, shape[axis]);
  }
  return reading(result, operands);
}

constexpr window taken(const window& source, int axis, const window& positions, scalar type) {
  tracer& t = *source.owner;
  sdfg& g = t.g;
  const list<id> extents = g.items(source.extents()), picks = g.items(positions.extents());
  const id operands = with_operands_of(positions, with_operands_of(source)), length = extents[axis];
  list<id> shape(extents.begin(), axis);
  shape.append(picks);
  shape.append({extents.begin() + axis + 1, extents.size() - axis - 1});

  new_array result(t, "gather", type, g.tuple(shape));
  const list<id> counters = g.items(result.indices());
  const id position = cast_to(g, scalar::i64, value_at(positions, g.tuple(counters.begin() + axis, picks.size())));
  const id is_negative = is_less(g, position, g.integer(0));
  const id wrapped = make(g, op::select, scalar::i64, is_negative, sum_of(g, position, length), position);
  t.check(demand::index, is_within(g, wrapped, length), source.source_of(length), axis, position, length,
          !source.whole);
  list<id> indices(counters.begin(), axis);
  indices.push(wrapped);
  indices.append({counters.begin() + axis + picks.size(), extents.size() - axis - 1});
  return result.finish(value_at(source, g.tuple(indices)), operands);
}

}  // namespace detail

template <int Axis, detail::element_type T, int Rank, detail::operand Fill = int>
constexpr array<T, Rank> pad(const array<T, Rank>& x, const detail::subscript& before, const detail::subscript& after,
                             const Fill& fill = 0) {
  using namespace detail;
  tracer& t = *window_of(x, before.where).owner;
  margins added[max_rank]{};
  added[axis_among<Axis, Rank>()] = {before.position.in(t), after.position.in(t)};
  return inside::make<array<T, Rank>>(padded(inside::target(x), added, converted<type_of<T>>(fill).in(t)));
}

template <int Axis, detail::element_type First, int Rank, detail::element_type... Rest, int... OtherRank>
constexpr auto concat(const array<First, Rank>& first, const array<Rest, OtherRank>&... rest) {
  using namespace detail;
  static_assert(((OtherRank == Rank) && ...), "sdfgxx: sx::concat joins arrays of one rank; add axes with sx::expand");
  constexpr scalar type = joint_type<First, Rest...>;
  const window* const parts[] = {&inside::target(first), &inside::target(rest)...};
  return typed_array<type, Rank>(joined(parts, 1 + sizeof...(Rest), axis_among<Axis, Rank>(), type));
}

// The axes of `indices` take the place of `Axis`. A negative index counts from the end.
template <int Axis, detail::element_type T, int Rank, detail::whole_or_operand Indices>
constexpr auto gather(const array<T, Rank>& x, const Indices& indices, detail::place where = detail::place::here()) {
  using namespace detail;
  static_assert(is_integer(type_in<Indices>),
                "sdfgxx: sx::gather's indices must be integers; convert them with sx::cast");
  const window& source = window_of(x, where);
  tracer& t = *source.owner;
  window positions;
  if constexpr (whole<Indices>) {
    positions = *window_in(in_graph(t, indices));
  } else {
    positions = make_expression(t, converted<scalar::i64>(indices).in(t), 0, 0);
  }
  return array_or_value<type_of<T>, Rank - 1 + rank_in<Indices>>(
      taken(source, axis_among<Axis, Rank>(), positions, type_of<T>));
}

}  // namespace sdfgxx
