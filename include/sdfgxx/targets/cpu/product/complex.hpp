// Complex products, from the four real products of their factors' parts.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/packing.hpp"
#include "sdfgxx/targets/cpu/product/tile.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

// Where a band lies in the whole product.
template <complex_number T>
struct band_origin {
  const operand<T>& left;
  const operand<T>& right;
  int64_t row, column, step;
};

template <complex_number T>
SDFGXX_COLD T plain_sum(const band_origin<T>& at, int64_t row, int64_t column, int64_t depth) {
  const T* const left = at.left.cells + at.left.outer[at.row + row];
  const T* const right = at.right.cells + at.right.outer[at.column + column];
  T sum = -T{};
  for (int64_t k = at.step; k < at.step + depth; ++k) sum += left[at.left.depth[k]] * right[at.right.depth[k]];
  return sum;
}

// The band's rows and columns are real and imaginary parts in turn.
template <complex_number T>
SDFGXX_INLINE void multiply_complex_band(band<lane_of<T>> b, const band_origin<T>& at, const destination<T>& result) {
  lane_of<T> sums[tile_rows * most_block_lines];
  b.result = {sums, b.columns, true};
  multiply_band(b);
  for (int64_t row = 0; row < b.rows / 2; ++row) {
    const lane_of<T>*by_real = sums + 2 * row * b.columns, *by_imaginary = by_real + b.columns;
    T* const cells = result.cells + row * result.row_stride;
    for (int64_t column = 0; column < b.columns / 2; ++column, by_real += 2, by_imaginary += 2) {
      T sum{by_real[0] - by_imaginary[1], by_real[1] + by_imaginary[0]};
      // std::complex has rules of its own for infinities, and its terms may cancel before they overflow.
      if (!__builtin_isfinite(sum.real() + sum.imag())) sum = plain_sum(at, row, column, b.depth);
      cells[column] = result.overwrites ? sum : cells[column] + sum;
    }
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
