// The operations on single numbers. Those on integers are total, since a pass may have moved them past a guard.
#pragma once

#include <cmath>
#include <complex>
#include <type_traits>

#include "sdfgxx/support/keep_rounding.hpp"
#include "sdfgxx/targets/kernel/complex.hpp"
#include "sdfgxx/targets/kernel/frame.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <op Op, std::integral T>
SDFGXX_PORTABLE T integer_division(T a, T b, int64_t immediate) {
  constexpr bool wants_quotient = Op == op::divide || Op == op::floor_div;
  if (!wants_quotient && immediate == wraps_index && b > 0 && uint64_t(a) / 2 < uint64_t(b) && a > 0)
    return static_cast<T>(a < b ? a : a - b);
  if (b == 0) return 0;
  bool rounds_down = false;
  if constexpr (std::is_signed_v<T>) {
    if (b == -1) return wants_quotient ? static_cast<T>(0 - static_cast<uint64_t>(a)) : T{0};
    if constexpr (Op == op::floor_div || Op == op::mod) rounds_down = b > 0 ? a % b < 0 : a % b > 0;
  }
  return static_cast<T>(wants_quotient ? a / b - (rounds_down ? 1 : 0) : a % b + (rounds_down ? b : 0));
}

// clang-format off
// What integers and vectors of them do alike. U is unsigned, so it wraps around.
template <op Op, std::copyable U>
SDFGXX_PORTABLE U wrapping_operation(U a, U b, U c, U immediate) {
  if constexpr (Op == op::term) return immediate * a + b;
  else if constexpr (Op == op::offset) return a + immediate;
  else if constexpr (Op == op::address) return a * b + c;
  else if constexpr (Op == op::negate) return U{} - a;
  else if constexpr (Op == op::add) return a + b;
  else if constexpr (Op == op::subtract) return a - b;
  else if constexpr (Op == op::multiply) return a * b;
  else if constexpr (Op == op::bit_and) return a & b;
  else if constexpr (Op == op::bit_or) return a | b;
  else return a ^ b;
}

template <op Op, std::integral T>
SDFGXX_PORTABLE T integer_operation(T a, T b, T c, int64_t immediate) {
  using U = std::conditional_t<sizeof(T) == 8, uint64_t, std::uint32_t>;
  [[maybe_unused]] constexpr U max_shift = 8 * sizeof(U) - 1;
  if constexpr (op::divide <= Op && Op <= op::mod) return integer_division<Op>(a, b, immediate);
  else if constexpr (Op == op::min) return a < b ? a : b;
  else if constexpr (Op == op::max) return a < b ? b : a;
  else if constexpr (Op == op::shift_left) return static_cast<T>(U(a) << (U(b) & max_shift));
  else if constexpr (Op == op::shift_right) return static_cast<T>(a >> (U(b) & max_shift));
  else return static_cast<T>(wrapping_operation<Op>(U(a), U(b), U(c), U(immediate)));
}

// What real numbers, complex ones and vectors of reals do alike.
template <op Op, std::copyable T>
SDFGXX_PORTABLE T field_operation(T a, T b) {
  if constexpr (Op == op::negate) return -a;
  else if constexpr (Op == op::add) return a + b;
  else if constexpr (Op == op::subtract) return a - b;
  else if constexpr (Op == op::multiply) return a * b;
  else return a / b;
}

template <op Op, std::copyable T>
SDFGXX_PORTABLE auto comparison(T a, T b) {
  if constexpr (Op == op::less) return a < b;
  else if constexpr (Op == op::less_equal) return a <= b;
  else return a == b;
}
// clang-format on

// A NaN wins, and -0 is less than +0.
template <bool Largest, std::floating_point T>
SDFGXX_PORTABLE T real_extreme(T a, T b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (std::same_as<T, float>) {
    if constexpr (Largest) asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    if constexpr (!Largest) asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
  }
#endif
  if (a != b) return a < b ? (Largest ? b : a) : b < a ? (Largest ? a : b) : a + b;
  return std::signbit(a) == Largest ? b : a;
}

template <std::floating_point T>
SDFGXX_PORTABLE T real_mod(T a, T b) {
  const T rest = std::fmod(a, b);
  if (rest == 0) return std::copysign(rest, b);
  return (rest < 0) == (b < 0) ? rest : rest + b;
}

// clang-format off
template <op Op, element_type T>
SDFGXX_PORTABLE auto floating_operation(T a, T b) {
  if constexpr (Op <= op::divide) return field_operation<Op>(a, b);
  else if constexpr (Op == op::mod) return real_mod(a, b);
  else if constexpr (Op == op::min || Op == op::max) return real_extreme<Op == op::max>(a, b);
  else if constexpr (Op == op::abs) return std::abs(a);
  else if constexpr (Op == op::copysign) return std::copysign(a, b);
  else if constexpr (Op == op::floor) return std::floor(a);
  else if constexpr (Op == op::ceil) return std::ceil(a);
  else if constexpr (Op == op::round) return std::nearbyint(a);
  else if constexpr (Op == op::sqrt) return std::sqrt(a);
  else if constexpr (Op == op::exp) return std::exp(a);
  else if constexpr (Op == op::log) return std::log(a);
  else if constexpr (Op == op::sin) return std::sin(a);
  else if constexpr (Op == op::cos) return std::cos(a);
  else if constexpr (Op == op::tanh) return std::tanh(a);
  else if constexpr (Op == op::erf) return std::erf(a);
  else if constexpr (Op == op::expm1) return std::expm1(a);
  else if constexpr (Op == op::log1p) return std::log1p(a);
  else if constexpr (Op == op::tan) return std::tan(a);
  else if constexpr (Op == op::pow) return std::pow(a, b);
  else if constexpr (Op == op::atan2) return std::atan2(a, b);
  else if constexpr (Op == op::complex) return std::complex<T>(a, b);
  else if constexpr (Op == op::real) return a.real();
  else return a.imag();
}

// An operand that the operation does not have comes as `false`.
template <op Op, scalar Type, element_type A, element_type B, element_type C>
SDFGXX_PORTABLE held_as<Type> scalar_operation(A a, [[maybe_unused]] B b, [[maybe_unused]] C c,
                                               [[maybe_unused]] int64_t immediate) {
  if constexpr (Op == op::cast && Type == scalar::f32 && std::same_as<A, double>) return keep_rounding(float(a));
  else if constexpr (Op == op::cast) return static_cast<held_as<Type>>(static_cast<cpp_type<Type>>(a));
  else if constexpr (Op == op::select) return a ? b : c;
  else if constexpr (Op == op::logical_not) return !a;
  else if constexpr (op::less <= Op && Op <= op::equal) return comparison<Op>(a, b);
  else if constexpr (std::integral<A>) return integer_operation<Op>(a, static_cast<A>(b), static_cast<A>(c), immediate);
  else if constexpr (Op == op::subtract && std::floating_point<A>)
    return immediate == rounds_first ? subtract_from_rounded(a, static_cast<A>(b)) : a - static_cast<A>(b);
#ifdef SDFGXX_DEVICE_PASS
  else if constexpr (complex_number<A>) return by_parts::operation<Op>(a, static_cast<A>(b));
#endif
  else return floating_operation<Op>(a, static_cast<A>(b));
}
// clang-format on

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
