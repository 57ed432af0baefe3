// The product of a warp's fragments: NVIDIA's mma.m16n8k16 at width 32, and AMD's MFMA 16x16x16 at width 64.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/simt/warps.hpp"
#include "sdfgxx/targets/gpu/thread.hpp"

namespace sdfgxx::detail::emulation {

template <narrow_real Factor>
struct lane_fragments {
  float* sums;
  const fragments<Factor>* factors;

  SDFGXX_INLINE static const lane_fragments& at(const simt_warps::seat& seat) {
    return *reinterpret_cast<const lane_fragments*>(seat.given);
  }
  SDFGXX_INLINE static float cell(const std::uint32_t* words, int n) {
    return Factor::from_bits(words[n / 2] >> n % 2 * 16);
  }
};

template <int Width>
struct warp_matrices {
  static constexpr int columns = Width / 4;
  float left[16][16], right[16][unsigned{columns}], sums[16][unsigned{columns}];

  SDFGXX_INLINE float& left_of(int lane, int n) {
    return Width == 64 ? left[lane % 16][lane / 16 * 4 + n]
                       : left[lane / 4 + n / 2 % 2 * 8][lane % 4 * 2 + n % 2 + n / 4 * 8];
  }
  SDFGXX_INLINE float& right_of(int lane, int n) {
    return Width == 64 ? right[lane / 16 * 4 + n][lane % 16] : right[lane % 4 * 2 + n % 2 + n / 2 * 8][lane / 4];
  }
  SDFGXX_INLINE float& sum_of(int lane, int n) {
    return Width == 64 ? sums[lane / 16 * 4 + n][lane % 16] : sums[lane / 4 + n / 2 * 8][lane % 4 * 2 + n % 2];
  }
};

// Each seat gives the address of a lane_fragments.
template <narrow_real Factor, int Width>
__attribute__((noinline)) void multiply_fragments(const simt_warps::seat* seats) {
  using own = lane_fragments<Factor>;
  warp_matrices<Width> m;
  for (int lane = 0; lane < Width; ++lane) {
    const own& given = own::at(seats[lane]);
    for (int n = 0; n < 256 / Width; ++n) m.left_of(lane, n) = own::cell(given.factors->left, n);
    for (int n = 0; n < 4; ++n) {
      m.right_of(lane, n) = own::cell(given.factors->right, n);
      m.sum_of(lane, n) = given.sums[n];
    }
  }
  for (int k = 0; k < 16; ++k)
    for (int row = 0; row < 16; ++row)
      for (int column = 0; column < m.columns; ++column) m.sums[row][column] += m.left[row][k] * m.right[k][column];
  for (int lane = 0; lane < Width; ++lane)
    for (int n = 0; n < 4; ++n) own::at(seats[lane]).sums[n] = m.sum_of(lane, n);
}

}  // namespace sdfgxx::detail::emulation
