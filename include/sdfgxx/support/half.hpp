// The two 16-bit floating-point types. They only store: arithmetic on them happens in float.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx {
namespace detail {

// Each to_odd_float gives a float that rounds to 16 bits just as its argument would. Rounding to nearest twice can turn
// a near tie into a tie; truncating and setting the last bit of an inexact result cannot.
template <std::floating_point T>
SDFGXX_HOST_DEVICE constexpr float to_odd_float(T number) {
  if constexpr (std::same_as<T, float>) {
    return number;
  } else {
    if (number > T{__FLT_MAX__}) return __FLT_MAX__;  // Already infinite in 16 bits.
    if (number < -T{__FLT_MAX__}) return -__FLT_MAX__;
    const auto nearest = static_cast<float>(number);
    if (!(T{nearest} < number || T{nearest} > number)) return nearest;
    const bool rounded_outward = (T{nearest} > number) == (number > 0);
    return __builtin_bit_cast(float, (__builtin_bit_cast(std::uint32_t, nearest) - (rounded_outward ? 1U : 0U)) | 1U);
  }
}

template <std::integral T>
SDFGXX_HOST_DEVICE constexpr float to_odd_float(T number) {
  if constexpr (sizeof(T) >= sizeof(double)) {
    constexpr T beyond_double = 0x7FF;
    const bool wide = number / (T{1} << 53) != 0;
    if (wide && (number & beyond_double) != 0) number = (number & ~beyond_double) | (beyond_double + 1);
  }
  return to_odd_float(static_cast<double>(number));
}

// A GPU converts in one instruction, to the same bits but for the payload of a NaN.
#if defined(__CUDA_ARCH__)
template <int ExponentBits>
inline constexpr bool device_narrows = ExponentBits == 5 || __CUDA_ARCH__ >= 800;

template <int ExponentBits>
__device__ __forceinline__ std::uint16_t narrow_on_device(float number) {
  std::uint16_t bits = 0;
  if constexpr (ExponentBits == 5) asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(number));
  if constexpr (ExponentBits == 8) asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(number));
  return bits;
}

__device__ __forceinline__ float widen_half_on_device(std::uint16_t bits) {
  float number = 0;
  asm("cvt.f32.f16 %0, %1;" : "=f"(number) : "h"(bits));
  return number;
}
#elif defined(__HIP_DEVICE_COMPILE__)
template <int ExponentBits>
inline constexpr bool device_narrows = ExponentBits == 5;

template <int ExponentBits>
SDFGXX_PORTABLE std::uint16_t narrow_on_device(float number) {
  asm("" : "+v"(number));  // Otherwise a division is done in 16 bits, by a reciprocal.
  return __builtin_bit_cast(std::uint16_t, static_cast<_Float16>(number));
}

SDFGXX_PORTABLE float widen_half_on_device(std::uint16_t bits) { return __builtin_bit_cast(_Float16, bits); }
#endif

// An IEEE 754 binary format of a sign, ExponentBits of exponent, and as much fraction as fills 16 bits.
template <int ExponentBits>
class narrow_float {
 public:
  static constexpr int fraction_bits = 15 - ExponentBits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr std::uint32_t sign_bit = 0x8000;
  static constexpr std::uint32_t smallest_normal_bits = 1U << fraction_bits;
  static constexpr std::uint32_t infinity_bits = sign_bit - smallest_normal_bits;
  static constexpr std::uint32_t quiet_bit = smallest_normal_bits / 2;

  narrow_float() = default;

  template <class T>
    requires std::integral<T> || std::floating_point<T>
  SDFGXX_HOST_DEVICE constexpr narrow_float(T number) : bits_(encode(to_odd_float(number))) {}

  template <int OtherBits>
  SDFGXX_HOST_DEVICE constexpr explicit narrow_float(narrow_float<OtherBits> other) : bits_(encode(other)) {}

  SDFGXX_HOST_DEVICE constexpr operator float() const {
#ifdef SDFGXX_DEVICE_PASS
    if (ExponentBits == 5 && !__builtin_is_constant_evaluated()) return widen_half_on_device(bits_);
#endif
    const std::uint32_t sign = (bits_ & sign_bit) << 16, magnitude = bits_ & (sign_bit - 1);
    return __builtin_bit_cast(float, sign | widen(magnitude));
  }

  SDFGXX_HOST_DEVICE constexpr std::uint16_t bits() const { return bits_; }
  SDFGXX_HOST_DEVICE static constexpr narrow_float from_bits(std::uint32_t bits) {
    narrow_float number{};
    number.bits_ = static_cast<std::uint16_t>(bits);
    return number;
  }

  SDFGXX_HOST_DEVICE constexpr narrow_float& operator+=(float other) { return *this = *this + other; }
  SDFGXX_HOST_DEVICE constexpr narrow_float& operator-=(float other) { return *this = *this - other; }
  SDFGXX_HOST_DEVICE constexpr narrow_float& operator*=(float other) { return *this = *this * other; }
  SDFGXX_HOST_DEVICE constexpr narrow_float& operator/=(float other) { return *this = *this / other; }

