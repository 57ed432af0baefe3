// Copies blocks of the factors into the order in which tiles read them.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/slices.hpp"
#include "sdfgxx/targets/cpu/product/tile.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

inline constexpr int most_block_lines = 576;

// The strip that starts at column c starts at panel[c * depth], and holds its steps one after another.
template <product_lane T>
SDFGXX_COMPACT void pack_right(const excerpt<T>& from, T* panel) {
  slice<T> slices[most_block_lines / lanes<T>];
  for (int64_t column = 0; column < from.line_count;) {
    const int width = strip_vectors((from.line_count - column) / lanes<T>) * lanes<T>;
    T* const strip = panel + column * from.depth;
    for (int done = 0; done < width; done += lanes<T>, column += lanes<T>) {
      const unsigned breaks = breaks_in(from.lines + column, smaller(lanes<T>, from.line_count - column));
      slices[column / lanes<T>] = {strip + done, width, breaks};
    }
  }
  copy_slices<lanes<T>>(from, from.has_contiguous_depth ? transpose_slices(from, slices) : 0, slices);
}

// The band that starts at row r starts at bands[r * depth], and holds its steps one after another.
template <product_lane T>
SDFGXX_COMPACT void pack_left(const excerpt<T>& from, T* bands) {
  slice<T> slices[most_block_lines / tile_rows];
  for (int64_t row = 0; row < from.line_count; row += tile_rows) {
    const unsigned breaks = breaks_in(from.lines + row, smaller(tile_rows, from.line_count - row));
    slices[row / tile_rows] = {bands + row * from.depth, tile_rows, breaks};
  }
  copy_slices<tile_rows>(from, 0, slices);
}

// For a left factor whose steps come in runs of neighbours. Row r starts at rows[r * depth].
template <product_lane T>
SDFGXX_COMPACT void pack_left_by_rows(const excerpt<T>& from, T* rows) {
  for (int64_t k = 0, run = 0; k < from.depth; k += run) {
    run = 1;
    while (run < smaller(lanes<T>, from.depth - k) && from.steps[k + run] == from.steps[k] + run) ++run;
    for (int64_t row = 0; row < from.line_count; ++row) {
      const T* const cells = from.cells + from.lines[row] + from.steps[k];
      store_first(rows + row * from.depth + k, simd::load<lanes_of_cells<T>>(cells, first_lanes<T>(run)), run);
    }
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
