// Applies a function on values to every cell of some arrays.
#pragma once

#include "sdfgxx/frontend/views.hpp"

namespace sdfgxx {
namespace detail {

template <whole_or_operand X>
inline constexpr int rank_in = 0;
template <whole X>
inline constexpr int rank_in<X> = X::rank();

template <whole_or_operand... X>
constexpr int highest_rank() {
  int highest = 0;
  ((highest = rank_in<X> > highest ? rank_in<X> : highest), ...);
  return highest;
}

template <element_type T, int Rank>
constexpr const window* window_in(const array<T, Rank>& a) {
  return &inside::target(a);
}

template <class X>
  requires operand<X> || loose<X>
constexpr const window* window_in(const X&) {
  return nullptr;
}

template <element_type T, int Rank>
constexpr value<T> one_cell(const broadcast& all, const array<T, Rank>& a) {
  return inside::make<value<T>>(all.cell_of(inside::target(a)));
}

template <operand X>
constexpr const X& one_cell(const broadcast&, const X& x) {
  return x;
}

// An expression of plain numbers alone, such as sx::iota(4), has met no graph yet. It is made when it does.
// As a parameter, `Made` brings the operators into reach.
template <std::invocable<tracer&> Make, whole Made = std::invoke_result_t<const Make&, tracer&>>
struct loose_array {
  using made = Made;
  using traced_cell = typename made::traced_cell;
  static constexpr int rank() { return made::rank(); }

  constexpr explicit loose_array(const Make& make) : in(make) {}

  Make in;
};

template <scalar Type, int Rank>
constexpr array<cpp_type<Type>, Rank> typed_array(const window& w) {
  return inside::make<array<cpp_type<Type>, Rank>>(w);
}

// As in NumPy, a result with no axes left is a number.
template <scalar Type, int Rank>
constexpr auto array_or_value(const window& w) {
  if constexpr (Rank == 0) {
    return typed<Type>({*w.owner, value_at(w, 0)});
  } else {
    return typed_array<Type, Rank>(w);
  }
}

// `f` is one of the library's own functions: it is given formulas, which no statement may hold.
template <std::destructible F, whole_or_operand... X>
  requires(!loose<X> && ...)
constexpr auto cellwise(const F& f, const X&... x) {
  constexpr int rank = highest_rank<X...>();
  const window* const windows[] = {window_in(x)...};
  const broadcast all(windows, sizeof...(X), rank);
  auto formula = f(one_cell(all, x)...);
  return typed_array<type_in<decltype(formula)>, rank>(all.expression(inside::current(formula)));
}

template <whole_or_operand... X>
constexpr tracer& owner_among(const X&... x) {
  static_assert(((whole<X> && !loose<X>) || ...),
                "sdfgxx: sx::iota of a plain number has no graph to compute in; give it an extent, or assign it first");
  const window* found = nullptr;
  ((found = window_in(x) != nullptr ? window_in(x) : found), ...);
  return *found->owner;
}

template <whole_or_operand X>
constexpr decltype(auto) in_graph(tracer& t, const X& x) {
  if constexpr (loose<X>) {
    return x.in(t);
  } else {
    return x;
  }
}

template <std::default_initializable F, whole_or_operand... X>
  requires(loose<X> || ...)
constexpr auto cellwise(const F& f, const X&... x) {
  if constexpr (((whole<X> && !loose<X>) || ...)) {
    tracer& t = owner_among(x...);
    return cellwise(f, in_graph(t, x)...);
  } else {
    // A variable is read now. `f` is made anew, since nvcc cannot capture an empty closure.
    return loose_array([... held = std::conditional_t<traced<X>, value_of<type_in<X>>, X>(x)](tracer& t) {
      return cellwise(F{}, in_graph(t, held)...);
    });
  }
}

}  // namespace detail

// `f` runs in a map, so it may read arrays and use control flow.
template <std::destructible F, class... X>
  requires detail::array_operands<X...>
constexpr auto elementwise(F&& f, const X&... x) {
  using namespace detail;
  constexpr int rank = highest_rank<X...>();
  constexpr scalar type = type_in<std::remove_cvref_t<std::invoke_result_t<F&, value_of<type_in<X>>...>>>;
  tracer& t = owner_among(x...);
  const auto on_arrays = [&](const auto&... bound) {
    const window* const windows[] = {window_in(bound)...};
    broadcast arrays(windows, sizeof...(X), rank);
    new_array result(t, "elementwise", type, arrays.extents());
    arrays.evaluate(result.indices());
    const id computed = converted<type>(f(value_of<type_in<X>>(one_cell(arrays, bound))...)).in(t);
    return result.finish(computed, arrays.operands());
  };
  return typed_array<type, rank>(on_arrays(in_graph(t, x)...));
}

}  // namespace sdfgxx
