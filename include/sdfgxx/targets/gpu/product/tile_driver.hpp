// Takes a product through its tiles, and each tile through the steps of the depth.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/product/factor_reader.hpp"
#include "sdfgxx/targets/gpu/product/register_tile.hpp"
#include "sdfgxx/targets/kernel/operations.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles {

template <class T>
concept summing_tile = requires(const T tile) {
  { tile.place(0) } -> std::same_as<tile_place>;
  { tile.sums[0] } -> std::convertible_to<typename T::sum>;
};

template <element_type Sum, element_type Factor, int Rows, int Columns, int Depth>
struct tile_driver {
  using area = staging_area<staged_as<Factor>>;

  axis_group<Rows> rows;        // Of the left factor and the result.
  axis_group<Columns> columns;  // Of the right factor and the result.
  axis_group<Depth> depth;      // Of the left factor and the right.
  const Factor *left, *right;
  Sum* result;
  bool overwrites;
  area staging;
  int site;

  template <summing_tile Tile, gpu_thread Thread>
  SDFGXX_PORTABLE void run(const Thread& t) const {
    if (rows.size() == 0 || columns.size() == 0 || (depth.size() == 0 && !overwrites)) return t.sync_block();
    const bool lanes_take_rows = rows.innermost().template spacing<1>() < columns.innermost().template spacing<1>();
    for (int64_t row = 0; row < rows.size(); row += product_tile_lines) {
      for (int64_t column = 0; column < columns.size(); column += product_tile_lines) {
        Tile tile(t, lanes_take_rows);
        if (depth.size() > 0) sum_tile(t, tile, row, column);
        store_tile(t, tile, row, column);
        t.sync_block();
      }
    }
  }

  // One barrier a step is enough: whoever passes it knows that all have finished with the other slot.
  template <summing_tile Tile, gpu_thread Thread>
  SDFGXX_PORTABLE void sum_tile(const Thread& t, Tile& tile, int64_t row, int64_t column) const {
    constexpr int step = area::step_cells;
    factor_reader<Factor, 0, Rows, Depth> left_reader(t.in_block(), left, rows, row, depth, site);
    factor_reader<Factor, 1, Columns, Depth> right_reader(t.in_block(), right, columns, column, depth, site);
    const int64_t size = depth.size();
    tile_extent inside{part_within(rows.size(), row, product_tile_lines),
                       part_within(columns.size(), column, product_tile_lines), 0};
    if constexpr (Depth > 1) {
      put_offsets(t, 0, 0);
      t.sync_block();
    }
    // Each turn fetches a step, and sums the one before.
    int slot = 0;
    for (int64_t first = 0;; first += step, slot ^= 1) {
      const int count = part_within(size, first, step);
      if (count > 0) {
        left_reader.fetch(t, first, count, staging.depth_offsets(slot, 0));
        right_reader.fetch(t, first, count, staging.depth_offsets(slot, 1));
      }
      if (first > 0) tile.add_step(t, staging.panel(slot ^ 1, 0), staging.panel(slot ^ 1, 1), inside, site);
      if (count <= 0) break;
      if constexpr (Depth > 1) put_offsets(t, slot ^ 1, first + step);
      left_reader.put(t, staging.panel(slot, 0));
      right_reader.put(t, staging.panel(slot, 1));
      inside.depth = count;
      t.sync_block();
    }
  }

  // Splitting a place among the axes takes divisions, so a few threads do it for all.
  template <gpu_thread Thread>
  SDFGXX_PORTABLE void put_offsets(const Thread& t, int slot, int64_t first) const {
    const int place = t.in_block();
    if (place >= area::step_cells) return;
    t.store(staging.depth_offsets(slot, 0) + place, depth.template offset<0>(first + place), site + offset_put_site);
    t.store(staging.depth_offsets(slot, 1) + place, depth.template offset<1>(first + place), site + offset_put_site);
  }

  template <summing_tile Tile, gpu_thread Thread>
  SDFGXX_PORTABLE void store_tile(const Thread& t, const Tile& tile, int64_t first_row, int64_t first_column) const {
    const int row_count = part_within(rows.size(), first_row, product_tile_lines);
    const int column_count = part_within(columns.size(), first_column, product_tile_lines);
    const int zero = late_zero();
    [[maybe_unused]] unsigned doubtful = 0;
    SDFGXX_IN_REGISTERS
    for (int n = 0; n < thread_sums; ++n) {
      const tile_place at{tile.place(n).row + zero, tile.place(n).column + zero};
      const int64_t offset = result_offset(first_row + at.row, first_column + at.column);
      if (at.row >= row_count || at.column >= column_count) continue;
      if (is_doubtful(tile.sums[n])) {
        doubtful |= 1U << n;
      } else {
        store(t, offset, tile.sums[n]);
      }
    }
    if constexpr (complex_number<Sum>) {
      for (int n = 0; doubtful != 0; ++n, doubtful >>= 1)
        if ((doubtful & 1) != 0) sum_again(t, first_row + tile.place(n).row, first_column + tile.place(n).column);
    }
  }

  SDFGXX_PORTABLE int64_t result_offset(int64_t row, int64_t column) const {
    return static_cast<int64_t>(static_cast<uint64_t>(rows.template offset<1>(row)) +
                                static_cast<uint64_t>(columns.template offset<1>(column)));
  }

  template <gpu_thread Thread>
  SDFGXX_PORTABLE void store(const Thread& t, int64_t offset, staged_as<Sum> sum) const {
    if (!overwrites) sum = sum_of(static_cast<staged_as<Sum>>(t.load(result + offset, site + old_result_site)), sum);
    t.store(result + offset, static_cast<Sum>(sum), site + result_site);
  }

  // The rules for complex infinities change only a product whose parts would both be NaN.
  SDFGXX_PORTABLE static bool is_doubtful(const staged_as<Sum>& sum) {
    if constexpr (complex_number<Sum>) {
      return sum.real() != sum.real() && sum.imag() != sum.imag();
    } else {
      return false;
    }
  }

  template <gpu_thread Thread>
  SDFGXX_PORTABLE void sum_again(const Thread& t, int64_t row, int64_t column) const {
    const int64_t left_line = rows.template offset<0>(row), right_line = columns.template offset<0>(column);
    Sum sum = empty_sum<Sum>();
    for (int64_t k = 0; k < depth.size(); ++k) {
      const Factor a = t.load(left + (left_line + depth.template offset<0>(k)), site + second_try_site);
      const Factor b = t.load(right + (right_line + depth.template offset<1>(k)), site + second_try_site);
      sum = sum_of(sum, scalar_operation<op::multiply, type_of<Sum>>(a, b, false, 0));
    }
    store(t, result_offset(row, column), sum);
  }
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles
