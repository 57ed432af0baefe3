// exp(x) = 2ⁿ exp(r), where n = round(x / ln 2) and r = x - n ln 2.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/real.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// ln 2 in two parts. The first is so short that its product with any exponent is exact.
template <real_vector V>
inline constexpr double ln2_high = float_vector<V> ? 0x1.62e4p-1 : 0x1.62e42fefa4p-1;

template <real_vector V>
inline constexpr double ln2_low = float_vector<V> ? 0x1.7f7d1cp-20 : -0x1.8432a1b0e2634p-43;

// For |r| ≤ ln 2 / 2.
template <real_vector V>
SDFGXX_INLINE V exp_near_zero(V r) {
  if constexpr (float_vector<V>) {
    return polynomial(r, 1.0f, 1.0f, 0x1.fffffcp-2f, 0x1.55549p-3f, 0x1.5558f4p-5f, 0x1.123a68p-7f, 0x1.6a234p-10f);
  } else {
    return polynomial(r, 1.0, 1.0, 0x1.000000000000ap-1, 0x1.55555555554f9p-3, 0x1.55555555507f7p-5,
                      0x1.1111111127e8ap-7, 0x1.6c16c18449b77p-10, 0x1.a01a0129a7774p-13, 0x1.a01999b1416dcp-16,
                      0x1.71df2658a5804p-19, 0x1.28adcb42f6205p-22, 0x1.ad7eaae755763p-26);
  }
}

// x 2ⁿ, for x near 1 and a whole n of less than twice the largest exponent. Overflows and underflows as a product does.
template <real_vector V>
SDFGXX_INLINE V times_power_of_two(V x, V n) {
#if SDFGXX_VECTOR_BYTES == 64
  padded_t<V> result;
  SDFGXX_REAL_ASM(V, "vscalefps %2, %1, %0", "vscalefpd %2, %1, %0", "=v"(result) : "v"(padded(x)), "v"(padded(n)))
  return unpadded<V>(result);
#else
  // 2ⁿ itself may be out of range, but its two halves are not.
  const auto both = representation(n + (rounding_shift<V> + 2 * exponent_bias<V>));
  const auto first = both >> 1;
  return as_written(x * reinterpret<V>(first << fraction_bits<V>)) * reinterpret<V>((both - first) << fraction_bits<V>);
#endif
}

// For x that is NaN or small enough for times_power_of_two.
template <real_vector V>
SDFGXX_INLINE V exp_of_bounded(V x) {
  const V shifted = as_written(x * constant<V>(0x1.71547652b82fep0) + rounding_shift<V>);
  const V n = as_written(shifted - rounding_shift<V>);
  const V r = as_written(x - n * constant<V>(ln2_high<V>)) - n * constant<V>(ln2_low<V>);
  return times_power_of_two(exp_near_zero(r), n);
}

template <real_vector V>
SDFGXX_INLINE V exp(V x) {
  constexpr double saturated = float_vector<V> ? 128 : 1024;  // The result is 0 or infinite well before this.
  return exp_of_bounded(at_most(at_least(x, constant<V>(-saturated)), constant<V>(saturated)));
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
