// sin(x) and cos(x) are ±sin(r) or ±cos(r), where n = round(x / (π/2)) and r = x - n π/2.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/real.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// Beyond this, the products in minus_quarter_turns stop being exact, or n stops being the nearest.
template <real_vector V>
inline constexpr double reduction_limit = float_vector<V> ? 0x1p18 : 0x1p24;

// x - n π/2, with a small relative error even where nearly all bits cancel. π/2 is cut into parts so short that their
// products with n are exact, with or without FMA; only the last part has full length.
template <real_vector V>
SDFGXX_INLINE V minus_quarter_turns(V x, V n) {
  if constexpr (float_vector<V>) {
    using wide = vec<double, lanes_of<V>>;  // May take two registers, so it is never passed to a function.
    const wide turns = __builtin_convertvector(n, wide);
    const wide r = (__builtin_convertvector(x, wide) - turns * 0x1.921fb5448p0) - turns * -0x1.e973dcb3b399dp-35;
    return __builtin_convertvector(r, V);
  } else {
    const V exact = as_written(as_written(x - n * 0x1.921fb54p0) - n * 0x1.10b462p-30);
    const V third = n * -0x1.cb3b39ap-55;
    const V rounded = as_written(exact - third);
    const V rounding_error = as_written(as_written(exact - rounded) - third);
    return rounded + (rounding_error - n * 0x1.45c06e0e68948p-86);
  }
}

// For |r| up to a little over π/4.
template <real_vector V>
SDFGXX_INLINE V sin_near_zero(V r) {
  const V z = r * r;
  if constexpr (float_vector<V>) {
    return r + r * z * polynomial(z, -0x1.55554p-3f, 0x1.110532p-7f, -0x1.989532p-13f);
  } else {
    return r + r * z *
                   polynomial(z, -0x1.5555555555549p-3, 0x1.111111110f897p-7, -0x1.a01a019c131cap-13,
                              0x1.71de3577d7301p-19, -0x1.ae5e65a752f8cp-26, 0x1.5d92af5915c67p-33);
  }
}

template <real_vector V>
SDFGXX_INLINE V cos_near_zero(V r) {
  if constexpr (float_vector<V>) {
    return polynomial(r * r, 1.0f, -0x1p-1f, 0x1.555546p-5f, -0x1.6c09cep-10f, 0x1.9941e8p-16f);
  } else {
    return polynomial(r * r, 1.0, -0x1p-1, 0x1.555555555554bp-5, -0x1.6c16c16c15009p-10, 0x1.a01a019c8d286p-16,
                      -0x1.27e4f7efb02c1p-22, 0x1.1ee9da4ab6c59p-29, -0x1.8fa5a141828f3p-37);
  }
}

enum class wave { sine, cosine };

// Replaces the result in the lanes that are too large to reduce, and in no others.
template <wave Wave, real_vector V>
SDFGXX_COLD V patch_from_libm(V result, V x, unsigned lanes) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const int l = __builtin_ctz(lanes);
    const auto angle = static_cast<double>(x[l]);
    result[l] = static_cast<lane_t<V>>(Wave == wave::sine ? __builtin_sin(angle) : __builtin_cos(angle));
  }
  return result;
}

// For 0 ≤ x ≤ reduction_limit. A cosine is a sine one quadrant later.
template <wave Wave, real_vector V>
SDFGXX_INLINE V wave_of_bounded(V x) {
  const V shifted = as_written(x * constant<V>(0x1.45f306dc9c883p-1) + rounding_shift<V>);
  const V r = minus_quarter_turns(x, as_written(shifted - rounding_shift<V>));
  const auto quadrant = representation(shifted) + (Wave == wave::cosine ? 1 : 0);
  const V y = select(-(quadrant & 1), cos_near_zero(r), sin_near_zero(r));
  return reinterpret<V>(representation(y) ^ (quadrant >> 1 << (8 * sizeof(lane_t<V>) - 1)));
}

template <wave Wave, real_vector V>
SDFGXX_INLINE V wave_of(V x) {
  V result = wave_of_bounded<Wave>(abs(x));
  if constexpr (Wave == wave::sine) result = reinterpret<V>(representation(result) ^ sign_bit(x));
  const auto huge = abs(x) > constant<V>(reduction_limit<V>);
  return any(huge) ? patch_from_libm<Wave>(result, x, bits(huge)) : result;
}

template <real_vector V>
SDFGXX_INLINE V sin(V x) {
  return wave_of<wave::sine>(x);
}

template <real_vector V>
SDFGXX_INLINE V cos(V x) {
  return wave_of<wave::cosine>(x);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
