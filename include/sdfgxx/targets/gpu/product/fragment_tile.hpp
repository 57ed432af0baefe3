// A warp's part of a tile, summed on tensor cores: two by two of their products, of 16 rows by 8 or 16 columns each.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/product/panel.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles {

// The order of the depth does not matter if both factors agree on it. So each of the four lanes that share a line takes
// a whole chunk of it, with one load, and gives half of that to each of a step's two products.
template <narrow_real Factor>
class fragment_tile {
  using words = chunk_of<std::uint32_t>;

 public:
  using sum = float;

  template <fragment_thread Thread>
  SDFGXX_PORTABLE fragment_tile(const Thread& t, bool) : is_wide_(t.warp_width() == 64) {
    const int warp = t.in_block() >> (is_wide_ ? 6 : 5), lane = t.in_block() & (t.warp_width() - 1);
    first_ = {(warp & 1) * 32, (warp >> 1) * 2 * fragment_columns()};
    line_ = is_wide_ ? lane & 15 : lane >> 2;
    chunk_ = is_wide_ ? lane >> 4 : lane & 3;
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < thread_sums; ++n) sums[n] = -0.0F;
  }

  SDFGXX_PORTABLE tile_place place(int n) const {
    const int row = first_.row + n / 8 * 16, column = first_.column + n / 4 % 2 * fragment_columns(), cell = n % 4;
    if (is_wide_) return {row + 4 * chunk_ + cell, column + line_};
    return {row + line_ + cell / 2 * 8, column + 2 * chunk_ + cell % 2};
  }

  template <fragment_thread Thread>
  SDFGXX_PORTABLE void add_step(const Thread& t, unsigned char* left, unsigned char* right, const tile_extent& inside,
                                int site) {
    if (first_.row >= inside.rows || first_.column >= inside.columns) return;
    words upper[2], lower[2]{}, columns[2];
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < 2; ++n) {
      upper[n] = load(t, left, first_.row + n * 16, site);
      if (!is_wide_) lower[n] = load(t, left, first_.row + n * 16 + 8, site);
      columns[n] = load(t, right, first_.column + n * fragment_columns(), site + sites_of_factor);
    }
    SDFGXX_IN_REGISTERS
    for (int turn = 0; turn < 8; ++turn) {
      const int word = turn / 4 * 2, n = turn % 4;
      const std::uint32_t *a = upper[n / 2].cells + word, *a_below = lower[n / 2].cells + word;
      const std::uint32_t* const b = columns[n % 2].cells + word;
      const fragments<Factor> factors{{a[0], is_wide_ ? +a[1] : +a_below[0], a[1], a_below[1]}, {b[0], b[1]}};
      t.add_fragment_product(sums + 4 * n, factors);
    }
  }

  float sums[thread_sums];

 private:
  SDFGXX_PORTABLE int fragment_columns() const { return is_wide_ ? 16 : 8; }

  template <fragment_thread Thread>
  SDFGXX_PORTABLE words load(const Thread& t, unsigned char* panel, int first_line, int site) const {
    return t.load(chunk_at<std::uint32_t>(panel, first_line + line_, chunk_), site + panel_site);
  }

  bool is_wide_;
  tile_place first_;
  int line_, chunk_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles
