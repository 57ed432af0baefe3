// Views: arrays that name cells of another. They copy nothing, and can be assigned. A negative axis counts from the
// end.
#pragma once

#include "sdfgxx/frontend/array.hpp"

namespace sdfgxx {
namespace detail {

template <int Axis, int Rank>
constexpr int axis_among() {
  static_assert(-Rank <= Axis && Axis < Rank,
                "sdfgxx: the array has no such axis; axes count from 0 to below the rank");
  return Axis < 0 ? Axis + Rank : Axis;
}

template <element_type T, int Rank>
constexpr const window& window_of(const array<T, Rank>& a, place where) {
  inside::target(a).owner->last_place = where;
  return inside::target(a);
}

}  // namespace detail

template <int Axis, detail::element_type T, int Rank>
constexpr auto at(const array<T, Rank>& a, const detail::subscript& position) {
  const detail::window& w = window_of(a, position.where);
  const detail::id fixed = position.position.in(*w.owner);
  return detail::inside::make<array<T, Rank - 1>>(fix_axis(w, detail::axis_among<Axis, Rank>(), fixed));
}

template <int Axis, detail::element_type T, int Rank>
constexpr auto expand(const array<T, Rank>& a, detail::place where = detail::place::here()) {
  return detail::inside::make<array<T, Rank + 1>>(
      insert_axis(window_of(a, where), detail::axis_among<Axis, Rank + 1>()));
}

template <int... Axis, detail::element_type T, int Rank>
constexpr auto permute(const array<T, Rank>& a, detail::place where = detail::place::here()) {
  static_assert(sizeof...(Axis) == Rank && (0 | ... | (1 << detail::axis_among<Axis, Rank>())) == (1 << Rank) - 1,
                "sdfgxx: sx::permute lists each axis once");
  const int order[] = {detail::axis_among<Axis, Rank>()..., 0};
  return detail::inside::make<array<T, Rank>>(permute_axes(window_of(a, where), order));
}

template <detail::element_type T, int Rank>
constexpr auto transpose(const array<T, Rank>& a, detail::place where = detail::place::here()) {
  static_assert(Rank >= 2, "sdfgxx: sx::transpose needs two axes; add one with sx::expand");
  int order[] = {0, 1, 2, 3, 4, 5};
  order[Rank - 2] = Rank - 1;
  order[Rank - 1] = Rank - 2;
  return detail::inside::make<array<T, Rank>>(permute_axes(window_of(a, where), order));
}

template <detail::element_type T, int Rank, detail::integer_operand... Extents>
constexpr auto reshape(const array<T, Rank>& a, const Extents&... extents) {
  const detail::window& w = detail::inside::target(a);
  detail::list<detail::id> shape;
  (shape.push(detail::converted<detail::scalar::i64>(extents).in(*w.owner)), ...);
  return detail::inside::make<array<T, int{sizeof...(Extents)}>>(reshape_to(w, shape));
}

}  // namespace sdfgxx
