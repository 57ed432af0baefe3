// What each operation means, on numbers whose type is known only at run time. It shares no code with the launchers,
// so that each is a check on the other.
#pragma once

#include <cmath>
#include <complex>

#include "sdfgxx/ir/fold.hpp"
#include "sdfgxx/runtime/cells.hpp"

namespace sdfgxx::detail {

inline number cast_number(scalar to, scalar from, const number& x) {
  if (is_integer(from)) return {0, integer_to_real(to, from, x.integer), 0};
  if (!is_integer(to)) return {0, rounded_to(to, x.real), 0};
  if (to == scalar::boolean) return {x.real != 0 ? 1 : 0, 0, 0};
  if (to == scalar::u64 && 0 <= x.real && x.real < 0x1p64) return to_number(static_cast<uint64_t>(x.real));
  return {std::abs(x.real) < 0x1p63 ? wrap_to(to, static_cast<int64_t>(x.real)) : 0, 0, 0};
}

template <std::floating_point T>
T extreme(T a, T b, bool largest) {
  if (std::isnan(a) || std::isnan(b)) return a + b;
  return (a < b || (a == b && std::signbit(a))) == largest ? b : a;
}

template <std::floating_point T>
T floored_remainder(T a, T b) {
  const T rest = std::fmod(a, b);
  return rest == 0 ? std::copysign(T{0}, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

// clang-format off
template <element_type T>
number field_result(op kind, T a, T b) {
  switch (kind) {
    case op::negate: return to_number(-a);
    case op::add: return to_number(a + b);
    case op::subtract: return to_number(a - b);
    case op::multiply: return to_number(a * b);
    case op::divide: return to_number(a / b);
    case op::equal: return to_number(a == b);
    case op::abs: return to_number(std::abs(a));
    case op::sqrt: return to_number(std::sqrt(a));
    case op::exp: return to_number(std::exp(a));
    case op::log: return to_number(std::log(a));
    case op::sin: return to_number(std::sin(a));
    case op::cos: return to_number(std::cos(a));
    case op::tan: return to_number(std::tan(a));
    case op::tanh: return to_number(std::tanh(a));
    case op::pow: return to_number(std::pow(a, b));
    case op::real: return to_number(std::real(a));
    default: return to_number(std::imag(a));
  }
}

template <std::floating_point T>
number real_result(op kind, T a, T b) {
  switch (kind) {
    case op::mod: return to_number(floored_remainder(a, b));
    case op::min: case op::max: return to_number(extreme(a, b, kind == op::max));
    case op::less: return to_number(a < b);
    case op::less_equal: return to_number(a <= b);
    case op::copysign: return to_number(std::copysign(a, b));
    case op::floor: return to_number(std::floor(a));
    case op::ceil: return to_number(std::ceil(a));
    case op::round: return to_number(std::nearbyint(a));
    case op::erf: return to_number(std::erf(a));
    case op::expm1: return to_number(std::expm1(a));
    case op::log1p: return to_number(std::log1p(a));
    case op::atan2: return to_number(std::atan2(a, b));
    case op::complex: return {0, a, b};
    default: return field_result(kind, a, b);
  }
}
// clang-format on

// `from` is the type of the first operand.
inline number result_of(const node& n, scalar from, const number& a, const number& b, const number& c) {
  if (n.kind == op::select) return a.integer != 0 ? b : c;
  if (is_integer(from) && is_integer(n.type)) return {integer_result(n, from, a.integer, b.integer, c.integer), 0, 0};
  if (n.kind == op::cast) return cast_number(n.type, from, a);
  if (from == scalar::f64) return real_result(n.kind, a.real, b.real);
  if (is_real(from)) return real_result(n.kind, from_number<float>(a), from_number<float>(b));
  if (from == scalar::c64)
    return field_result(n.kind, from_number<std::complex<double>>(a), from_number<std::complex<double>>(b));
  return field_result(n.kind, from_number<std::complex<float>>(a), from_number<std::complex<float>>(b));
}

}  // namespace sdfgxx::detail
