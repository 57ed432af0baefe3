// Cuts a product into blocks that fit the caches, and decides which factors to pack.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/complex.hpp"
#include "sdfgxx/targets/cpu/product/packing.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

// Each block of the depth is summed apart, so this decides a cell's bits. Nothing else here does.
inline constexpr int64_t block_depth_bytes = 2048;

inline constexpr int64_t panel_bytes = 192 * 1024;  // Leaves room in L2 for the left factor and the result.
inline constexpr int64_t small_bytes = 16 * 1024;   // Stays in L1 in any layout.

// Rows and columns are counted in lanes here: each part of a complex line is a line of its own.
template <product_cell T>
class blocked_product {
 public:
  SDFGXX_INLINE blocked_product(const operand<T>& left, const operand<T>& right, const destination<T>& result)
      : left_(left), right_(right), result_(result) {}

  SDFGXX_COMPACT void run(block& scratch) {
    const int64_t rows = parts * left_.outer.size(), columns = parts * right_.outer.size(), depth = left_.depth.size();
    const int64_t block_depth = even_part(depth, block_depth_bytes / lane_bytes, lanes<lane>);
    const int64_t fitting_columns = smaller(panel_bytes / (block_depth * lane_bytes), most_block_lines);
    const int64_t block_columns = even_part(columns, fitting_columns / widest_strip * widest_strip, widest_strip);
    packs_left_ = !stays_in_cache(left_.depth, block_depth);
    packs_by_rows_ = parts == 1 && left_.depth.step() == 1;
    band_.is_packed = !right_.outer.is_contiguous() || !(stays_in_cache(right_.depth, block_depth) ||
                                                         (rows <= 128 && is_compact(right_.depth, block_depth)));
    const int64_t block_rows = packs_left_ ? even_part(rows, most_block_lines, tile_rows) : rows;
    const int64_t panel_cells = band_.is_packed ? round_up(block_columns, lanes<lane>) * block_depth : 0;
    const int64_t band_cells = packs_left_ ? round_up(block_rows, tile_rows) * block_depth : 0;
    panel_ = static_cast<lane*>(reserve(scratch, (panel_cells + band_cells) * lane_bytes));
    bands_ = panel_ + panel_cells;

    for (int64_t row = 0; row < rows; row += block_rows) {
      const int64_t row_count = smaller(block_rows, rows - row);
      for (int64_t k = 0; k < depth; k += block_depth) {
        band_.depth = smaller(block_depth, depth - k);
        if (packs_left_) prepare_left(excerpt_of(left_, row, row_count, k));
        for (int64_t column = 0; column < columns; column += block_columns) {
          band_.columns = smaller(block_columns, columns - column);
          prepare_right(column, k);
          multiply_block(row, row_count, column, k);
        }
      }
    }
  }

 private:
  using lane = lane_of<T>;
  static constexpr int64_t lane_bytes = sizeof(lane), parts = complex_number<T> ? 2 : 1, widest_strip = 3 * lanes<lane>;

  SDFGXX_INLINE static const lane* lanes_at(const T* cells) { return reinterpret_cast<const lane*>(cells); }

  SDFGXX_INLINE static bool stays_in_cache(const course& depth, int64_t steps) {
    return depth.is_even() && magnitude(depth.step()) * steps * parts * lane_bytes <= small_bytes;
  }

  // Such steps stream from L2 almost as fast as packed ones.
  SDFGXX_INLINE static bool is_compact(const course& depth, int64_t steps) {
    const int64_t step_bytes = magnitude(depth.step()) * parts * lane_bytes;
    return depth.is_even() && step_bytes < 1024 && step_bytes * steps <= 256 * 1024;
  }

  SDFGXX_COMPACT excerpt<lane> excerpt_of(const operand<T>& from, int64_t line, int64_t count, int64_t k) {
    from.outer.list(line / parts, count / parts, lines_);
    from.depth.list(k, band_.depth, steps_);
    if constexpr (complex_number<T>) {
      for (int64_t l = count - 1; l >= 0; --l) lines_[l] = 2 * lines_[l / 2] + l % 2;
      for (int64_t s = 0; s < band_.depth; ++s) steps_[s] *= 2;
    }
    return {lanes_at(from.cells), lines_, steps_, count, band_.depth, parts == 1 && from.depth.is_contiguous()};
  }

  SDFGXX_INLINE void prepare_left(const excerpt<lane>& from) {
    packs_by_rows_ ? pack_left_by_rows(from, bands_) : pack_left(from, bands_);
  }

  SDFGXX_INLINE void prepare_right(int64_t column, int64_t k) {
    band_.right_step = parts * right_.depth.step();
    band_.right = band_.is_packed ? panel_ : lanes_at(right_.cells) + k * band_.right_step + column;
    if (band_.is_packed) pack_right(excerpt_of(right_, column, band_.columns, k), panel_);
  }

  __attribute__((noinline)) void multiply_block(int64_t first_row, int64_t rows, int64_t column, int64_t k) {
    band<lane>& b = band_;
    b.left_step = packs_left_ && !packs_by_rows_ ? tile_rows : parts * left_.depth.step();
    b.next_left = tile_rows * (packs_left_ ? b.depth : left_.outer.step());
    for (int64_t done = 0; done < rows; done += tile_rows) {
      const int64_t row = first_row + done;
      b.rows = smaller(tile_rows, rows - done);
      for (int r = 0; r < tile_rows; ++r) {
        const int64_t own = smaller(r, b.rows - 1), line = row + own;
        b.left[r] = packs_left_ ? bands_ + done * b.depth + own * (packs_by_rows_ ? b.depth : 1)
                                : lanes_at(left_.cells + left_.outer[line / parts]) + line % parts + k * b.left_step;
      }
      const destination<T> to{result_.cells + row / parts * result_.row_stride + column / parts, result_.row_stride,
                              result_.overwrites && k == 0};
      if constexpr (complex_number<T>) {
        multiply_complex_band<T>(b, {left_, right_, row / 2, column / 2, k}, to);
      } else {
        b.result = to;
        multiply_band(b);
      }
    }
  }

  const operand<T>& left_;
  const operand<T>& right_;
  destination<T> result_;
  bool packs_left_, packs_by_rows_;
  lane *panel_, *bands_;
  band<lane> band_;
  int64_t lines_[most_block_lines], steps_[std::size_t{block_depth_bytes / lane_bytes}];
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
