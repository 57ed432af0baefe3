// Conversion between lane types. clang does this well by itself. g++ 12 converts lane by lane unless the conversion is
// spelled as a chain of steps that are one instruction each.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/keep_rounding.hpp"
#include "sdfgxx/targets/cpu/simd/lanes.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// Where there is one instruction for the job, g++ finds it in this form; __builtin_convertvector works by halves.
template <vector To, vector From, int... Lane>
SDFGXX_INLINE To cast_lanes(From v, lane_list<Lane...>) {
  return To{static_cast<lane_t<To>>(v[Lane])...};
}

template <vector V, int... Lane>
SDFGXX_INLINE V interleave_first_halves(V a, V b, lane_list<Lane...>) {
  return shuffle<(Lane / 2 + Lane % 2 * lanes_of<V>)...>(a, b);
}

template <int Stride, vector V, int... Lane>
SDFGXX_INLINE V every_nth_lane(V v, lane_list<Lane...>) {
  // The surplus lanes are free to choose; these choices match SSE2's packs and AVX2's byte shuffle.
  if constexpr (SDFGXX_VECTOR_BYTES == 16) {
    return shuffle<(Lane * Stride)...>(v, V{});
  } else {
    return shuffle<(Lane * Stride % lanes_of<V>)...>(v, v);
  }
}

// Doubles the lanes of a register's first half, until they are as wide as those of To.
template <integer_vector To, integer_vector V>
SDFGXX_INLINE To widen_by_shuffles(V v) {
  using T = lane_t<V>;
  if constexpr (sizeof(T) == sizeof(lane_t<To>)) {
    return unpadded<To>(v);
  } else {
    using wider =
        std::conditional_t<std::is_signed_v<T>, signed_of_size<2 * sizeof(T)>, unsigned_of_size<2 * sizeof(T)>>;
    V extension{};
    if constexpr (std::is_signed_v<T>) extension = reinterpret<V>(v < V{});
    return widen_by_shuffles<To>(reinterpret<recut<wider, V>>(interleave_first_halves(v, extension, each_lane<V>{})));
  }
}

// SSE2 has no general byte shuffle, only ones that keep every second lane.
template <integer_vector To, integer_vector V>
SDFGXX_INLINE To narrow_by_shuffles(V v) {
  constexpr int ratio = sizeof(lane_t<V>) / sizeof(lane_t<To>);
  if constexpr (ratio == 1) {
    return unpadded<To>(v);
  } else {
    constexpr int stride = SDFGXX_VECTOR_BYTES == 16 ? 2 : ratio;
    using parts = recut<unsigned_of_size<sizeof(lane_t<V>) / stride>, V>;
    return narrow_by_shuffles<To>(every_nth_lane<stride>(reinterpret<parts>(v), each_lane<parts>{}));
  }
}

template <integer_vector To, integer_vector From>
SDFGXX_INLINE To convert_integers(From v) {
  constexpr bool little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
  if constexpr (sizeof(To) == sizeof(From)) {
    return reinterpret<To>(v);
  } else if constexpr (sizeof(To) > sizeof(From) && SDFGXX_VECTOR_BYTES == 16 && little_endian) {
    return widen_by_shuffles<To>(padded(v));
  } else if constexpr (sizeof(To) < sizeof(From) && SDFGXX_VECTOR_BYTES < 64 && little_endian) {
    return narrow_by_shuffles<To>(padded(v));
  } else {
    return cast_lanes<To>(v, each_lane<To>{});
  }
}

// static_cast, lane by lane.
template <vector To, vector From>
  requires(lanes_of<To> == lanes_of<From>)
SDFGXX_INLINE To convert(From v) {
#ifdef __clang__
  return __builtin_convertvector(v, To);
#else
  using integer = std::conditional_t<integer_vector<To>, lane_t<To>, lane_t<From>>;
  if constexpr (std::same_as<To, From>) {
    return v;
  } else if constexpr (integer_vector<To> && integer_vector<From>) {
    return convert_integers<To>(v);
  } else if constexpr (sizeof(integer) < 4) {
    return convert<To>(convert<vec<std::int32_t, lanes_of<To>>>(v));
  } else if constexpr (std::same_as<lane_t<From>, std::uint32_t> && std::same_as<lane_t<To>, double>) {
    // Written into the low bits of 2⁵², where they count in ones.
    return reinterpret<To>(convert<unsigned_for<To>>(v) | reinterpret<std::uint64_t>(0x1p52)) - 0x1p52;
  } else if constexpr (std::same_as<lane_t<From>, double> && std::same_as<lane_t<To>, std::uint32_t>) {
    return convert<To>(convert<vec<std::int64_t, lanes_of<To>>>(v));
  } else if constexpr (std::same_as<lane_t<From>, double> && std::same_as<lane_t<To>, float>) {
    return keep_rounding(cast_lanes<To>(v, each_lane<To>{}));
  } else if constexpr (sizeof(To) == sizeof(From)) {
    return __builtin_convertvector(v, To);
  } else {
    return cast_lanes<To>(v, each_lane<To>{});
  }
#endif
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
