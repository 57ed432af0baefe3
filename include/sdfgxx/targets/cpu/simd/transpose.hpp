// Squares of lanes: as many vectors as each has lanes.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/lanes.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// One half of a step of a transposition. Each is one instruction: whole 16-byte parts move, or lanes interleave
// within them.
template <int Distance, int Half, vector V, int... Lane>
SDFGXX_INLINE V exchange(V a, V b, lane_list<Lane...>) {
  constexpr int lanes = lanes_of<V>, part = 16 / sizeof(lane_t<V>);
  if constexpr (Distance >= part) {
    return shuffle<((Lane & Distance ? lanes - Distance : 0) + Lane + Half * Distance)...>(a, b);
  } else {
    return shuffle<(Lane % 2 * lanes + Lane / part * part + Lane % part / 2 + Half * part / 2)...>(a, b);
  }
}

template <vector V, int Distance = lanes_of<V> / 2>
  requires(sizeof(V) >= 16)
SDFGXX_INLINE void transpose(V (&square)[lanes_of<V>]) {
  SDFGXX_UNROLL
  for (int pair = 0; pair < lanes_of<V> / 2; ++pair) {
    const int first = pair + pair / Distance * Distance;
    const V a = square[first], b = square[first + Distance];
    square[first] = exchange<Distance, 0>(a, b, each_lane<V>{});
    square[first + Distance] = exchange<Distance, 1>(a, b, each_lane<V>{});
  }
  if constexpr (Distance > 1) transpose<V, Distance / 2>(square);
}

// Lane l is the sum of the lanes of square[l]. The square is used up.
template <vector V, int Distance = lanes_of<V> / 2>
  requires(sizeof(V) >= 16)
SDFGXX_INLINE V sum_each(V (&square)[lanes_of<V>]) {
  SDFGXX_UNROLL
  for (int first = 0; first < Distance; ++first) {
    const V a = square[first], b = square[first + Distance];
    square[first] = exchange<Distance, 0>(a, b, each_lane<V>{}) + exchange<Distance, 1>(a, b, each_lane<V>{});
  }
  if constexpr (Distance > 1) return sum_each<V, Distance / 2>(square);
  return square[0];
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
