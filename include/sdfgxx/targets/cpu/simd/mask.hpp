// Masks: integer vectors whose lanes are 0 (off) or -1 (on).
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/convert.hpp"
#include "sdfgxx/targets/cpu/simd/lanes.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// M can mask V. Its lanes may have any width.
template <class M, class V>
concept masks = integer_vector<M> && vector<V> && lanes_of<M> == lanes_of<V>;

template <vector V, masks<V> M>
SDFGXX_INLINE mask_for<V> fit_mask(M mask) {
  return convert<mask_for<V>>(reinterpret<mask_for<M>>(mask));
}

// Bit l is lane l.
template <integer_vector M>
SDFGXX_INLINE unsigned bits(M mask) {
  [[maybe_unused]] constexpr auto width = sizeof(lane_t<M>);
  unsigned result = 0;
#if SDFGXX_VECTOR_BYTES == 64
  if constexpr (width == 1) asm("vpmovb2m %1, %0" : "=k"(result) : "v"(padded(mask)));
  if constexpr (width == 2) asm("vpmovw2m %1, %0" : "=k"(result) : "v"(padded(mask)));
  if constexpr (width == 4) asm("vpmovd2m %1, %0" : "=k"(result) : "v"(padded(mask)));
  if constexpr (width == 8) asm("vpmovq2m %1, %0" : "=k"(result) : "v"(padded(mask)));
#elif defined(__SSE2__)
  if constexpr (width == 1) asm(SDFGXX_VEX "pmovmskb %1, %0" : "=r"(result) : "x"(padded(mask)));
  if constexpr (width == 2) result = bits(convert<vec<std::int8_t, lanes_of<M>>>(mask));
  if constexpr (width == 4) asm(SDFGXX_VEX "movmskps %1, %0" : "=r"(result) : "x"(padded(mask)));
  if constexpr (width == 8) asm(SDFGXX_VEX "movmskpd %1, %0" : "=r"(result) : "x"(padded(mask)));
#else
  // Each lane keeps one bit of its own, and a multiplication sums the bytes, eight at a time.
  using bytes = vec<std::uint8_t, 16>;
  constexpr bytes weights{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  const auto kept = reinterpret<vec<std::uint64_t, 2>>(padded(convert<vec<std::uint8_t, lanes_of<M>>>(mask)) & weights);
  result = static_cast<unsigned>(kept[0] * ones >> 56);
  if constexpr (lanes_of<M> > 8) result |= static_cast<unsigned>(kept[1] * ones >> 56) << 8;
#endif
  return result;
}

template <integer_vector M>
SDFGXX_INLINE bool any(M mask) {
#ifdef __SSE2__
  return bits(mask) != 0;
#else
  const auto words = reinterpret<vec<std::uint64_t, 2>>(padded(mask));
  return (words[0] | words[1]) != 0;
#endif
}

template <integer_vector M>
SDFGXX_INLINE bool all(M mask) {
#ifdef __SSE2__
  return bits(mask) == ~0u >> (32 - lanes_of<M>);
#else
  return !any(~mask);
#endif
}

// a where the mask is on, b elsewhere.
template <vector V, masks<V> M>
SDFGXX_INLINE V select(M mask, V a, V b) {
  using fitted = mask_for<V>;
  const fitted on = fit_mask<V>(mask);
  if constexpr (SDFGXX_VECTOR_BYTES > 16) {
    return on < fitted{} ? a : b;  // Blends read the sign bit, so this comparison is free.
  } else {
    return reinterpret<V>((reinterpret<fitted>(a) & on) | (reinterpret<fitted>(b) & ~on));
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
