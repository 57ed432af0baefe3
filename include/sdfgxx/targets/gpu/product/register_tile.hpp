// A thread's four rows by four columns of a tile, summed with ordinary arithmetic.
#pragma once

#include <type_traits>

#include "sdfgxx/targets/gpu/product/panel.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles {

// What a sum starts from: -0 wherever there is one.
template <element_type Sum>
SDFGXX_PORTABLE Sum empty_sum() {
  if constexpr (complex_number<Sum>) {
    return {-typename Sum::value_type{}, -typename Sum::value_type{}};
  } else {
    return -Sum{};
  }
}

template <element_type Sum>
SDFGXX_PORTABLE Sum sum_of(const Sum& a, const Sum& b) {
  if constexpr (complex_number<Sum>) {
    return {a.real() + b.real(), a.imag() + b.imag()};
  } else {
    return a + b;
  }
}

// Complex numbers go without their rules for infinities here.
template <element_type Sum>
SDFGXX_PORTABLE Sum plus_product(const Sum& sum, const Sum& a, const Sum& b) {
  if constexpr (complex_number<Sum>) {
    return sum_of(sum, {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()});
  } else {
    return sum + a * b;
  }
}

template <element_type Cell>
class register_tile {
  static constexpr int side = 4, gap = product_tile_lines / side, cells = chunk_cells<Cell>;

 public:
  using sum = std::conditional_t<narrow_real<Cell>, float, Cell>;

  // Neighbouring lanes get cells of the result that are neighbours.
  template <gpu_thread Thread>
  SDFGXX_PORTABLE register_tile(const Thread& t, bool lanes_take_rows) {
    const int fast = t.in_block() & (gap - 1), slow = t.in_block() / gap & (gap - 1);
    first_ = {lanes_take_rows ? fast : slow, lanes_take_rows ? slow : fast};
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < thread_sums; ++n) sums[n] = empty_sum<sum>();
  }

  SDFGXX_PORTABLE tile_place place(int n) const {
    return {first_.row + n / side * gap, first_.column + n % side * gap};
  }

  template <gpu_thread Thread>
  SDFGXX_PORTABLE void add_step(const Thread& t, unsigned char* left, unsigned char* right, const tile_extent& inside,
                                int site) {
    if (first_.row >= inside.rows || first_.column >= inside.columns) return;
    SDFGXX_IN_REGISTERS
    for (int chunk = 0; chunk < line_chunks; ++chunk) {
      if (chunk * cells >= inside.depth) continue;
      // Lines that are a gap apart have their chunks in the same order.
      const chunk_of<Cell>* const first_row = chunk_at<Cell>(left, first_.row, chunk);
      const chunk_of<Cell>* const first_column = chunk_at<Cell>(right, first_.column, chunk);
      chunk_of<Cell> rows[side], columns[side];
      SDFGXX_IN_REGISTERS
      for (int n = 0; n < side; ++n) {
        rows[n] = t.load(first_row + n * gap * line_chunks, site + panel_site);
        columns[n] = t.load(first_column + n * gap * line_chunks, site + sites_of_factor + panel_site);
      }
      add_chunks(rows, columns, inside.depth - chunk * cells);
    }
  }

  sum sums[thread_sums];

 private:
  SDFGXX_PORTABLE void add_chunks(const chunk_of<Cell>* rows, const chunk_of<Cell>* columns, int depth) {
    SDFGXX_IN_REGISTERS
    for (int k = 0; k < cells; ++k) {
      if (complex_number<Cell> && k >= depth) continue;  // No complex padding has a product of -0 in both parts.
      sum a[side], b[side];
      SDFGXX_IN_REGISTERS SDFGXX_UNROLL for (int n = 0; n < side; ++n) {
        a[n] = rows[n].cells[k];
        b[n] = columns[n].cells[k];
      }
      SDFGXX_IN_REGISTERS SDFGXX_UNROLL for (int n = 0; n < thread_sums; ++n) {
        sums[n] = plus_product(sums[n], a[n / side], b[n % side]);
      }
    }
  }

  tile_place first_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles
