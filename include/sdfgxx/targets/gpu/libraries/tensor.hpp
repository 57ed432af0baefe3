// An array in device memory, as a library is told of it.
#pragma once

#include <cstdint>

#include "sdfgxx/ir/library_job.hpp"
#include "sdfgxx/support/number.hpp"

namespace sdfgxx::detail {

// Strides are in cells, of any sign or zero. What lies beyond the rank is zero, so that tensors compare by value.
struct tensor {
  void* cells = nullptr;  // Null if the call has no such operand.
  scalar type = scalar::f32;
  int rank = 0;
  int64_t extent[max_tensor_rank]{}, stride[max_tensor_rank]{};

  bool operator==(const tensor&) const = default;

  void append_axis(int64_t count, int64_t step) {
    extent[rank] = count;
    stride[rank++] = step;
  }

  void remove_axis(int axis) {
    for (--rank; axis < rank; ++axis) {
      extent[axis] = extent[axis + 1];
      stride[axis] = stride[axis + 1];
    }
    extent[rank] = stride[rank] = 0;
  }

  // Whether the two axes step through their cells evenly, as one would.
  bool can_join(int outer, int inner) const {
    return extent[outer] == 1 || extent[inner] == 1 || stride[outer] == extent[inner] * stride[inner];
  }

  void join(int outer, int inner) {
    if (extent[inner] == 1) stride[inner] = stride[outer];
    extent[inner] *= extent[outer];
    remove_axis(outer);
  }

  // Whether it has cells, and each axis leads forwards through them.
  bool ascends() const {
    for (int axis = 0; axis < rank; ++axis)
      if (extent[axis] < 1 || (extent[axis] > 1 && stride[axis] < 1)) return false;
    return true;
  }

  // The distance from the first cell to the last, along the axes whose strides are at most `widest`.
  int64_t reach(int64_t widest = INT64_MAX) const {
    int64_t distance = 0;
    for (int axis = 0; axis < rank; ++axis)
      if (stride[axis] <= widest) distance += (extent[axis] - 1) * stride[axis];
    return distance;
  }

  // Each axis steps past all that the finer ones reach, so no cell has two indices, as a library needs of a result.
  bool keeps_cells_apart() const {
    if (!ascends()) return false;
    for (int axis = 0; axis < rank; ++axis)
      if (extent[axis] > 1 && reach(stride[axis]) >= extent[axis] * stride[axis]) return false;
    return true;
  }
};

// In bytes. No library asks for more than the 256 that a device's allocations have.
inline std::uint32_t alignment_of(const void* address) {
  return std::uint32_t{1} << __builtin_ctzll(reinterpret_cast<std::uintptr_t>(address) | 256);
}

// Stands for every address with the same alignment, which is all that a library's plan depends on.
inline void* any_address_like(const void* address) {
  const std::uintptr_t alike = address != nullptr ? alignment_of(address) : 0;
  return reinterpret_cast<void*>(alike);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace sdfgxx::detail
