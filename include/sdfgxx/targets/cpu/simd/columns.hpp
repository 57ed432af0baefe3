// Loads and stores a few cells of each of several columns at once. Vector t holds cell t of them all, a lane for each.
#pragma once

#include "sdfgxx/targets/cpu/simd/memory.hpp"
#include "sdfgxx/targets/cpu/simd/transpose.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

template <vector V>
using half_of = vec<lane_t<V>, lanes_of<V> / 2>;

// Lane l of the result is lane From[l] of a followed by b.
template <vector To, int... From, vector V>
SDFGXX_INLINE To lanes_from(V a, V b) {
#ifdef __NVCC__  // It loses the dots of a pack among the builtin's arguments.
  return To{(From < lanes_of<V> ? a : b)[From % lanes_of<V>]...};
#else
  return __builtin_shufflevector(a, b, From...);
#endif
}

// A part is the cells of one column. Loads and stores move parts to their places, so shuffles only work within them.
template <int Cells, vector V, int... Lane>
SDFGXX_INLINE V load_parts(const lane_t<V>* p, std::int64_t step, lane_list<Lane...>) {
  if constexpr (lanes_of<V> == Cells) {
    return load<V>(p);
  } else {
    using H = half_of<V>;
    const H low = load_parts<Cells, H>(p, step, each_lane<H>{});
    const lane_t<V>* const high = p + lanes_of<H> * step;
#if defined(__AVX__) && !defined(__clang__) && !defined(__NVCC__)
    if constexpr (sizeof(V) == 32) {  // g++ would load the part first, which takes a shuffle.
      V whole = __builtin_shufflevector(low, low, (Lane < lanes_of<H> ? Lane : -1)...);
      asm("vinsertf128 $1, %1, %0, %0"
          : "+x"(whole)
          : "m"(*reinterpret_cast<const typename unaligned<H>::type*>(high)));
      return whole;
    }
#endif
    return lanes_from<V, Lane...>(low, load_parts<Cells, H>(high, step, each_lane<H>{}));
  }
}

// The lanes are those of half the vector.
template <int Cells, vector V, int... Lane>
SDFGXX_INLINE void store_parts(lane_t<V>* p, std::int64_t step, V v, lane_list<Lane...>) {
  if constexpr (lanes_of<V> == Cells) {
    store(p, v);
  } else {
    using H = half_of<V>;
    constexpr each_lane<half_of<H>> quarter;
    store_parts<Cells, H>(p, step, lanes_from<H, Lane...>(v, v), quarter);
#if defined(__AVX__) && !defined(__clang__) && !defined(__NVCC__)
    if constexpr (sizeof(V) == 32) {
      asm("vextractf128 $1, %1, %0"
          : "=m"(*reinterpret_cast<typename unaligned<H>::type*>(p + lanes_of<H> * step))
          : "x"(v));
      return;
    }
#endif
    store_parts<Cells, H>(p + lanes_of<H> * step, step, lanes_from<H, (lanes_of<H> + Lane)...>(v, v), quarter);
  }
}

template <int Distance, vector V>
SDFGXX_INLINE void interleave(V& a, V& b) {
  const V low = exchange<Distance, 0>(a, b, each_lane<V>{});
  b = exchange<Distance, 1>(a, b, each_lane<V>{});
  a = low;
}

template <vector V>
SDFGXX_INLINE void transpose_parts(V& a, V& b) {
  interleave<1>(a, b);
}

template <vector V>
SDFGXX_INLINE void transpose_parts(V& a, V& b, V& c, V& d) {
  interleave<2>(a, c);
  interleave<2>(b, d);
  interleave<1>(a, b);
  interleave<1>(c, d);
}

// The columns are `step` cells apart. Their origin is hidden, or g++ would keep a pointer to each in memory.
template <vector V, std::same_as<V>... Rest>
SDFGXX_INLINE void load_columns(const lane_t<V>* p, std::int64_t step, V& first, Rest&... rest) {
  constexpr int cells = 1 + sizeof...(Rest);
  p = hide_origin(p);
  first = load_parts<cells, V>(p, step, each_lane<V>{});
  ((rest = load_parts<cells, V>(p += step, step, each_lane<V>{})), ...);
  transpose_parts(first, rest...);
}

template <vector V, std::same_as<V>... Rest>
SDFGXX_INLINE void store_columns(lane_t<V>* p, std::int64_t step, V first, Rest... rest) {
  constexpr int cells = 1 + sizeof...(Rest);
  transpose_parts(first, rest...);
  store_parts<cells>(p, step, first, each_lane<half_of<V>>{});
  (store_parts<cells>(p += step, step, rest, each_lane<half_of<V>>{}), ...);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
