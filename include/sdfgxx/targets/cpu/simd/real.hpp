// Float and double vectors: their bit layout, signs, bounds, square roots and polynomials.
#pragma once

#include <concepts>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/vector.hpp"

// An instruction that has one spelling for floats and another for doubles.
#define SDFGXX_REAL_ASM(V, for_float, for_double, ...) \
  if constexpr (simd::float_vector<V>) {               \
    asm(for_float : __VA_ARGS__);                      \
  } else {                                             \
    asm(for_double : __VA_ARGS__);                     \
  }

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

template <class V>
concept float_vector = vector<V> && std::same_as<lane_t<V>, float>;

template <real_vector V>
inline constexpr int fraction_bits = float_vector<V> ? 23 : 52;

template <real_vector V>
inline constexpr int exponent_bias = float_vector<V> ? 127 : 1023;

// Numbers from here up have no fraction. Up to twice this, the low bits of the representation count in ones.
template <real_vector V>
inline constexpr lane_t<V> integer_threshold = static_cast<lane_t<V>>(1ull << fraction_bits<V>);

// Adding this rounds a small number to an integer, and leaves it, in two's complement, in the low bits of the sum.
template <real_vector V>
inline constexpr lane_t<V> rounding_shift = integer_threshold<V> * 3 / 2;

// x in every lane, at the precision of V.
template <real_vector V>
SDFGXX_INLINE V constant(double x) {
  return splat<V>(static_cast<lane_t<V>>(x));
}

// Keeps a rounding that the caller depends on: -ffast-math would simplify (x + c) - c to x.
template <real_vector V>
SDFGXX_INLINE V as_written(V x) {
  padded_t<V> v = padded(x);
#if defined(__SSE2__)
  asm("" : "+v"(v));
#elif defined(__aarch64__)
  asm("" : "+w"(v));
#else
  asm("" : "+m"(v));
#endif
  return unpadded<V>(v);
}

template <real_vector V>
SDFGXX_INLINE unsigned_for<V> representation(V x) {
  return reinterpret<unsigned_for<V>>(x);
}

template <real_vector V>
SDFGXX_INLINE unsigned_for<V> sign_bit(V x) {
  return representation(x) & representation(constant<V>(-0.0));
}

template <real_vector V>
SDFGXX_INLINE V abs(V x) {
  return reinterpret<V>(representation(x) & ~representation(constant<V>(-0.0)));
}

template <real_vector V>
SDFGXX_INLINE V copysign(V magnitude, V sign) {
  return reinterpret<V>(representation(abs(magnitude)) | sign_bit(sign));
}

// The two bounds let NaN through. Against a constant, g++ would compare and blend; x86 has one instruction.
template <real_vector V>
SDFGXX_INLINE V at_least(V x, V bound) {
#ifdef __AVX__
  padded_t<V> result;
  SDFGXX_REAL_ASM(V, "vmaxps %1, %2, %0", "vmaxpd %1, %2, %0", "=v"(result) : "v"(padded(x)), "v"(padded(bound)))
  return unpadded<V>(result);
#else
  return x < bound ? bound : x;
#endif
}

template <real_vector V>
SDFGXX_INLINE V at_most(V x, V bound) {
#ifdef __AVX__
  padded_t<V> result;
  SDFGXX_REAL_ASM(V, "vminps %1, %2, %0", "vminpd %1, %2, %0", "=v"(result) : "v"(padded(x)), "v"(padded(bound)))
  return unpadded<V>(result);
#else
  return x > bound ? bound : x;
#endif
}

// Leaves errno alone on x86 and Arm.
template <real_vector V>
SDFGXX_INLINE V sqrt(V x) {
  padded_t<V> v = padded(x);
#if defined(__SSE2__)
  SDFGXX_REAL_ASM(V, SDFGXX_VEX "sqrtps %1, %0", SDFGXX_VEX "sqrtpd %1, %0", "=v"(v) : "v"(v))
#elif defined(__aarch64__)
  SDFGXX_REAL_ASM(V, "fsqrt %0.4s, %1.4s", "fsqrt %0.2d, %1.2d", "=w"(v) : "w"(v))
#else
  for (int l = 0; l < lanes_of<V>; ++l) v[l] = static_cast<lane_t<V>>(__builtin_sqrt(v[l]));
#endif
  return unpadded<V>(v);
}

// c0 + c1 x + c2 x² + …, by Horner's rule.
template <real_vector V, std::same_as<lane_t<V>>... Higher>
SDFGXX_INLINE V polynomial(V x, lane_t<V> c0, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0) {
    return splat<V>(c0);
  } else {
    return polynomial(x, higher...) * x + c0;
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
