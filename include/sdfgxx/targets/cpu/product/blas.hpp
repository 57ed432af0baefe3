// Hands a whole product to CBLAS, where the BLAS component is on.
#pragma once

#include <concepts>
#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/operands.hpp"

#ifdef SDFGXX_BLAS
#include <cblas.h>
#endif

namespace sdfgxx::detail::inline SDFGXX_BUILD {

#ifdef SDFGXX_BLAS
namespace products {

// How CBLAS is told of a matrix. Its `leading` dimension is zero if it cannot be.
struct blas_layout {
  bool is_row_major = false;
  int leading = 0;
};

constexpr blas_layout layout_for_blas(int64_t rows, int64_t row_stride, int64_t columns, int64_t column_stride) {
  const bool is_row_major = column_stride == 1;
  const int64_t leading = is_row_major ? row_stride : column_stride;
  const bool is_plain = is_row_major ? leading >= columns : row_stride == 1 && leading >= rows;
  if (!is_plain || rows > INT32_MAX || columns > INT32_MAX || leading > INT32_MAX) return {};
  return {is_row_major, static_cast<int>(leading)};
}

inline blas_layout layout_for_blas(const course& rows, const course& columns) {
  if (!rows.is_even() || !columns.is_even()) return {};
  return layout_for_blas(rows.size(), rows.step(), columns.size(), columns.step());
}

// The built-in paths for small and thin products start sooner, and pack nothing.
constexpr bool is_worth_a_library(int64_t rows, int64_t columns, int64_t depth) {
  const double terms = static_cast<double>(rows) * static_cast<double>(columns) * static_cast<double>(depth);
  return smaller(smaller(rows, columns), depth) > 4 && terms >= 64 * 64 * 64;
}

template <product_cell T>
bool call_gemm(const product<T>& p, int64_t column_stride) {
  const operand<T> left(p.left), right(p.right);
  const int64_t rows = left.outer.size(), columns = right.outer.size(), depth = left.depth.size();
  const blas_layout a = layout_for_blas(left.outer, left.depth), b = layout_for_blas(right.depth, right.outer);
  const blas_layout c = layout_for_blas(rows, p.row_stride, columns, column_stride);
  if (!is_worth_a_library(rows, columns, depth) || a.leading == 0 || b.leading == 0 || c.leading == 0) return false;

  const auto seen_from_result = [&](blas_layout x) {
    return x.is_row_major == c.is_row_major ? CblasNoTrans : CblasTrans;
  };
  const auto call = [&](auto gemm, auto of_product, auto of_result) {
    gemm(c.is_row_major ? CblasRowMajor : CblasColMajor, seen_from_result(a), seen_from_result(b),
         static_cast<int>(rows), static_cast<int>(columns), static_cast<int>(depth), of_product, left.cells, a.leading,
         right.cells, b.leading, of_result, p.result, c.leading);
  };
  const T one = 1, kept = p.overwrites ? T{} : one;  // With a factor of zero, the result is not read.
  if constexpr (std::same_as<T, float>) call(cblas_sgemm, one, kept);
  if constexpr (std::same_as<T, double>) call(cblas_dgemm, one, kept);
  if constexpr (std::same_as<T, std::complex<float>>) call(cblas_cgemm, &one, &kept);
  if constexpr (std::same_as<T, std::complex<double>>) call(cblas_zgemm, &one, &kept);
  return true;
}

}  // namespace products
#endif

// The result's cell (row, column) is at row * row_stride + column * column_stride. Returns false, having done nothing,
// if it declines. Signed zeros and complex infinities are as the library makes them.
template <product_cell T>
bool multiply_by_blas([[maybe_unused]] const product<T>& p, [[maybe_unused]] int64_t column_stride) {
#ifdef SDFGXX_BLAS
  if constexpr (!std::integral<T>) return products::call_gemm(p, column_stride);
#endif
  return false;
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
