// The vector operations that products are made of.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/operands.hpp"
#include "sdfgxx/targets/cpu/simd/memory.hpp"
#include "sdfgxx/targets/cpu/simd/real.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

template <product_lane T>
inline constexpr int lanes = SDFGXX_VECTOR_BYTES / sizeof(T);

template <product_lane T>
using lanes_of_cells = simd::vec<T, lanes<T>>;

// Spelled out, since whether g++ fuses a sum in a loop depends on its flags and on the processor it tunes for.
template <simd::vector V>
SDFGXX_INLINE V add_product(V sum, V a, V b) {
#if defined(__FMA__)
  if constexpr (simd::real_vector<V>) {
    SDFGXX_REAL_ASM(V, "vfmadd231ps %2, %1, %0", "vfmadd231pd %2, %1, %0", "+v"(sum) : "v"(a), "v"(b))
    return sum;
  }
#endif
  return sum + a * b;
}

template <product_lane T>
SDFGXX_INLINE auto first_lanes(int64_t count) {
  using mask = simd::mask_for<lanes_of_cells<T>>;
  return simd::iota<mask>() < simd::splat<mask>(static_cast<simd::lane_t<mask>>(count));
}

// In pieces, since AVX2's masked store is slow on AMD processors.
template <product_lane T>
SDFGXX_INLINE void store_first(T* to, lanes_of_cells<T> v, int64_t count) {
  if constexpr (SDFGXX_VECTOR_BYTES == 64) return simd::store(to, v, first_lanes<T>(count));
  if (count == lanes<T>) return simd::store(to, v);
  T cells[lanes<T>];
  simd::store(cells, v);
  int done = 0;
  SDFGXX_UNROLL
  for (int piece = lanes<T> / 2; piece > 0; piece /= 2) {
    if ((count & piece) == 0) continue;
    __builtin_memcpy(to + done, cells + done, static_cast<unsigned>(piece) * sizeof(T));
    done += piece;
  }
}

// In integers, since what lies ahead may be outside every operand.
template <product_lane T>
SDFGXX_INLINE const T* ahead_of(const T* cell, int64_t distance) {
  return static_cast<const T*>(cell_address(const_cast<T*>(cell), distance, sizeof(T)));
}

template <product_lane T>
SDFGXX_INLINE void prefetch(const T* cell, int64_t distance) {
  __builtin_prefetch(ahead_of(cell, distance));
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
