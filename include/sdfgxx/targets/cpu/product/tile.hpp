// The innermost loops of a product: a tile of the result, summed in registers.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/operands.hpp"
#include "sdfgxx/targets/cpu/product/registers.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

// Three vectors of sums for each row, three of the right factor and one of the left must fit the registers.
#ifdef __aarch64__
inline constexpr int tile_rows = 6;
#else
inline constexpr int tile_rows = SDFGXX_VECTOR_BYTES == 64 ? 8 : 4;
#endif

// How many vectors wide the next strip of tiles is. One vector has too few sums to hide their latency, so four are
// cut in halves. A last, partial vector is a strip of its own.
SDFGXX_INLINE constexpr int strip_vectors(int64_t whole_vectors_left) {
  if (whole_vectors_left == 4 || whole_vectors_left == 2) return 2;
  return whole_vectors_left < 2 ? 1 : 3;
}

// Up to tile_rows rows of the result, over one block of the depth.
template <product_lane T>
struct band {
  const T* left[tile_rows];  // Rows that the result lacks repeat one that it has.
  int64_t left_step;
  int64_t next_left;  // From these rows to the next band's.
  const T* right;
  int64_t right_step;  // Of a right factor that is read in place.
  bool is_packed;
  int64_t rows, columns, depth;
  destination<T> result;
};

// The first rows of a left factor, by a right factor whose columns are contiguous.
template <product_lane T>
SDFGXX_INLINE band<T> band_in_place(const plain_matrix<T>& left, const plain_matrix<T>& right, int64_t depth,
                                    const destination<T>& result) {
  band<T> b;
  SDFGXX_UNROLL
  for (int r = 0; r < tile_rows; ++r) b.left[r] = left.line_or_last(r);
  b.left_step = left.depth_step;
  b.next_left = 0;
  b.right = right.cells;
  b.right_step = right.depth_step;
  b.is_packed = false;
  b.rows = smaller(tile_rows, left.lines);
  b.columns = right.lines;
  b.depth = depth;
  b.result = result;
  return b;
}

// Only a tile of one vector may be partial. The processor does not foresee the steps of a right factor that is read in
// place, so `FetchesRight` asks for them.
template <int Vectors, bool FetchesRight, product_lane T>
class tile {
 public:
  // Not inlined: a caller's loop would keep a constant in a register that the sums need.
  __attribute__((noinline)) static void multiply(const band<T>& b, int64_t column, const T* upcoming) {
    tile t(b.columns - column);
    const T* const right = b.right + (b.is_packed ? column * b.depth : column);
    const int64_t right_step = b.is_packed ? Vectors * lanes<T> : b.right_step, left_step = b.left_step;
    int64_t left_at = 0, right_at = 0;
    int64_t k = b.depth;
    for (; Vectors > 1 && k >= steps_at_once; k -= steps_at_once) {
      prefetch(upcoming, left_at);
      SDFGXX_UNROLL_LONG
      for (int s = 0; s < steps_at_once; ++s, left_at += left_step, right_at += right_step) {
        t.add_step(b.left, left_at, right + right_at);
        if constexpr (FetchesRight) fetch_step(right, right_at + steps_ahead * right_step);
      }
    }
    for (; k > 0; --k, left_at += left_step, right_at += right_step) t.add_step(b.left, left_at, right + right_at);
    t.store(b.result, column, b.rows);
  }

 private:
  using V = lanes_of_cells<T>;
  static constexpr int steps_at_once = 4, steps_ahead = 8, line_cells = 64 / sizeof(T);

  SDFGXX_INLINE static void fetch_step(const T* right, int64_t distance) {
    SDFGXX_UNROLL
    for (int cell = 0; cell < Vectors * lanes<T>; cell += line_cells) prefetch(right, distance + cell);
  }

  SDFGXX_INLINE explicit tile(int64_t columns_left)
      : width_(Vectors == 1 ? smaller(columns_left, lanes<T>) : lanes<T>) {
    SDFGXX_UNROLL
    for (int r = 0; r < tile_rows; ++r) {
      SDFGXX_UNROLL
      for (int v = 0; v < Vectors; ++v) sums_[r][v] = simd::splat<V>(empty_sum<T>);
    }
  }

  SDFGXX_INLINE V load(const T* cells) const {
    if constexpr (Vectors == 1) return simd::load<V>(cells, first_lanes<T>(width_));
    return simd::load<V>(cells);
  }

  SDFGXX_INLINE void add_step(const T* const* left, int64_t left_at, const T* right) {
    V across[unsigned{Vectors}];
    SDFGXX_UNROLL
    for (int v = 0; v < Vectors; ++v) across[v] = load(right + v * lanes<T>);
    SDFGXX_UNROLL
    for (int r = 0; r < tile_rows; ++r) {
      const V down = simd::splat<V>(left[r][left_at]);
      SDFGXX_UNROLL
      for (int v = 0; v < Vectors; ++v) sums_[r][v] = add_product(sums_[r][v], down, across[v]);
    }
  }

  SDFGXX_INLINE void store(const destination<T> result, int64_t column, int64_t rows) const {
    SDFGXX_UNROLL
    for (int r = 0; r < tile_rows; ++r) {
      if (r >= rows) break;
      SDFGXX_UNROLL
      for (int v = 0; v < Vectors; ++v) {
        T* const cells = result.cells + r * result.row_stride + column + v * lanes<T>;
        const V sum = result.overwrites ? sums_[r][v] : load(cells) + sums_[r][v];
        Vectors == 1 ? store_first(cells, sum, width_) : simd::store(cells, sum);
      }
    }
  }

  V sums_[tile_rows][unsigned{Vectors}];
  int64_t width_;
};

template <product_lane T>
SDFGXX_INLINE void multiply_band(const band<T>& b) {
  for (int64_t column = 0, strip = 0; column < b.columns; ++strip) {
    const T* const upcoming = ahead_of(b.left[strip % tile_rows], b.next_left);  // One row of the next band.
    const int vectors = strip_vectors((b.columns - column) / lanes<T>);
    if (vectors == 3) (b.is_packed ? tile<3, false, T>::multiply : tile<3, true, T>::multiply)(b, column, upcoming);
    if (vectors == 2) tile<2, true, T>::multiply(b, column, upcoming);
    if (vectors == 1) tile<1, false, T>::multiply(b, column, upcoming);
    column += vectors * lanes<T>;
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
