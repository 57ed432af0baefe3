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

template <real_vector V>
struct exp_factors {
  V near_one;
  unsigned_for<V> exponent;  // n, where a representation has its exponent. Adding it there multiplies by 2ⁿ.
};

template <real_vector V>
SDFGXX_INLINE exp_factors<V> factors_of_exp(V x) {
  const V shifted = as_written(x * constant<V>(0x1.71547652b82fep0) + rounding_shift<V>);
  const V n = as_written(shifted - rounding_shift<V>);
  const V r = as_written(x - n * constant<V>(ln2_high<V>)) - n * constant<V>(ln2_low<V>);
  return {exp_near_zero(r), representation(shifted) << fraction_bits<V>};
}

// For x that is NaN, or whose result is a normal number.
template <real_vector V>
SDFGXX_INLINE V exp_of_bounded(V x) {
  const exp_factors<V> parts = factors_of_exp(x);
  return parts.near_one * reinterpret<V>(parts.exponent + representation(constant<V>(1)));
}

// Mends `scaled`, whose exponent has wrapped around where the result is not a normal number.
template <real_vector V>
SDFGXX_INLINE V exp_at_the_limits(V x, V scaled) {
  constexpr double last_finite = float_vector<V> ? 0x1.62e42ep6 : 0x1.62e42fefa39efp9;
  const V one = constant<V>(1);
  // In units of the smallest normal number. Adding one rounds it to the last place of a subnormal.
  const V magnified = reinterpret<V>(representation(scaled) + representation(constant<V>(0.5)));
  const V subnormal = reinterpret<V>(representation(magnified + one) - representation(one));
  const V finite = select((x < V{}) & (magnified < one), subnormal, scaled);
  return select(x <= constant<V>(last_finite), finite, x + constant<V>(__builtin_inf()));
}

// It scales in integers: a multiplication that underflows, even to zero, takes longer than all the rest. Clamping x
// would lengthen the chain of dependent steps, which is what bounds the speed.
template <real_vector V>
SDFGXX_INLINE V exp(V x) {
  const exp_factors<V> parts = factors_of_exp(x);
  V result = reinterpret<V>(representation(parts.near_one) + parts.exponent);
  const auto is_normal = abs(x) < constant<V>(float_vector<V> ? 87 : 708);
  const auto is_zero = x < constant<V>(float_vector<V> ? -104 : -746);
  if (__builtin_expect(!all(is_normal | is_zero), 0)) result = exp_at_the_limits(x, result);
  return reinterpret<V>(representation(result) & ~reinterpret<unsigned_for<V>>(is_zero));
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
