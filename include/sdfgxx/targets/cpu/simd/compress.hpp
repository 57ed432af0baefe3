// Stores the lanes that are on side by side, with no branch.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/memory.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// For each set of lanes, the numbers of their 32-bit words in order, four bits apiece.
template <int Lanes, int WordsPerLane>
struct word_orders {
  std::uint32_t of[1U << Lanes]{};

  constexpr word_orders() {
    for (unsigned on = 0; on < 1U << Lanes; ++on)
      for (unsigned word = Lanes * WordsPerLane; word-- > 0;)
        if ((on >> word / WordsPerLane & 1) != 0) of[on] = of[on] << 4 | word;
  }
};

template <int Lanes, int WordsPerLane>
inline constexpr word_orders<Lanes, WordsPerLane> word_order;

// It may write as many cells as there are lanes.
template <class Cell, vector V>
  requires std::constructible_from<Cell, lane_t<V>>
SDFGXX_INLINE void store_each_compressed(Cell* p, V v, unsigned on) {
  SDFGXX_UNROLL
  for (int lane = 0; lane < lanes_of<V>; ++lane) {
    *p = static_cast<Cell>(v[lane]);
    p += on >> lane & 1;
  }
}

// So may this. AVX-512 can compress straight to memory, but on Zen 4 that is slower than scalar code.
template <vector V>
SDFGXX_INLINE void store_compressed(lane_t<V>* p, V v, unsigned on) {
  constexpr int width = sizeof(lane_t<V>);
  if constexpr (SDFGXX_VECTOR_BYTES == 16 || width < 4 || sizeof(V) < 16) {
    store_each_compressed(p, v, on);
  } else {
#if SDFGXX_VECTOR_BYTES == 64
    if constexpr (width == 4) asm("vpcompressd %0, %0%{%1%}" : "+v"(v) : "Yk"(static_cast<std::uint16_t>(on)));
    if constexpr (width == 8) asm("vpcompressq %0, %0%{%1%}" : "+v"(v) : "Yk"(static_cast<std::uint16_t>(on)));
#elif SDFGXX_VECTOR_BYTES == 32
    using words = vec<std::uint32_t, sizeof(V) / 4>;
    const words order = splat<words>(word_order<lanes_of<V>, width / 4>.of[on]) >> (iota<words>() << 2);
    if constexpr (sizeof(V) == 32) asm("vpermd %0, %1, %0" : "+x"(v) : "x"(order));
    if constexpr (sizeof(V) == 16) asm("vpermilps %1, %0, %0" : "+x"(v) : "x"(order));
#endif
    store(p, v);
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
