#include "sdfgxx/targets/cpu/simd/vector.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>

namespace {

namespace simd = sdfgxx::detail::simd;
using simd::lane_t;
using simd::lanes_of;
using simd::vec;
using std::int16_t, std::int32_t, std::int64_t, std::int8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

// The most lanes that fit a register in each of the types.
template <class... T>
constexpr int most_lanes = std::min({16, SDFGXX_VECTOR_BYTES / static_cast<int>(sizeof(T))...});

template <class T>
using widest = vec<T, most_lanes<T>>;

static_assert(simd::vector<vec<float, 2>> && !simd::vector<float> && !simd::vector<float*>);
static_assert(!simd::vector<float[4]> && !simd::vector<std::array<float, 4>>);
static_assert(std::same_as<simd::mask_for<vec<double, 2>>, vec<int64_t, 2>>);

template <class V, class F>
V generate(F lane) {
  V v{};
  for (int l = 0; l < lanes_of<V>; ++l) v[l] = static_cast<lane_t<V>>(lane(l));
  return v;
}

template <class V>
bool same_bytes(V a, V b) {
  return __builtin_memcmp(&a, &b, sizeof a) == 0;
}

// Any value for which static_cast<To> is defined.
template <class From, class To>
From convertible_value(std::mt19937_64& random) {
  if constexpr (std::integral<From>) {
    return static_cast<From>(random());
  } else if constexpr (std::integral<To>) {
    return static_cast<From>(static_cast<To>(random())) * static_cast<From>(0.999);
  } else {
    return static_cast<From>(static_cast<int64_t>(random())) / 3;
  }
}

template <class From, class To, int L>
bool converts() {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const auto from = generate<vec<From, L>>([&](int) { return convertible_value<From, To>(random); });
    const auto to = simd::convert<vec<To, L>>(from);
    for (int l = 0; l < L; ++l) {
      if (to[l] != static_cast<To>(from[l])) return false;
    }
  }
  return true;
}

template <class From, class... To>
void check_conversions_to() {
  const std::array results{(converts<From, To, 2>() && converts<From, To, most_lanes<From, To>>())...};
  for (std::size_t target = 0; target < results.size(); ++target) CHECK_MESSAGE(results[target], "target ", target);
}

template <class V, class MaskLane>
bool masks_work() {
  constexpr int L = lanes_of<V>;
  if constexpr (L <= most_lanes<MaskLane>) {
    const V a = simd::iota<V>();
    const V b = a + simd::splat<V>(20);
    for (unsigned pattern = 0; pattern < 1u << L; ++pattern) {
      const auto on = [&](int l) { return (pattern >> l & 1) != 0; };
      const auto mask = generate<vec<MaskLane, L>>([&](int l) { return on(l) ? -1 : 0; });
      const V expected = generate<V>([&](int l) { return on(l) ? l : l + 20; });
      if (simd::bits(mask) != pattern || simd::any(mask) != (pattern != 0)) return false;
      if (simd::all(mask) != (pattern + 1 == 1u << L) || !same_bytes(simd::select(mask, a, b), expected)) return false;
    }
  }
  return true;
}

#define SHAPES                                                                                                       \
  vec<uint8_t, 2>, vec<int8_t, 4>, widest<uint8_t>, vec<int16_t, 4>, widest<uint16_t>, vec<float, 2>, widest<float>, \
      vec<int64_t, 2>, widest<double>

TEST_CASE("simd: splat keeps the sign of zero") {
  const auto zeros = simd::splat<widest<float>>(-0.0f);
  for (int l = 0; l < most_lanes<float>; ++l) CHECK(std::signbit(zeros[l]));
}

TEST_CASE_TEMPLATE("simd: convert is static_cast in each lane", From, int8_t, uint8_t, int16_t, uint16_t, int32_t,
                   uint32_t, int64_t, uint64_t, float, double) {
  check_conversions_to<From, int8_t, uint16_t, int32_t, uint32_t, int64_t, float, double>();
}

TEST_CASE_TEMPLATE("simd: every mask, in every lane width", V, SHAPES) {
  CHECK(masks_work<V, int8_t>());
  CHECK(masks_work<V, int16_t>());
  CHECK(masks_work<V, int32_t>());
  CHECK(masks_work<V, int64_t>());
}

TEST_CASE_TEMPLATE("simd: a comparison is a mask", V, SHAPES) {
  CHECK(simd::bits(simd::iota<V>() == simd::splat<V>(1)) == 2);
}

TEST_CASE_TEMPLATE("simd: reverse and fold", V, SHAPES) {
  constexpr int L = lanes_of<V>;
  CHECK(same_bytes(simd::reverse(simd::iota<V>()), generate<V>([](int l) { return L - 1 - l; })));
  constexpr int lane_sum = L * (L - 1) / 2;
  CHECK(simd::fold(simd::iota<V>(), [](V a, V b) { return a + b; }) == static_cast<lane_t<V>>(lane_sum));
}

TEST_CASE("simd: fold combines the halves first") {
  using V = vec<int32_t, 4>;
  CHECK(simd::fold(V{1, 2, 3, 4}, [](V a, V b) { return a * 100 + b; }) == 103 * 100 + 204);
}

}  // namespace
