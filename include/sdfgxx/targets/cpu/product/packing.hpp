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

// Copies some steps of `count` neighbouring lines into a slice, from its lane `first` on.
template <int Width, product_lane T>
SDFGXX_INLINE void copy_run(const T* cells, const int64_t* steps, int64_t depth, T* to, int stride, int first,
                            int count) {
  if constexpr (Width == lanes<T> && SDFGXX_VECTOR_BYTES > 16) {
    if (count > 1) {
      using V = lanes_of_cells<T>;
      const auto mask = first_lanes<T>(first + count) & ~first_lanes<T>(first);
      for (int64_t k = 0; k < depth; ++k, to += stride) {
        const V run = simd::load<V>(ahead_of(cells, steps[k] - first), mask);
        simd::store(to, first == 0 ? run : simd::select(mask, run, simd::load<V>(to)));
      }
      return;
    }
  }
  for (int l = 0; l < count; ++l) {
    for (int64_t k = 0; k < depth; ++k) to[k * stride + first + l] = cells[steps[k] + l];
  }
}

// Any block, in slices of Width lines.
template <int Width, product_lane T>
__attribute__((noinline)) void copy_slices(const excerpt<T> from, int64_t first_step, const slice<T>* slices) {
  constexpr int steps_at_once =
      Width == lanes<T> ? 8 : 4;  // Few enough to stay in L1 until the next slice reads its part of them.
  for (int64_t k = first_step; k < from.depth; k += steps_at_once) {
    const int64_t* const steps = from.steps + k;
    const int64_t depth = smaller(steps_at_once, from.depth - k);
    const int64_t ahead = from.steps[smaller(k + 4 * steps_at_once, from.depth - 1)] - steps[0];
    for (int64_t line = 0; line < from.line_count; line += Width) {
      const slice<T> s = slices[line / Width];
      T* const to = s.to + k * s.stride;
      if (s.run == Width && depth == steps_at_once) {
        const T* const cells = from.cells + from.lines[line];
        SDFGXX_UNROLL
        for (int i = 0; i < steps_at_once; ++i)
          __builtin_memcpy(to + i * s.stride, cells + steps[i], Width * sizeof(T));
        if (line % (64 / int{sizeof(T)}) < Width) {  // Once for each cache line.
          SDFGXX_UNROLL
          for (int i = 0; i < steps_at_once; ++i) prefetch(cells, steps[i] + ahead);
        }
        continue;
      }
      const int64_t count = smaller(Width, from.line_count - line);
      for (int first = 0, run = 0; first < count; first += run) {
        run = leading_run(from.lines + line + first, count - first);
        copy_run<Width>(from.cells + from.lines[line + first], steps, depth, to, s.stride, first, run);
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
