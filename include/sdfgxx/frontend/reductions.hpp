// Reductions of whole arrays. With no axis named, they reduce all.
#pragma once

#include "sdfgxx/frontend/axis_reduction.hpp"
#include "sdfgxx/frontend/cellwise.hpp"

namespace sdfgxx {
namespace detail {

template <bool Keeps>
struct reduced_axes {};

template <int Rank, int... Axis>
constexpr unsigned axis_bits() {
  constexpr unsigned named = (0U | ... | (1U << axis_among<Axis, Rank>()));
  static_assert(__builtin_popcount(named) == sizeof...(Axis), "sdfgxx: a reduction names an axis twice");
  return sizeof...(Axis) == 0 ? (1U << Rank) - 1 : named;
}

template <scalar Type, int Rank, unsigned Axes, bool Keeps>
constexpr auto reduced(const axis_reduction& over, const window& result) {
  if constexpr (Keeps) {
    return typed_array<Type, Rank>(over.with_all_axes(result));
  } else {
    return array_or_value<Type, Rank - __builtin_popcount(Axes)>(result);
  }
}

template <element_type T>
constexpr scalar ordered_type() {
  static_assert(!complex_number<T>, "sdfgxx: complex numbers have no order or truth; reduce sx::abs of them");
  return type_of<T>;
}

// The type that `identity` and terms of type T pile up in.
template <operand Identity, element_type T, std::destructible Op>
inline constexpr scalar pile_type = [] {
  const scalar type = type_in<Identity> == type_of<T> ? type_of<T> : common_type<Identity, value<T>>;
  return is_narrow_real(type) || sum_or_product<Op> ? total_type(type) : type;
}();

}  // namespace detail

inline constexpr detail::reduced_axes<true> keepdims;

// `cells` is the type that the terms pile up in.
#define SDFGXX_REDUCTION(name, cells, result, ...)                               \
  template <int... Axis, detail::element_type T, int Rank, bool Keeps = false>   \
  constexpr auto name(const array<T, Rank>& a, detail::reduced_axes<Keeps> = {}, \
                      detail::place where = detail::place::here()) {             \
    using namespace detail;                                                      \
    constexpr scalar type = cells;                                               \
    constexpr unsigned axes = axis_bits<Rank, Axis...>();                        \
    const axis_reduction over(window_of(a, where), axes);                        \
    return reduced<result, Rank, axes, Keeps>(over, over.__VA_ARGS__);           \
  }
SDFGXX_REDUCTION(sum, total_type(type_of<T>), type, fold("sum", op::add, type))
SDFGXX_REDUCTION(prod, total_type(type_of<T>), type, fold("prod", op::multiply, type))
SDFGXX_REDUCTION(mean, floating(type_of<T>), type, mean("mean", type))
SDFGXX_REDUCTION(amax, ordered_type<T>(), type, fold("amax", op::max, type))
SDFGXX_REDUCTION(amin, ordered_type<T>(), type, fold("amin", op::min, type))
SDFGXX_REDUCTION(argmax, ordered_type<T>(), scalar::i64, position_of("argmax", op::max, type))
SDFGXX_REDUCTION(argmin, ordered_type<T>(), scalar::i64, position_of("argmin", op::min, type))
SDFGXX_REDUCTION(any, (ordered_type<T>(), scalar::boolean), type, fold("any", op::bit_or, type))
SDFGXX_REDUCTION(all_of, (ordered_type<T>(), scalar::boolean), type, fold("all_of", op::bit_and, type))
#undef SDFGXX_REDUCTION

template <int... Axis, detail::element_type T, int Rank, detail::operand Identity, class Op, bool Keeps = false>
  requires detail::operator_on<Op, detail::cpp_type<detail::pile_type<Identity, T, Op>>>
constexpr auto reduce(const array<T, Rank>& a, const Identity& identity, const Op& combine,
                      detail::reduced_axes<Keeps> = {}, detail::place where = detail::place::here()) {
  using namespace detail;
  constexpr scalar type = pile_type<Identity, T, Op>;
  constexpr unsigned axes = axis_bits<Rank, Axis...>();
  const window& terms = window_of(a, where);
  const id start = converted<type, true>(identity).in(*terms.owner);
  const id formula = trace_operator<cpp_type<type>>(*terms.owner, combine);
  const axis_reduction over(terms, axes);
  return reduced<type, Rank, axes, Keeps>(over, over.fold("reduce", start, formula));
}

}  // namespace sdfgxx
