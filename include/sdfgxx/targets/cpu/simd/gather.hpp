// Loads and stores of lanes that lie apart, one scalar access each. Steps and offsets count elements.
// Stores go in lane order, so the last lane wins where two have the same address.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/vector.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// Passed by reference, because it may be wider than a register.
template <vector V>
using offsets_for = vec<std::int64_t, lanes_of<V>>;

// Evenly spaced offsets.
struct stride {
  std::int64_t step;

  SDFGXX_INLINE std::int64_t operator[](int lane) const { return lane * step; }
};

template <class Offsets>
concept lane_offsets = std::same_as<Offsets, stride> || integer_vector<Offsets>;

template <vector V, lane_offsets Offsets, int... Lane>
SDFGXX_INLINE V load_lanes(const lane_t<V>* p, const Offsets& offsets, lane_list<Lane...>) {
  return V{p[offsets[Lane]]...};
}

template <vector V, lane_offsets Offsets, int... Lane>
SDFGXX_INLINE void store_lanes(lane_t<V>* p, const Offsets& offsets, V v, lane_list<Lane...>) {
  ((p[offsets[Lane]] = v[Lane]), ...);
}

// Partial vectors are mostly the ends of rows, so these two are short loops, not a branch for each lane.
template <vector V, lane_offsets Offsets>
SDFGXX_INLINE V load_lanes(const lane_t<V>* p, const Offsets& offsets, unsigned active) {
  V v{};
  for (; active != 0; active &= active - 1) {
    const int lane = __builtin_ctz(active);
    v[lane] = p[offsets[lane]];
  }
  return v;
}

template <vector V, lane_offsets Offsets>
SDFGXX_INLINE void store_lanes(lane_t<V>* p, const Offsets& offsets, V v, unsigned active) {
  for (; active != 0; active &= active - 1) {
    const int lane = __builtin_ctz(active);
    p[offsets[lane]] = v[lane];
  }
}

template <vector V>
SDFGXX_INLINE V load_strided(const lane_t<V>* p, std::int64_t step) {
  return load_lanes<V>(p, stride{step}, each_lane<V>{});
}

template <vector V, masks<V> M>
SDFGXX_INLINE V load_strided(const lane_t<V>* p, std::int64_t step, M mask) {
  return all(mask) ? load_strided<V>(p, step) : load_lanes<V>(p, stride{step}, bits(mask));
}

template <vector V>
SDFGXX_INLINE void store_strided(lane_t<V>* p, std::int64_t step, V v) {
  store_lanes(p, stride{step}, v, each_lane<V>{});
}

template <vector V, masks<V> M>
SDFGXX_INLINE void store_strided(lane_t<V>* p, std::int64_t step, V v, M mask) {
  all(mask) ? store_strided(p, step, v) : store_lanes(p, stride{step}, v, bits(mask));
}

template <vector V>
SDFGXX_INLINE V gather(const lane_t<V>* p, const offsets_for<V>& offsets) {
  return load_lanes<V>(p, offsets, each_lane<V>{});
}

template <vector V, masks<V> M>
SDFGXX_INLINE V gather(const lane_t<V>* p, const offsets_for<V>& offsets, M mask) {
  return all(mask) ? gather<V>(p, offsets) : load_lanes<V>(p, offsets, bits(mask));
}

template <vector V>
SDFGXX_INLINE void scatter(lane_t<V>* p, const offsets_for<V>& offsets, V v) {
  store_lanes(p, offsets, v, each_lane<V>{});
}

template <vector V, masks<V> M>
SDFGXX_INLINE void scatter(lane_t<V>* p, const offsets_for<V>& offsets, V v, M mask) {
  all(mask) ? scatter(p, offsets, v) : store_lanes(p, offsets, v, bits(mask));
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
