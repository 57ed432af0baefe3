// Operators that scale each row by its own statistics.
#pragma once

#include "sdfgxx/frontend/array_operators.hpp"
#include "sdfgxx/frontend/reductions.hpp"

namespace sdfgxx {
namespace detail {

inline constexpr double minus_infinity = -__builtin_inf();

template <element_type T>
using floating_for = cpp_type<floating(type_of<T>)>;

template <element_type T, int Rank>
constexpr array<T, Rank> computed_once(const char* name, const array<T, Rank>& expression) {
  return inside::make<array<T, Rank>>(stored(inside::target(expression), name));
}

// The largest cell of each row, for a result that would be the same with any other shift.
template <int Axis, element_type T, int Rank>
constexpr array<T, Rank> shift_of_rows(const array<T, Rank>& x, place where) {
  const axis_reduction over(window_of(x, where), axis_bits<Rank, Axis>(), tie_rule::none);
  return inside::make<array<T, Rank>>(over.with_all_axes(over.fold("amax", op::max, ordered_type<T>())));
}

// A weight or a bias may stretch, but must not stretch the rows.
template <whole_or_operand X>
constexpr void check_fits_rows(const window& rows, const X& x) {
  if constexpr (whole<X>) {
    sdfg& g = rows.owner->g;
    const window own = *window_in(in_graph(*rows.owner, x));
    const list<id> shape = g.items(rows.extents());
    check_stretches_to(rows, shape, own, g.items(own.extents()));
  }
}

}  // namespace detail

// A row of only -inf gives zeros.
template <int Axis, detail::element_type T, int Rank>
constexpr auto softmax(const array<T, Rank>& x, detail::place where = detail::place::here()) {
  const auto logits = cast<detail::floating_for<T>>(x);
  const auto peak = detail::shift_of_rows<Axis>(logits, where);
  const auto shift = cellwise([](const auto& m) { return select(m == detail::minus_infinity, 0, m); }, peak);
  const auto weights = detail::computed_once("softmax", exp(logits - shift));
  const auto total = sum<Axis>(weights, keepdims, where);
  return weights * cellwise([](const auto& l) { return select(l == 0, 0, 1 / l); }, total);
}

template <int Axis, detail::element_type T, int Rank>
constexpr auto log_softmax(const array<T, Rank>& x, detail::place where = detail::place::here()) {
  const auto logits = cast<detail::floating_for<T>>(x);
  const auto shifted = logits - detail::shift_of_rows<Axis>(logits, where);
  const auto total = sum<Axis>(exp(shifted), keepdims, where);
  return shifted - log(total);
}

// Over the last axis.
template <detail::element_type T, int Rank, detail::whole_or_operand Weight = int, detail::whole_or_operand Bias = int,
          detail::real_operand Epsilon = double>
constexpr auto layer_norm(const array<T, Rank>& x, const Weight& weight = 1, const Bias& bias = 0,
                          const Epsilon& eps = 1e-5, detail::place where = detail::place::here()) {
  static_assert(!detail::complex_number<T>, "sdfgxx: sx::layer_norm takes real numbers; normalise the parts");
  static_assert(detail::highest_rank<Weight, Bias>() <= Rank,
                "sdfgxx: sx::layer_norm's weight or bias has more axes than its input; index it");
  detail::check_fits_rows(window_of(x, where), weight);
  detail::check_fits_rows(window_of(x, where), bias);
  const auto centred = x - mean<-1>(x, keepdims, where);
  const auto variance = mean<-1>(centred * centred, keepdims, where);
  return centred * rsqrt(variance + cast<detail::floating_for<T>>(eps)) * weight + bias;
}

}  // namespace sdfgxx
