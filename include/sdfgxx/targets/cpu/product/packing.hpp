// Copies blocks of the factors into the order in which tiles read them.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/tile.hpp"
#include "sdfgxx/targets/cpu/simd/transpose.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

inline constexpr int most_block_lines = 576;

// A block of a factor, by the offsets of its lines (rows or columns) and of its steps in depth.
template <product_lane T>
struct excerpt {
  const T* cells;
  const int64_t *lines, *steps;
  int64_t line_count, depth;
  bool has_contiguous_depth;
};

// Where a few adjacent lines go. Step k of them starts at to[k * stride].
template <product_lane T>
struct slice {
  T* to;
  int stride;
  int run;  // How many of the first lines are neighbours in memory.
};

SDFGXX_INLINE int leading_run(const int64_t* offsets, int64_t count) {
  int run = 1;
  while (run < count && offsets[run] == offsets[0] + run) ++run;
  return run;
}

// Any block, in slices of Width lines. The last slice is filled up with copies of its last line.
template <int Width, product_lane T>
__attribute__((noinline)) void copy_slices(const excerpt<T>& from, int64_t first_step, const slice<T>* slices) {
  constexpr int64_t steps_at_once = 16;  // Few enough to stay in cache until the next slice reads its part of them.
  for (int64_t begin = first_step; begin < from.depth; begin += steps_at_once) {
    const int64_t end = smaller(begin + steps_at_once, from.depth);
    for (int64_t line = 0; line < from.line_count; line += Width) {
      const slice<T> s = slices[line / Width];
      if (s.run == Width) {
        const T* const cells = from.cells + from.lines[line];
        for (int64_t k = begin; k < end; ++k) {
          __builtin_memcpy(s.to + k * s.stride, cells + from.steps[k], Width * sizeof(T));
          prefetch(cells, from.steps[smaller(k + steps_at_once, from.depth - 1)]);
        }
        continue;
      }
      for (int l = 0; l < Width; ++l) {
        const T* const cells = from.cells + from.lines[smaller(line + l, from.line_count - 1)];
        for (int64_t k = begin; k < end; ++k) s.to[k * s.stride + l] = cells[from.steps[k]];
      }
    }
  }
}

// A block whose depth is contiguous, as far as whole squares reach. Returns the number of steps done.
template <product_lane T>
__attribute__((noinline)) int64_t transpose_slices(const excerpt<T>& from, const slice<T>* slices) {
  const int64_t depth = from.depth / lanes<T> * lanes<T>;
  for (int64_t line = 0; line < from.line_count; line += lanes<T>) {
    const slice<T> s = slices[line / lanes<T>];
    const T* lines[lanes<T>];
    SDFGXX_UNROLL
    for (int l = 0; l < lanes<T>; ++l) {
      lines[l] = from.cells + from.steps[0] + from.lines[smaller(line + l, from.line_count - 1)];
    }
    const int64_t ahead = from.lines[smaller(line + lanes<T>, from.line_count - 1)] - from.lines[line];
    for (int64_t k = 0; k < depth; k += lanes<T>) {
      lanes_of_cells<T> square[lanes<T>];
      SDFGXX_UNROLL
      for (int l = 0; l < lanes<T>; ++l) {
        square[l] = simd::load<lanes_of_cells<T>>(lines[l] + k);
        prefetch(lines[l] + k, ahead);
      }
      simd::transpose(square);
      SDFGXX_UNROLL
      for (int l = 0; l < lanes<T>; ++l) simd::store(s.to + (k + l) * s.stride, square[l]);
    }
  }
  return depth;
}

// The strip that starts at column c starts at panel[c * depth], and holds its steps one after another.
template <product_lane T>
SDFGXX_COMPACT void pack_right(const excerpt<T>& from, T* panel) {
  slice<T> slices[most_block_lines / lanes<T>];
  for (int64_t column = 0; column < from.line_count;) {
    const int width = strip_vectors((from.line_count - column) / lanes<T>) * lanes<T>;
    T* const strip = panel + column * from.depth;
    for (int done = 0; done < width; done += lanes<T>, column += lanes<T>) {
      const int run = leading_run(from.lines + column, smaller(lanes<T>, from.line_count - column));
      slices[column / lanes<T>] = {strip + done, width, run};
    }
  }
  copy_slices<lanes<T>>(from, from.has_contiguous_depth ? transpose_slices(from, slices) : 0, slices);
}

// The band that starts at row r starts at bands[r * depth], and holds its steps one after another.
template <product_lane T>
SDFGXX_COMPACT void pack_left(const excerpt<T>& from, T* bands) {
  slice<T> slices[most_block_lines / tile_rows];
  for (int64_t row = 0; row < from.line_count; row += tile_rows) {
    const int run = leading_run(from.lines + row, smaller(tile_rows, from.line_count - row));
    slices[row / tile_rows] = {bands + row * from.depth, tile_rows, run};
  }
  copy_slices<tile_rows>(from, 0, slices);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
