// The operators and functions on values, for arrays. The function objects take arrays themselves.
#pragma once

#include "sdfgxx/frontend/cellwise.hpp"
#include "sdfgxx/frontend/tasklet.hpp"

namespace sdfgxx {

#define SDFGXX_ON_ARRAYS(name)                                                               \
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

template <detail::element_type T, detail::whole X>
constexpr auto cast(const X& a) {
  return detail::cellwise([](const auto& x) { return cast<T>(x); }, a);
}

template <std::destructible F, class... X>
  requires detail::array_operands<X...>
constexpr auto tasklet(const F& f, const X&... arrays) {
  return elementwise([&f](const auto&... x) { return tasklet(f, x...); }, arrays...);
}

}  // namespace sdfgxx
