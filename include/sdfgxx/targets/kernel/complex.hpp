// Complex arithmetic for GPUs. They lack the C library that std::complex calls, and nvcc drops even its additions
// without a word. Infinities, NaN and signed zeros behave as in annex G of the C standard.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>

#include "sdfgxx/ir/node.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::by_parts {

template <std::floating_point T>
struct parts {
  T x, y;

  SDFGXX_PORTABLE bool is_lost() const { return std::isnan(x) && std::isnan(y); }
  SDFGXX_PORTABLE bool is_infinite() const { return std::isinf(x) || std::isinf(y); }
  SDFGXX_PORTABLE bool is_finite() const { return std::isfinite(x) && std::isfinite(y); }
  SDFGXX_PORTABLE T largest() const { return std::fmax(std::fabs(x), std::fabs(y)); }
  SDFGXX_PORTABLE parts times(T factor) const { return {x * factor, y * factor}; }
  SDFGXX_PORTABLE parts times_two_to(int power) const { return {std::scalbn(x, power), std::scalbn(y, power)}; }
  SDFGXX_PORTABLE parts conjugate() const { return {x, -y}; }

  // Where an infinity points, or else the number with zeros for its NaN.
  SDFGXX_PORTABLE parts direction() const {
    if (is_infinite()) return {std::copysign(T(std::isinf(x) != 0), x), std::copysign(T(std::isinf(y) != 0), y)};
    return {std::isnan(x) ? std::copysign(T{0}, x) : x, std::isnan(y) ? std::copysign(T{0}, y) : y};
  }

  // Of the larger part. It is 0 where scaling cannot help.
  SDFGXX_PORTABLE int exponent() const {
    return std::isfinite(largest()) && largest() != 0 ? std::ilogb(largest()) : 0;
  }
};

template <std::floating_point T>
SDFGXX_PORTABLE T infinity() {
  return static_cast<T>(__builtin_inff());
}

