// Indices that grow evenly from lane to lane. They have 64 bits, but their lanes may have fewer.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/cpu/simd/vector.hpp"
#include "sdfgxx/targets/kernel/operations.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// More than the lanes of an index differ by, yet the sum of the two has 32 bits.
inline constexpr int far_from_overflow = 1 << 30;

SDFGXX_INLINE bool is_small(int64_t index) { return -far_from_overflow <= index && index < far_from_overflow; }

template <simd::vector V>
SDFGXX_INLINE V with_lane(V v, int64_t lane, V from) {
  using mask = simd::mask_for<V>;
  return simd::select(simd::iota<mask>() == static_cast<simd::lane_t<mask>>(lane), from, v);
}

// first, first + step, first + 2 * step, …
template <simd::integer_vector V>
SDFGXX_INLINE V spread(simd::lane_t<V> first, int64_t step) {
  using U = simd::unsigned_for<V>;
  return simd::reinterpret<V>(simd::iota<U>() * static_cast<simd::lane_t<U>>(step) +
                              static_cast<simd::lane_t<U>>(first));
}

// Only AVX-512 converts vectors of 64-bit integers, and they hold half the lanes.
template <simd::real_vector V>
SDFGXX_INLINE V spread(int64_t first, int64_t step) {
  using narrow = simd::vec<std::int32_t, simd::lanes_of<V>>;
  if (__builtin_expect(is_small(first), 1))
    return simd::convert<V>(spread<narrow>(static_cast<std::int32_t>(first), step));
  V lanes{};
  auto index = static_cast<uint64_t>(first);
  for (int lane = 0; lane < simd::lanes_of<V>; ++lane, index += static_cast<uint64_t>(step))
    lanes = with_lane(lanes, lane, simd::splat<V>(static_cast<simd::lane_t<V>>(static_cast<int64_t>(index))));
  return lanes;
}

// Compares a + lane * step with b, in lanes that may be narrower than those numbers.
template <op Op, simd::integer_vector M>
SDFGXX_INLINE M compare_lanes(int64_t a, int64_t step, int64_t b) {
  int64_t gap = 0;
  if (__builtin_expect(__builtin_sub_overflow(b, a, &gap) || !is_small(gap), 0))
    gap = b < a ? -far_from_overflow : far_from_overflow;
  return simd::fit_mask<M>(comparison<Op>(spread<M>(0, step), simd::splat<M>(static_cast<simd::lane_t<M>>(gap))));
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
