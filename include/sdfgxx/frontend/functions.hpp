// The functions on values, and the operators that accumulations take.
#pragma once

#include "sdfgxx/frontend/arithmetic.hpp"

namespace sdfgxx {
namespace detail {

// As in <cmath>, a function of an integer works in double.
constexpr scalar floating(scalar type) { return is_integer(type) ? scalar::f64 : promoted(type); }

template <op Kind, bool TakesComplex = true>
struct elementary_function {
  template <operand X>
    requires TakesComplex || real_operand<X>
  constexpr auto operator()(const X& x) const {
    return unary<Kind, floating(type_in<X>)>(x);
  }
};

template <op Kind>
struct rounding_function {
  template <real_operand X>
  constexpr value_of<promoted(type_in<X>)> operator()(const X& x) const {
    if constexpr (integer_operand<X>) {
      return x;
    } else {
      return unary<Kind, promoted(type_in<X>)>(x);
    }
  }
};

template <op Kind>
struct real_function_of_two {
  template <real_operand A, real_operand B>
  constexpr auto operator()(const A& a, const B& b) const {
    constexpr bool keeps_integers = Kind == op::min || Kind == op::max || Kind == op::mod;
    return binary<Kind, keeps_integers ? common_type<A, B> : floating(common_type<A, B>)>(a, b);
  }
};

template <op Kind>
struct arithmetic_operator {
  template <operand A, operand B>
  constexpr auto operator()(const A& a, const B& b) const {
    if constexpr (Kind == op::bit_or || Kind == op::bit_and) {
      return logical<Kind>(a, b);
    } else {
      return arithmetic<Kind>(a, b);
    }
  }
};

// `cellwise` is found once the arrays are known.
template <std::default_initializable F>
struct on_arrays_too : F {
  using F::operator();

  template <class... X>
    requires array_operands<X...>
  constexpr auto operator()(const X&... x) const {
    return cellwise(F{}, x...);
  }
};

}  // namespace detail

inline constexpr detail::on_arrays_too<detail::arithmetic_operator<detail::op::add>> plus;
inline constexpr detail::on_arrays_too<detail::arithmetic_operator<detail::op::multiply>> times;
inline constexpr detail::on_arrays_too<detail::arithmetic_operator<detail::op::bit_or>> logical_or;
inline constexpr detail::on_arrays_too<detail::arithmetic_operator<detail::op::bit_and>> logical_and;
inline constexpr detail::on_arrays_too<detail::real_function_of_two<detail::op::min>> min;
inline constexpr detail::on_arrays_too<detail::real_function_of_two<detail::op::max>> max;
inline constexpr detail::on_arrays_too<detail::real_function_of_two<detail::op::mod>> mod;
inline constexpr detail::on_arrays_too<detail::real_function_of_two<detail::op::copysign>> copysign;
inline constexpr detail::on_arrays_too<detail::real_function_of_two<detail::op::atan2>> atan2;
inline constexpr detail::on_arrays_too<detail::rounding_function<detail::op::floor>> floor;
inline constexpr detail::on_arrays_too<detail::rounding_function<detail::op::ceil>> ceil;
inline constexpr detail::on_arrays_too<detail::rounding_function<detail::op::round>> round;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::sqrt>> sqrt;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::exp>> exp;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::log>> log;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::sin>> sin;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::cos>> cos;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::tan>> tan;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::tanh>> tanh;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::expm1, false>> expm1;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::log1p, false>> log1p;
inline constexpr detail::on_arrays_too<detail::elementary_function<detail::op::erf, false>> erf;

template <detail::element_type T, detail::operand X>
constexpr value<T> cast(const X& x) {
  return x;
}

template <detail::real_operand C, detail::operand A, detail::operand B>
constexpr auto select(const C& condition, const A& a, const B& b) {
  using detail::converted, detail::type_in;
  constexpr detail::scalar type = type_in<A> == type_in<B> ? type_in<A> : detail::common_type<A, B>;
  const detail::handle& holds = converted<detail::scalar::boolean>(condition);
  const detail::handle& chosen = converted<type, true>(a);
  return detail::typed<type>(apply(detail::op::select, type, holds, chosen, converted<type, true>(b)));
}

template <detail::real_operand X, detail::real_operand Low, detail::real_operand High>
constexpr auto clamp(const X& x, const Low& low, const High& high) {
  return min(max(x, low), high);
}

template <detail::operand X>
constexpr auto abs(const X& x) {
  constexpr detail::scalar type = promoted(detail::type_in<X>);
  if constexpr (is_integer(type)) {
    const detail::value_of<type> integer = x;
    return is_signed_integer(type) ? max(integer, -integer) : integer;
  } else {
    return detail::unary<detail::op::abs, type, part_of(type)>(x);
  }
}

template <detail::operand X>
constexpr auto rsqrt(const X& x) {
  return 1 / sqrt(x);
}

template <detail::operand A, detail::operand B>
constexpr auto pow(const A& base, const B& exponent) {
  return detail::binary<detail::op::pow, detail::floating(detail::common_type<A, B>)>(base, exponent);
}

template <detail::operand X>
constexpr value<bool> isnan(const X& x) {
  const detail::value_of<detail::type_in<X>> number = x;
  return number != number;  // NOLINT(misc-redundant-expression): true for NaN alone
}

template <detail::real_operand A, detail::real_operand B>
constexpr auto floor_div(const A& a, const B& b) {
  if constexpr (is_integer(detail::common_type<A, B>)) {
    return detail::binary<detail::op::floor_div, detail::common_type<A, B>>(a, b);
  } else {
    // A quotient that was rounded up to a whole number shows in the remainder: 1 / 0.1 leaves nearly 0.1.
    using number = detail::value_of<detail::common_type<A, B>>;
    const number quotient = detail::arithmetic<detail::op::divide>(a, b), whole = floor(quotient);
    const number rest = abs(mod(a, b));
    const auto corrected = select(quotient == whole && 2 * rest >= abs(number(b)), whole - 1, whole);
    return select(isnan(rest) && number(b) != 0, rest, corrected);
  }
}

template <detail::real_operand A, detail::real_operand B>
constexpr auto complex(const A& re, const B& im) {
  constexpr detail::scalar type = detail::complex_of(detail::common_type<A, B>);
  return detail::binary<detail::op::complex, part_of(type), type>(re, im);
}

template <detail::operand X>
constexpr auto real(const X& z) {
  if constexpr (detail::real_operand<X>) {
    return detail::value_of<detail::type_in<X>>(z);
  } else {
    return detail::unary<detail::op::real, detail::type_in<X>, part_of(detail::type_in<X>)>(z);
  }
}

template <detail::operand X>
constexpr auto imag(const X& z) {
  if constexpr (detail::real_operand<X>) {
    return detail::value_of<detail::type_in<X>>(0);
  } else {
    return detail::unary<detail::op::imag, detail::type_in<X>, part_of(detail::type_in<X>)>(z);
  }
}

template <detail::operand X>
constexpr detail::value_of<detail::type_in<X>> conj(const X& z) {
  if constexpr (detail::real_operand<X>) {
    return z;
  } else {
    return sdfgxx::complex(sdfgxx::real(z), -sdfgxx::imag(z));
  }
}

}  // namespace sdfgxx
