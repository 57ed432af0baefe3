// Running results along one axis, each of which includes its own cell.
#pragma once

#include "sdfgxx/frontend/cellwise.hpp"

namespace sdfgxx {
namespace detail {

// The scanned axis is a loop, with maps over the axes before it outside and over those after it inside.
constexpr window scan_axis(const window& source, int axis, id combine) {
  tracer& t = *source.owner;
  sdfg& g = t.g;
  const scalar type = g[combine].type;
  const id extents = source.extents(), operands = with_operands_of(source);
  const window result = declare_result(t, "scan", type, extents);
  list<id> shape = g.items(extents);
  const id length = without_clamp(g, shape[axis]);

  shape[axis] = make(g, op::min, scalar::i64, length, g.integer(1));
  sweep first(t, g.tuple(shape));
  const id start = cast_to(g, type, value_at(source, first.indices()));
  cell_in(result, first.indices()).store(start);
  first.close();

  sweep before(t, g.tuple(shape.begin(), axis));
  sweep along(t, g.prepend(shifted(g, length, -1), 0), act::loop);
  sweep after(t, g.tuple(shape.begin() + axis + 1, shape.size() - axis - 1));
  list<id> indices;
  for (const sweep* part : {&before, &along, &after}) indices.append(g.items(part->indices()));
  const id so_far = value_at(result, g.tuple(indices));
  indices[axis] = shifted(g, indices[axis], 1);
  const id here = g.tuple(indices), term = cast_to(g, type, value_at(source, here));
  cell_in(result, here).store(combined(g, combine, so_far, term));
  after.close();
  const id loop = along.close();
  if (g[combine].levels == placeholder_bit) g.at(loop).combine = combine;
  before.close();
  return reading(result, operands);
}

template <element_type T, operator_on<T> Op>
inline constexpr scalar scanned_type = [] {
  if (sum_or_product<Op>) return total_type(type_of<T>);
  return type_in<std::remove_cvref_t<std::invoke_result_t<const Op&, value<T>&, value<T>&>>>;
}();

}  // namespace detail

template <int Axis, detail::element_type T, int Rank, detail::operator_on<T> Op>
constexpr auto scan(const array<T, Rank>& a, const Op& combine, detail::place where = detail::place::here()) {
  using namespace detail;
  constexpr scalar type = scanned_type<T, Op>;
  const window& terms = window_of(a, where);
  const id formula = trace_operator<cpp_type<type>>(*terms.owner, combine);
  return typed_array<type, Rank>(scan_axis(terms, axis_among<Axis, Rank>(), formula));
}

}  // namespace sdfgxx
