// The operators and functions on values, applied to every cell of arrays.
#pragma once

#include "sdfgxx/frontend/views.hpp"

namespace sdfgxx {
namespace detail {

template <whole_or_operand... X>
constexpr int highest_rank() {
  int highest = 0;
  (
      [&] {
        if constexpr (whole<X>) highest = X::rank() > highest ? X::rank() : highest;
      }(),
      ...);
  return highest;
}

template <element_type T, int Rank>
constexpr const window* window_in(const array<T, Rank>& a) {
  return &inside::target(a);
}

template <operand X>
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
constexpr auto cellwise(const F& f, const X&... x) {
  constexpr int rank = highest_rank<X...>();
  const window* const windows[] = {window_in(x)...};
  const broadcast all(windows, sizeof...(X), rank);
  auto formula = f(one_cell(all, x)...);
  return typed_array<type_in<decltype(formula)>, rank>(all.expression(inside::current(formula)));
}

}  // namespace detail

#define SDFGXX_ON_ARRAYS(name, ...)                                                          \
  template <class... X>                                                                      \
    requires detail::array_operands<X...>                                                    \
  constexpr auto name(const X&... arrays) {                                                  \
    return detail::cellwise([](const auto&... x) { return sdfgxx::name(x...); }, arrays...); \
  }
SDFGXX_ON_ARRAYS(select)
SDFGXX_ON_ARRAYS(clamp)
SDFGXX_ON_ARRAYS(abs)
SDFGXX_ON_ARRAYS(rsqrt)
SDFGXX_ON_ARRAYS(pow)
SDFGXX_ON_ARRAYS(isnan)
SDFGXX_ON_ARRAYS(floor_div)
SDFGXX_ON_ARRAYS(complex)
SDFGXX_ON_ARRAYS(real)
SDFGXX_ON_ARRAYS(imag)
SDFGXX_ON_ARRAYS(conj)
#undef SDFGXX_ON_ARRAYS

#define SDFGXX_ON_ARRAYS(symbol)                                        \
  template <detail::whole X>                                            \
  constexpr auto operator symbol(const X& a) {                          \
    return detail::cellwise([](const auto& x) { return symbol x; }, a); \
  }
SDFGXX_ON_ARRAYS(+)
SDFGXX_ON_ARRAYS(-)
SDFGXX_ON_ARRAYS(!)
SDFGXX_ON_ARRAYS(~)
#undef SDFGXX_ON_ARRAYS

#define SDFGXX_ON_ARRAYS(symbol)                                                            \
  template <class A, class B>                                                               \
    requires detail::array_operands<A, B>                                                   \
  constexpr auto operator symbol(const A& a, const B& b) {                                  \
    return detail::cellwise([](const auto& x, const auto& y) { return x symbol y; }, a, b); \
  }
SDFGXX_ON_ARRAYS(+)
SDFGXX_ON_ARRAYS(-)
SDFGXX_ON_ARRAYS(*)
SDFGXX_ON_ARRAYS(/)
SDFGXX_ON_ARRAYS(%)
SDFGXX_ON_ARRAYS(&)
SDFGXX_ON_ARRAYS(|)
SDFGXX_ON_ARRAYS(^)
SDFGXX_ON_ARRAYS(<<)
SDFGXX_ON_ARRAYS(>>)
SDFGXX_ON_ARRAYS(<)
SDFGXX_ON_ARRAYS(>)
SDFGXX_ON_ARRAYS(<=)
SDFGXX_ON_ARRAYS(>=)
SDFGXX_ON_ARRAYS(==)
SDFGXX_ON_ARRAYS(!=)
SDFGXX_ON_ARRAYS(&&)
SDFGXX_ON_ARRAYS(||)
#undef SDFGXX_ON_ARRAYS

template <detail::element_type T, detail::element_type From, int Rank>
constexpr array<T, Rank> cast(const array<From, Rank>& a) {
  static_assert(detail::complex_number<T> || !detail::complex_number<From>,
                "sdfgxx: a complex number does not convert to a real one; use sx::real, sx::imag or sx::abs");
  return detail::inside::make<array<T, Rank>>(cast_cells(detail::inside::target(a), detail::type_of<T>));
}

// `f` runs in a map, so it may read arrays and use control flow.
template <std::destructible F, class... X>
  requires detail::array_operands<X...>
constexpr auto elementwise(F&& f, const X&... x) {
  using namespace detail;
  constexpr int rank = highest_rank<X...>();
  constexpr scalar type = type_in<std::remove_cvref_t<std::invoke_result_t<F&, value_of<type_in<X>>...>>>;
  const window* const windows[] = {window_in(x)...};
  broadcast arrays(windows, sizeof...(X), rank);
  new_array result(arrays.owner(), "elementwise", type, arrays.extents());
  arrays.evaluate(result.indices());
  const id computed = converted<type>(f(value_of<type_in<X>>(one_cell(arrays, x))...)).in(arrays.owner());
  return typed_array<type, rank>(result.finish(computed, arrays.operands()));
}

}  // namespace sdfgxx
