// The shared memory that a block needs for a matrix product, which the passes set aside and the GPU's kernel uses.
#pragma once

#include "sdfgxx/support/number.hpp"

namespace sdfgxx::detail {

// A block works on so many rows, and so many columns, at a time.
inline constexpr int product_tile_lines = 64;

// One step of the depth takes so many bytes of each row of the left factor, and of each column of the right one.
inline constexpr int product_line_bytes = 64;

// Integers are staged in the type that they are summed in.
constexpr int product_step_cells(scalar sum, scalar factor) {
  return product_line_bytes / bytes_of(is_narrow_real(factor) ? factor : promoted(sum));
}

// Two steps of two factors, each with its cells and the offset of each place in its depth.
constexpr int product_staging_bytes(scalar sum, scalar factor) {
  return 2 * 2 * (product_tile_lines * product_line_bytes + product_step_cells(sum, factor) * 8);
}

}  // namespace sdfgxx::detail