template <std::floating_point T>
SDFGXX_PORTABLE parts<T> plain_product(parts<T> a, parts<T> b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

template <std::floating_point T>
SDFGXX_PORTABLE parts<T> multiply(parts<T> a, parts<T> b) {
  const parts<T> product = plain_product(a, b);
  if (!product.is_lost()) return product;
  const bool overflows = a.times(b.x).is_infinite() || a.times(b.y).is_infinite();
  if (!a.is_infinite() && !b.is_infinite() && !overflows) return product;
  return plain_product(a.direction(), b.direction()).times(infinity<T>());
}

template <std::floating_point T>
SDFGXX_PORTABLE parts<T> divide(parts<T> a, parts<T> b) {
  const int above = a.exponent(), below = b.exponent();
  const parts<T> divisor = b.times_two_to(-below), product = plain_product(a.times_two_to(-above), divisor.conjugate());
  const T norm = divisor.x * divisor.x + divisor.y * divisor.y;
  const parts<T> quotient = parts<T>{product.x / norm, product.y / norm}.times_two_to(above - below);
  if (!quotient.is_lost()) return quotient;
  if (norm == 0) return a.times(std::copysign(infinity<T>(), b.x));
  if (a.is_infinite() && b.is_finite()) return plain_product(a.direction(), b.conjugate()).times(infinity<T>());
  if (b.is_infinite() && a.is_finite())
    return plain_product(a.times_two_to(-above), b.direction().conjugate()).times(0);
  return quotient;
}

template <std::floating_point T>
SDFGXX_PORTABLE parts<T> sqrt(parts<T> z) {
  if (std::isinf(z.y)) return {infinity<T>(), z.y};
  if (z.x == 0 && z.y == 0) return {0, z.y};
  const int half_exponent = z.exponent() / 2;
  const parts<T> moderate = z.times_two_to(-2 * half_exponent);
  const T length = std::hypot(moderate.x, moderate.y);
  const T major = std::scalbn(std::sqrt((std::fabs(moderate.x) + length) / 2), half_exponent);
  const T minor = z.y / (2 * major);
  if (z.x < 0) return {std::fabs(minor), std::copysign(major, z.y)};
  return {major, minor};
}

template <std::floating_point T>
SDFGXX_PORTABLE parts<T> log(parts<T> z) {
  const T angle = std::atan2(z.y, z.x), larger = z.largest(), smaller = std::fmin(std::fabs(z.x), std::fabs(z.y));
  if (z.is_finite() && T(0.5) <= larger && larger < 2)
    return {std::log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2, angle};
  const int exponent = z.exponent() / 32 * 32;
  const parts<T> moderate = z.times_two_to(-exponent);
  return {std::log(std::hypot(moderate.x, moderate.y)) + T(exponent) * T(0.693147180559945309417), angle};
}

// Beyond this, cosh and sinh are half of exp, and tanh is 1.
inline constexpr int large_argument = 22;

// In steps, since the product may be finite where the power is not.
template <std::floating_point T>
SDFGXX_PORTABLE parts<T> times_exp(parts<T> z, T x, T factor = 1) {
  const T power = std::exp(x);
  if (!std::isinf(power)) return z.times(factor * power);
  const T quarter = std::exp(x / 4);
  return z.times(factor * std::exp(x / 2)).times(quarter).times(quarter);
}

template <std::floating_point T>
SDFGXX_PORTABLE parts<T> exp(parts<T> z) {
  if (z.y == 0) return {std::exp(z.x), z.y};
  if (std::isinf(z.x) && !std::isfinite(z.y)) return z.x < 0 ? parts<T>{0, 0} : parts<T>{z.x, z.y - z.y};
  return times_exp(parts<T>{std::cos(z.y), std::sin(z.y)}, z.x);
}

// The hyperbolic sine if Odd, and otherwise the cosine.
template <bool Odd, std::floating_point T>
SDFGXX_PORTABLE parts<T> hyperbolic(parts<T> z) {
  const T sign = std::copysign(T{1}, z.x), undefined = z.y - z.y;
  if (z.y == 0) return Odd ? parts<T>{std::sinh(z.x), z.y} : parts<T>{std::cosh(z.x), sign * z.y};
  if (!std::isfinite(z.y) && z.x == 0) return Odd ? parts<T>{z.x, undefined} : parts<T>{undefined, 0};
  if (!std::isfinite(z.y) && std::isinf(z.x)) return {infinity<T>(), undefined};
  const T cosine = std::cos(z.y), sine = std::sin(z.y);
  if (std::fabs(z.x) > large_argument)
    return times_exp(Odd ? parts<T>{sign * cosine, sine} : parts<T>{cosine, sign * sine}, std::fabs(z.x), T(0.5));
  const T even = std::cosh(z.x), odd = std::sinh(z.x);
  return Odd ? parts<T>{odd * cosine, even * sine} : parts<T>{even * cosine, odd * sine};
}

template <std::floating_point T>
SDFGXX_PORTABLE parts<T> tanh(parts<T> z) {
  if (z.y == 0) return {std::tanh(z.x), z.y};
  const T cosine = std::cos(z.y), sine = std::sin(z.y), sign = std::copysign(T{1}, z.x);
  if (!std::isfinite(z.y)) return std::isinf(z.x) ? parts<T>{sign, 0} : parts<T>{z.x == 0 ? z.x : sine, sine};
  if (std::fabs(z.x) > large_argument) return {sign, 4 * sine * cosine * std::exp(-2 * std::fabs(z.x))};
  const T odd = std::sinh(z.x), norm = odd * odd + cosine * cosine;
  return {odd * std::cosh(z.x) / norm, sine * cosine / norm};
}

template <std::floating_point T>
SDFGXX_PORTABLE parts<T> times_i(parts<T> z) {
  return {-z.y, z.x};
}

template <std::floating_point T>
SDFGXX_PORTABLE parts<T> over_i(parts<T> z) {
  return {z.y, -z.x};
}

// clang-format off
template <op Op, std::floating_point T>
SDFGXX_PORTABLE parts<T> result_of(parts<T> a, [[maybe_unused]] parts<T> b) {
  if constexpr (Op == op::negate) return {-a.x, -a.y};
  else if constexpr (Op == op::add) return {a.x + b.x, a.y + b.y};
  else if constexpr (Op == op::subtract) return {a.x - b.x, a.y - b.y};
  else if constexpr (Op == op::multiply) return multiply(a, b);
  else if constexpr (Op == op::divide) return divide(a, b);
  else if constexpr (Op == op::sqrt) return by_parts::sqrt(a);
  else if constexpr (Op == op::exp) return by_parts::exp(a);
  else if constexpr (Op == op::log) return by_parts::log(a);
  else if constexpr (Op == op::sin) return over_i(hyperbolic<true>(times_i(a)));
  else if constexpr (Op == op::cos) return hyperbolic<false>(times_i(a));
  else if constexpr (Op == op::tan) return over_i(by_parts::tanh(times_i(a)));
  else if constexpr (Op == op::tanh) return by_parts::tanh(a);
  else return by_parts::exp(multiply(b, by_parts::log(a)));
}

template <op Op, std::floating_point T>
SDFGXX_PORTABLE auto operation(std::complex<T> a, [[maybe_unused]] std::complex<T> b) {
  if constexpr (Op == op::real) return a.real();
  else if constexpr (Op == op::imag) return a.imag();
  else if constexpr (Op == op::abs) return std::hypot(a.real(), a.imag());
  else {
    const parts<T> result = result_of<Op, T>({a.real(), a.imag()}, {b.real(), b.imag()});
    return std::complex<T>(result.x, result.y);
  }
}
// clang-format on

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::by_parts
