// Activation functions, on values and on arrays.
#pragma once

#include "sdfgxx/frontend/cellwise.hpp"

namespace sdfgxx {
namespace detail {

// [relu]
struct rectifier {
  template <real_operand X>
  constexpr auto operator()(const X& x) const {
    return max(x, 0);
  }
};
// [/relu]

struct gaussian_error_unit {
  template <real_operand X>
  constexpr auto operator()(const X& x) const {
    constexpr double root_of_half = 0.70710678118654752440;
    const value_of<floating(type_in<X>)> real = x;
    const auto halved = 0.5 * real;
    return halved * (1 + erf(real * root_of_half));
  }
};

}  // namespace detail

inline constexpr detail::on_arrays_too<detail::rectifier> relu;
inline constexpr detail::on_arrays_too<detail::gaussian_error_unit> gelu;

}  // namespace sdfgxx