 private:
  static constexpr std::uint32_t float_infinity_bits = 0x7F800000;
  static constexpr std::uint32_t dropped_bits = 23 - fraction_bits;
  static constexpr std::uint32_t exponent_gap = 127 - bias;

  SDFGXX_HOST_DEVICE static constexpr std::uint32_t shift_to_nearest_even(std::uint32_t bits, std::uint32_t count) {
    return (bits + (1U << (count - 1)) - 1 + ((bits >> count) & 1)) >> count;
  }

  SDFGXX_HOST_DEVICE static constexpr std::uint32_t narrow(std::uint32_t magnitude) {
    if (magnitude > float_infinity_bits) return infinity_bits | quiet_bit;
    const std::uint32_t exponent = magnitude >> 23;
    if (exponent_gap != 0 && exponent <= exponent_gap) {  // Normal in float, subnormal here.
      const std::uint32_t count = dropped_bits + 1 + exponent_gap - exponent;
      return count > 24 ? 0 : shift_to_nearest_even((magnitude & 0x7FFFFF) | 0x800000, count);
    }
    const std::uint32_t rounded = shift_to_nearest_even(magnitude - (exponent_gap << 23), dropped_bits);
    return rounded < infinity_bits ? rounded : infinity_bits;
  }

  SDFGXX_HOST_DEVICE static constexpr std::uint32_t widen(std::uint32_t magnitude) {
    if constexpr (exponent_gap != 0) {
      constexpr float smallest_subnormal = 1.0F / (1 << (bias - 1 + fraction_bits));
      if (magnitude >= infinity_bits) return float_infinity_bits | (magnitude << dropped_bits);
      if (magnitude < smallest_normal_bits)
        return __builtin_bit_cast(std::uint32_t, static_cast<float>(magnitude) * smallest_subnormal);
    }
    return (magnitude << dropped_bits) + (exponent_gap << 23);
  }

  SDFGXX_HOST_DEVICE static constexpr std::uint16_t encode(float number) {
#ifdef SDFGXX_DEVICE_PASS
    if constexpr (device_narrows<ExponentBits>)
      if (!__builtin_is_constant_evaluated()) return narrow_on_device<ExponentBits>(number);
#endif
    const auto bits = __builtin_bit_cast(std::uint32_t, number);
    return static_cast<std::uint16_t>(((bits >> 16) & sign_bit) | narrow(bits & 0x7FFFFFFF));
  }

  std::uint16_t bits_;
};

}  // namespace detail

using half = detail::narrow_float<5>;
using bfloat16 = detail::narrow_float<8>;

}  // namespace sdfgxx

template <int ExponentBits>
class std::numeric_limits<sdfgxx::detail::narrow_float<ExponentBits>> {
  using number = sdfgxx::detail::narrow_float<ExponentBits>;
  static constexpr int decimal_digits(int bits) { return bits * 30103 / 100000; }

 public:
  static constexpr bool is_specialized = true, is_signed = true, is_bounded = true, is_iec559 = ExponentBits == 5;
  static constexpr bool is_integer = false, is_exact = false, is_modulo = false;
  static constexpr bool has_infinity = true, has_quiet_NaN = true, has_signaling_NaN = true;
  static constexpr bool has_denorm_loss = false, traps = false, tinyness_before = false;
  static constexpr auto has_denorm = std::numeric_limits<float>::has_denorm;
  static constexpr auto round_style = std::round_to_nearest;
  static constexpr int radix = 2, digits = number::fraction_bits + 1;
  static constexpr int digits10 = decimal_digits(digits - 1), max_digits10 = decimal_digits(digits) + 2;
  static constexpr int min_exponent = 2 - number::bias, min_exponent10 = decimal_digits(min_exponent - 1);
  static constexpr int max_exponent = 1 + number::bias, max_exponent10 = decimal_digits(max_exponent);

  static constexpr number min() noexcept { return number::from_bits(number::smallest_normal_bits); }
  static constexpr number max() noexcept { return number::from_bits(number::infinity_bits - 1); }
  static constexpr number lowest() noexcept { return -max(); }
  static constexpr number epsilon() noexcept { return 1.0F / (1 << number::fraction_bits); }
  static constexpr number round_error() noexcept { return 0.5F; }
  static constexpr number denorm_min() noexcept { return number::from_bits(1); }
  static constexpr number infinity() noexcept { return number::from_bits(number::infinity_bits); }
  static constexpr number quiet_NaN() noexcept { return number::from_bits(number::infinity_bits | number::quiet_bit); }
  static constexpr number signaling_NaN() noexcept { return number::from_bits(number::infinity_bits | 1); }
};
