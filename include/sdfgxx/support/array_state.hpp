// Where an array's cells lie during a call, or what a number is.
#pragma once

#include <cstdint>

#include "sdfgxx/support/number.hpp"

namespace sdfgxx::detail {

inline constexpr int max_rank = 6;

// What a reference allows, in increasing order.
enum class binding : std::uint8_t { unbound, read_only, writable };

// Pinned memory is the host's, and a device reaches it too.
enum class side : std::uint8_t { host, device, pinned };

// Trivial, so that a table of them costs nothing to make. Strides are in elements.
struct array_state {
  void* data;
  int64_t extent[max_rank];
  int64_t stride[max_rank];
  binding bound;
  side lies_on;
  bool atomic;  // Other threads accumulate into the same cells.
  bool* seen;   // In a partial result whose operator has no identity: which cells hold a term.
  alignas(16) unsigned char own_cell[16];  // The storage of a number or a variable.

  template <element_type T>
  SDFGXX_PORTABLE void set_number(T x) {
    __builtin_memcpy(own_cell, &x, sizeof x);
    if constexpr (std::integral<T>) extent[0] = static_cast<int64_t>(x);
  }

  template <element_type T>
  SDFGXX_PORTABLE T get_number() const {
    T x;
    __builtin_memcpy(static_cast<void*>(&x), own_cell, sizeof x);
    return x;
  }

  // A number of any integer type.
  int64_t integer() const { return extent[0]; }
};

}  // namespace sdfgxx::detail
