// Loads and stores. Pointers need only the alignment of a lane. Lanes that are off touch no memory and load as zero.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/gather.hpp"
#include "sdfgxx/targets/cpu/simd/vector.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// Unlike memcpy, a store through this type does not make g++ reload every pointer and stride.
template <vector V>
struct unaligned {
  typedef V type __attribute__((aligned(1)));
};

template <vector V>
SDFGXX_INLINE V load(const lane_t<V>* p) {
  return *reinterpret_cast<const typename unaligned<V>::type*>(p);
}

template <vector V>
SDFGXX_INLINE void store(lane_t<V>* p, V v) {
  *reinterpret_cast<typename unaligned<V>::type*>(p) = v;
}

// A masked instruction's operand cannot name the whole vector: g++ would conclude that it misses every smaller object.
// So it names the first lane, through a pointer that, as far as the compiler knows, may point to any of the others.
template <class T>
SDFGXX_INLINE T* hide_origin(T* p) {
  asm("" : "+r"(p));
  return p;
}

#if SDFGXX_VECTOR_BYTES > 16

template <vector V>
inline constexpr bool has_masked_access = SDFGXX_VECTOR_BYTES == 64 || sizeof(lane_t<V>) >= 4;

template <vector V, masks<V> M>
  requires has_masked_access<V>
SDFGXX_INLINE V load_by_hardware(const lane_t<V>* p, M mask) {
  padded_t<V> v;
#if SDFGXX_VECTOR_BYTES == 64
  asm("vmovdqu%c3 %1, %0%{%2%}%{z%}" : "=v"(v) : "m"(*p), "Yk"(bits(mask)), "i"(8 * sizeof *p));
#else
  asm("vpmaskmovd %1, %2, %0" : "=x"(v) : "m"(*p), "x"(padded(fit_mask<V>(mask))));
#endif
  return unpadded<V>(v);
}

template <vector V, masks<V> M>
  requires has_masked_access<V>
SDFGXX_INLINE void store_by_hardware(lane_t<V>* p, V v, M mask) {
#if SDFGXX_VECTOR_BYTES == 64
  asm("vmovdqu%c3 %1, %0%{%2%}" : "+m"(*p) : "v"(padded(v)), "Yk"(bits(mask)), "i"(8 * sizeof *p));
#else
  const auto on = padded(fit_mask<V>(mask));
  if constexpr (sizeof *p == 4) asm("vpmaskmovd %1, %2, %0" : "+m"(*p) : "x"(padded(v)), "x"(on));
  if constexpr (sizeof *p == 8) asm("vpmaskmovq %1, %2, %0" : "+m"(*p) : "x"(padded(v)), "x"(on));
#endif
}

#endif

template <vector V, masks<V> M>
SDFGXX_INLINE V load(const lane_t<V>* p, M mask) {
  p = hide_origin(p);
#if SDFGXX_VECTOR_BYTES > 16
  if constexpr (has_masked_access<V>) return load_by_hardware<V>(p, mask);
#endif
  return all(mask) ? load<V>(p) : load_lanes<V>(p, stride{1}, bits(mask));
}

template <vector V, masks<V> M>
SDFGXX_INLINE void store(lane_t<V>* p, V v, M mask) {
  p = hide_origin(p);
  // AVX2's masked store is slow on AMD processors.
  if (SDFGXX_VECTOR_BYTES < 64 && all(mask)) return store(p, v);
#if SDFGXX_VECTOR_BYTES > 16
  if constexpr (has_masked_access<V>) return store_by_hardware(p, v, mask);
#endif
  store_lanes(p, stride{1}, v, bits(mask));
}

// A store past the caches, to an address aligned to sizeof v. Call stream_fence before another thread reads it.
template <vector V>
SDFGXX_INLINE void stream(lane_t<V>* p, V v) {
#ifdef __x86_64__
  if constexpr (sizeof v >= 16) {
    asm(SDFGXX_VEX "movntdq %1, %0" : "=m"(*reinterpret_cast<V*>(p)) : "v"(v));
    return;
  } else if constexpr (sizeof v >= 4) {
    asm("movnti %1, %0" : "=m"(*reinterpret_cast<V*>(p)) : "r"(reinterpret<unsigned_of_size<sizeof v>>(v)));
    return;
  }
#endif
  store(p, v);
}

SDFGXX_INLINE void stream_fence() {
#ifdef __x86_64__
  asm volatile("sfence" ::: "memory");
#endif
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
