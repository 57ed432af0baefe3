// Vectors of 2 to 16 lanes that fit one register: types, conversions, masks, and the operations across lanes.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/convert.hpp"
#include "sdfgxx/targets/cpu/simd/lanes.hpp"
#include "sdfgxx/targets/cpu/simd/mask.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// Lane l changes places with lane l ^ Flip.
template <int Flip, vector V, int... Lane>
SDFGXX_INLINE V swap_lanes(V v, lane_list<Lane...>) {
  return shuffle<(Lane ^ Flip)...>(v, v);
}

template <vector V>
SDFGXX_INLINE V reverse(V v) {
  return swap_lanes<lanes_of<V> - 1>(v, each_lane<V>{});
}

// Combines the first half with the second until one lane is left: f(f(v0, v2), f(v1, v3)) for four lanes.
template <vector V, class F, int Distance = lanes_of<V> / 2>
  requires requires(V v, F f) { v = f(v, v); }
SDFGXX_INLINE lane_t<V> fold(V v, F f) {
  if constexpr (Distance == 0) {
    return v[0];
  } else {
    return fold<V, F, Distance / 2>(f(v, swap_lanes<Distance>(v, each_lane<V>{})), f);
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
