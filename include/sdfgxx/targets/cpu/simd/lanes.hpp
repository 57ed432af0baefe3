// The vector types, and the operations that make vectors or move their lanes without looking at them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "sdfgxx/support/config.hpp"

// Instructions that vector extensions cannot express are inline assembly: <immintrin.h> takes half a second to parse,
// and the builtins behind it differ between compilers. Mixing the SSE and AVX encodings stalls, hence this prefix.
#ifdef __AVX__
#define SDFGXX_VEX "v"
#else
#define SDFGXX_VEX ""
#endif

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// g++ drops attributes from alias templates.
template <class T, int L>
struct vector_of {
  typedef T type __attribute__((vector_size(sizeof(T) * std::size_t{L})));
};

template <class T, int L>
using vec = typename vector_of<T, L>::type;

template <class V>
concept vector = !std::is_class_v<V> && requires(V v) {
  v[0];
  v* v;
};

template <vector V>
using lane_t = std::remove_cvref_t<decltype(std::declval<V&>()[0])>;

template <vector V>
inline constexpr int lanes_of = static_cast<int>(sizeof(V) / sizeof(lane_t<V>));

template <class V>
concept integer_vector = vector<V> && std::integral<lane_t<V>>;

template <class V>
concept real_vector = vector<V> && std::floating_point<lane_t<V>>;

template <std::size_t Bytes>
using signed_of_size = std::conditional_t<(Bytes <= 2), std::conditional_t<Bytes == 1, std::int8_t, std::int16_t>,
                                          std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>;

template <std::size_t Bytes>
using unsigned_of_size = std::make_unsigned_t<signed_of_size<Bytes>>;

// What comparing two V gives: each lane is 0 or -1.
template <vector V>
using mask_for = vec<signed_of_size<sizeof(lane_t<V>)>, lanes_of<V>>;

template <vector V>
using unsigned_for = vec<unsigned_of_size<sizeof(lane_t<V>)>, lanes_of<V>>;

// The bytes of V, cut into lanes of T.
template <class T, vector V>
using recut = vec<T, static_cast<int>(sizeof(V) / sizeof(T))>;

template <int... Lane>
using lane_list = std::integer_sequence<int, Lane...>;

template <vector V>
using each_lane = std::make_integer_sequence<int, lanes_of<V>>;

template <class To, class From>
  requires(sizeof(To) == sizeof(From))
SDFGXX_INLINE To reinterpret(From from) {
  return __builtin_bit_cast(To, from);
}

// Subtracting zero is free and keeps -0.0; adding it is neither.
template <vector V>
SDFGXX_INLINE V splat(lane_t<V> x) {
  return x - V{};
}

template <vector V, int... Lane>
SDFGXX_INLINE V iota(lane_list<Lane...>) {
  return V{static_cast<lane_t<V>>(Lane)...};
}

template <vector V>
SDFGXX_INLINE V iota() {
  return iota<V>(each_lane<V>{});
}

// Lane l of the result is lane From[l] of a followed by b.
template <int... From, vector V>
  requires(sizeof...(From) == lanes_of<V>)
SDFGXX_INLINE V shuffle(V a, V b) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, From...);
#else
  return __builtin_shuffle(a, b, mask_for<V>{From...});
#endif
}

// Instructions work on 16 bytes at least.
template <vector V>
using padded_t = std::conditional_t<(sizeof(V) < 16), vec<lane_t<V>, static_cast<int>(16 / sizeof(lane_t<V>))>, V>;

// The added lanes are zero, so they are off in a mask.
template <vector V>
SDFGXX_INLINE padded_t<V> padded(V v) {
  if constexpr (sizeof(V) >= 16) {
    return v;
  } else {
    using word = unsigned_of_size<sizeof(V)>;
    return reinterpret<padded_t<V>>(recut<word, padded_t<V>>{reinterpret<word>(v), 0});
  }
}

// The first bytes of a register, as a V.
template <vector V, vector Register>
  requires(sizeof(V) == sizeof(Register) || sizeof(V) <= 8 || sizeof(V) == 16)
SDFGXX_INLINE V unpadded(Register whole) {
  if constexpr (sizeof(V) == sizeof(Register)) {
    return reinterpret<V>(whole);
  } else if constexpr (sizeof(V) == 16) {
    const auto words = reinterpret<recut<std::uint64_t, Register>>(whole);
    return reinterpret<V>(vec<std::uint64_t, 2>{words[0], words[1]});
  } else {
    using word = unsigned_of_size<sizeof(V)>;
    const auto words = reinterpret<recut<word, Register>>(whole);
    return reinterpret<V>(word{words[0]});
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
