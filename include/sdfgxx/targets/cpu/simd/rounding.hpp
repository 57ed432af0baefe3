// Rounding to whole numbers.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/real.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// The values are x86's encoding.
enum class rounding { to_even = 0, down = 1, up = 2 };

template <rounding Mode, real_vector V>
SDFGXX_INLINE V round_by_addition(V x) {
  const V threshold = splat<V>(integer_threshold<V>);
  V whole = copysign(as_written(abs(x) + threshold) - threshold, x);
  if constexpr (Mode == rounding::down) whole = whole > x ? whole - 1 : whole;
  if constexpr (Mode == rounding::up) whole = copysign(whole < x ? whole + 1 : whole, x);
  return abs(x) < threshold ? whole : x;
}

template <rounding Mode, real_vector V>
SDFGXX_INLINE V round_as(V x) {
  padded_t<V> v = padded(x);
  [[maybe_unused]] constexpr int control = static_cast<int>(Mode) | 8;  // 8: do not signal "inexact".
#if SDFGXX_VECTOR_BYTES == 64
  SDFGXX_REAL_ASM(V, "vrndscaleps %2, %1, %0", "vrndscalepd %2, %1, %0", "=v"(v) : "v"(v), "i"(control))
#elif defined(__SSE4_1__)
  SDFGXX_REAL_ASM(V, SDFGXX_VEX "roundps %2, %1, %0", SDFGXX_VEX "roundpd %2, %1, %0", "=x"(v) : "x"(v), "i"(control))
#elif defined(__aarch64__)
  if constexpr (Mode == rounding::to_even) {
    SDFGXX_REAL_ASM(V, "frintn %0.4s, %1.4s", "frintn %0.2d, %1.2d", "=w"(v) : "w"(v))
  } else if constexpr (Mode == rounding::down) {
    SDFGXX_REAL_ASM(V, "frintm %0.4s, %1.4s", "frintm %0.2d, %1.2d", "=w"(v) : "w"(v))
  } else {
    SDFGXX_REAL_ASM(V, "frintp %0.4s, %1.4s", "frintp %0.2d, %1.2d", "=w"(v) : "w"(v))
  }
#else
  v = round_by_addition<Mode>(v);
#endif
  return unpadded<V>(v);
}

template <real_vector V>
SDFGXX_INLINE V floor(V x) {
  return round_as<rounding::down>(x);
}

template <real_vector V>
SDFGXX_INLINE V ceil(V x) {
  return round_as<rounding::up>(x);
}

// Halves go to the even neighbour.
template <real_vector V>
SDFGXX_INLINE V round(V x) {
  return round_as<rounding::to_even>(x);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
