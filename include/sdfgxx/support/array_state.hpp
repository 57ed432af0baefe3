// Where an array's cells lie during a call.
#pragma once

#include <cstdint>

namespace sdfgxx::detail {

inline constexpr int max_rank = 6;

// What a reference allows, in increasing order.
enum class binding : std::uint8_t { unbound, read_only, writable };

// Trivial, so that a table of them costs nothing to make. Strides are in elements.
struct array_state {
  void* data;
  std::int64_t extent[max_rank];
  std::int64_t stride[max_rank];
  binding bound;
  bool atomic;  // Other threads accumulate into the same cells.
  bool* seen;   // In a partial result whose operator has no identity: which cells hold a term.
  alignas(16) unsigned char own_cell[16];  // The storage of a variable.
};

}  // namespace sdfgxx::detail
