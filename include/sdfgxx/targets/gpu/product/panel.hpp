// One step of one factor in shared memory. A line is a row of the left factor or a column of the right one.
#pragma once

#include <cstdint>
#include <type_traits>

#include "sdfgxx/ir/product_staging.hpp"
#include "sdfgxx/targets/gpu/device.hpp"
#include "sdfgxx/targets/gpu/product/axes.hpp"
#include "sdfgxx/targets/gpu/thread.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles {

// Each line is four chunks of 16 bytes along the depth, so a panel has one chunk for each thread.
inline constexpr int chunk_bytes = 16, line_chunks = product_line_bytes / chunk_bytes;
inline constexpr int panel_bytes = product_tile_lines * product_line_bytes;
static_assert(product_tile_lines * line_chunks == block_threads);

// Unsigned sums wrap around.
template <element_type Factor>
using staged_as = std::conditional_t<!std::is_integral_v<Factor>, Factor,
                                     std::conditional_t<sizeof(Factor) == 8, uint64_t, std::uint32_t>>;

template <element_type Cell>
inline constexpr int chunk_cells = chunk_bytes / int{sizeof(Cell)};

template <element_type Cell>
using chunk_of = wide_cells<Cell, chunk_cells<Cell>>;

// Each pair of lines has its chunks in another order, which repeats after eight lines. So one chunk of eight
// neighbouring lines covers all banks, as does all of two lines.
SDFGXX_PORTABLE int chunk_offset(int line, int chunk) {
  return line * product_line_bytes + (chunk ^ (line >> 1 & 3)) * chunk_bytes;
}

template <element_type Cell>
SDFGXX_PORTABLE const chunk_of<Cell>* chunk_at(const unsigned char* panel, int line, int chunk) {
  return reinterpret_cast<const chunk_of<Cell>*>(panel + chunk_offset(line, chunk));
}

// What lies where in the staging memory. Side 0 is the left factor, and steps take turns in two slots.
template <element_type Cell>
struct staging_area {
  static constexpr int step_cells = line_chunks * chunk_cells<Cell>;
  static constexpr int bytes = 4 * (panel_bytes + step_cells * 8);

  unsigned char* start;

  SDFGXX_PORTABLE unsigned char* panel(int slot, int side) const { return start + (2 * slot + side) * panel_bytes; }
  SDFGXX_PORTABLE int64_t* depth_offsets(int slot, int side) const {
    return reinterpret_cast<int64_t*>(start + 4 * panel_bytes) + (2 * slot + side) * step_cells;
  }
};

// Counted from the product's first site. The right factor's follow the left's.
enum product_site : int {
  wide_fetch_site,
  fetch_site,
  wide_put_site,
  put_site,
  offset_site,
  panel_site,
  sites_of_factor,
  offset_put_site = 2 * sites_of_factor,
  old_result_site,
  result_site,
  second_try_site
};

// A cell of the tile.
struct tile_place {
  int row, column;
};

// How much of the tile, and of the step, is inside the product.
struct tile_extent {
  int rows, columns, depth;
};

// Each thread has so many of the tile's sums.
inline constexpr int thread_sums = product_tile_lines * product_tile_lines / block_threads;

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles
