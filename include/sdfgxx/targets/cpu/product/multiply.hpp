// The built-in matrix product, on one thread.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/blocking.hpp"
#include "sdfgxx/targets/cpu/product/operands.hpp"
#include "sdfgxx/targets/cpu/product/thin.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {
namespace products {

template <product_cell T>
SDFGXX_COMPACT void store_empty_sums(const destination<T>& result, int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) result.cells[row * result.row_stride + column] = -T{};
  }
}

// Planning a product this small would take longer than computing it.
template <product_lane T>
SDFGXX_INLINE bool is_tiny(const operand<T>& left, const operand<T>& right) {
  return left.outer.size() <= 32 && right.outer.size() <= 32 && left.depth.size() <= 32 && left.outer.is_even() &&
         left.depth.is_even() && right.outer.is_contiguous() && right.depth.is_even();
}

template <product_lane T>
SDFGXX_INLINE void multiply_tiny(const operand<T>& left, const operand<T>& right, const destination<T>& result) {
  for (int64_t row = 0; row < left.outer.size(); row += tile_rows) {
    const destination<T> rows{result.cells + row * result.row_stride, result.row_stride, result.overwrites};
    multiply_band(band_in_place(plain(left).from(row, 0), plain(right), left.depth.size(), rows));
  }
}

template <product_cell T>
SDFGXX_INLINE void multiply_filled(const operand<T>& left, const operand<T>& right, const destination<T>& result,
                                   block& scratch) {
  if constexpr (product_lane<T>) {
    if (is_tiny(left, right)) return multiply_tiny(left, right, result);
    const bool has_few_rows = is_thin(right, left), has_few_columns = is_thin(left, right);
    if (has_few_columns && (!has_few_rows || right.outer.size() < left.outer.size())) {
      return multiply_thin<T>(left, right, {result.cells, 1, result.overwrites}, result.row_stride, scratch);
    }
    if (has_few_rows) return multiply_thin(right, left, result, 1, scratch);
  }
  blocked_product<T>(left, right, result).run(scratch);
}

}  // namespace products

// Sums start from -0.0. With more than four rows and columns, a cell's bits do not depend on how many there are.
template <product_cell T>
__attribute__((noinline)) void multiply(const product<T>& p, block& scratch) {
  const products::operand<T> left(p.left), right(p.right);
  const products::destination<T> result{p.result, p.row_stride, p.overwrites};
  if (left.outer.size() == 0 || right.outer.size() == 0) return;
  if (left.depth.size() != 0) {
    products::multiply_filled(left, right, result, scratch);
  } else if (p.overwrites) {
    products::store_empty_sums(result, left.outer.size(), right.outer.size());
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
