// Cuts a product into blocks that fit the caches, and decides which factors to pack.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/packing.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

// Each block of the depth is summed apart, so this decides a cell's bits. Nothing else here does.
inline constexpr int64_t block_depth_bytes = 2048;

inline constexpr int64_t panel_bytes = 192 * 1024;  // Leaves room in L2 for the left factor and the result.
inline constexpr int64_t small_bytes = 16 * 1024;   // Stays in L1 in any layout.

template <product_lane T>
class blocked_product {
 public:
  SDFGXX_COMPACT blocked_product(const operand<T>& left, const operand<T>& right) : left_(left), right_(right) {
    constexpr int64_t cell = sizeof(T), strip = 3 * lanes<T>;
    depth_ = even_part(left.depth.size(), block_depth_bytes / cell, lanes<T>);
    const int64_t fitting = smaller(panel_bytes / (depth_ * cell), most_panel_columns) / strip * strip;
    columns_ = even_part(right.outer.size(), fitting, strip);
    const auto is_small = [&](const course& depth) { return magnitude(depth.step()) * depth_ * cell <= small_bytes; };
    packs_left_ = !left.depth.is_even() || !is_small(left.depth);
    packs_right_ = !right.depth.is_even() || !right.outer.is_contiguous() || !is_small(right.depth);
  }

  int64_t scratch_cells() const {
    return panel_cells() + (packs_left_ ? round_up(smaller(left_.outer.size(), gathered_rows), tile_rows) * depth_ : 0);
  }

  SDFGXX_COMPACT void run(const destination<T>& result, T* scratch) const {
    int64_t lines[most_panel_columns], steps[block_depth_bytes / sizeof(T)];
    band<T> b;
    b.right_step = right_.depth.step();
    b.is_packed = packs_right_;
    for (int64_t column = 0; column < right_.outer.size(); column += columns_) {
      b.columns = smaller(columns_, right_.outer.size() - column);
      if (packs_right_) right_.outer.list(column, b.columns, lines);
      for (int64_t k = 0; k < left_.depth.size(); k += depth_) {
        b.depth = smaller(depth_, left_.depth.size() - k);
        b.right = packs_right_ ? scratch : right_.cells + k * b.right_step + column;
        if (packs_right_) {
          right_.depth.list(k, b.depth, steps);
          pack_right<T>({right_.cells, lines, steps, b.columns, b.depth}, right_.depth.is_contiguous(), scratch);
        }
        if (packs_left_) left_.depth.list(k, b.depth, steps);
        b.result = {result.cells + column, result.row_stride, result.overwrites && k == 0};
        run_rows(b, k, steps, scratch + panel_cells());
      }
    }
  }

 private:
  int64_t panel_cells() const { return packs_right_ ? round_up(columns_, lanes<T>) * depth_ : 0; }

  SDFGXX_INLINE void run_rows(band<T>& b, int64_t k, const int64_t* steps, T* bands) const {
    T* const result = b.result.cells;
    b.left_step = packs_left_ ? tile_rows : left_.depth.step();
    b.next_left = packs_left_ ? 0 : tile_rows * left_.outer.step();
    for (int64_t first = 0; first < left_.outer.size(); first += gathered_rows) {
      const int64_t count = smaller(gathered_rows, left_.outer.size() - first);
      int64_t lines[gathered_rows];
      left_.outer.list(first, count, lines);
      if (packs_left_) pack_left<T>({left_.cells, lines, steps, count, b.depth}, bands);
      for (int64_t row = 0; row < count; row += tile_rows) {
        b.rows = smaller(tile_rows, count - row);
        for (int r = 0; r < tile_rows; ++r) {
          b.left[r] = packs_left_ ? bands + row * b.depth + r
                                  : left_.cells + lines[row + smaller(r, b.rows - 1)] + k * b.left_step;
        }
        b.result.cells = result + (first + row) * b.result.row_stride;
        multiply_band(b);
      }
    }
  }

  const operand<T>&left_, &right_;
  int64_t depth_, columns_;  // Of a block.
  bool packs_left_, packs_right_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
