// Copies between arrays of one shape and any strides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "sdfgxx/runtime/overlap.hpp"
#include "sdfgxx/support/array_state.hpp"

namespace sdfgxx::detail {

// A copy with as few axes as will do, in bytes. The last is a run of neighbours on both sides.
struct copy_pattern {
  struct axis {
    std::int64_t count, to, from;
  };

  unsigned char* to = nullptr;
  const unsigned char* from = nullptr;
  axis axes[max_rank + 1]{};
  int rank = 0;

  // Neither is empty.
  SDFGXX_COMPACT copy_pattern(const strided_cells& destination, const strided_cells& source)
      : to(static_cast<unsigned char*>(destination.data)), from(static_cast<const unsigned char*>(source.data)) {
    const int size = source.cell_bytes;
    for (int i = 0; i < source.rank; ++i)
      if (source.extent[i] > 1) insert({source.extent[i], destination.stride[i] * size, source.stride[i] * size});
    axes[rank++] = {size, 1, 1};
    merge();
  }

  std::size_t row_bytes() const { return static_cast<std::size_t>(axes[rank - 1].count); }

  SDFGXX_COMPACT void run_on_host(int level = 0, std::int64_t to_offset = 0, std::int64_t from_offset = 0) const {
    if (level + 1 == rank) return void(std::memcpy(to + to_offset, from + from_offset, row_bytes()));
    const axis own = axes[level];
    if (level + 2 == rank && row_bytes() == 4) return gather<4>(own, to + to_offset, from + from_offset);
    if (level + 2 == rank && row_bytes() == 8) return gather<8>(own, to + to_offset, from + from_offset);
    for (std::int64_t i = 0; i < own.count; ++i)
      run_on_host(level + 1, to_offset + i * own.to, from_offset + i * own.from);
  }

 private:
  // A column of a halo has one cell in each row, which is not worth a call.
  template <std::size_t Bytes>
  static void gather(axis along, unsigned char* into, const unsigned char* out_of) {
    for (std::int64_t i = 0; i < along.count; ++i) std::memcpy(into + i * along.to, out_of + i * along.from, Bytes);
  }

  // In the order of the destination's memory.
  void insert(axis next) {
    if (next.to < 0) {
      to += (next.count - 1) * next.to;
      from += (next.count - 1) * next.from;
      next = {next.count, -next.to, -next.from};
    }
    int at = rank++;
    for (; at > 0 && axes[at - 1].to < next.to; --at) axes[at] = axes[at - 1];
    axes[at] = next;
  }

  void merge() {
    int kept = 0;
    for (int i = 1; i < rank; ++i) {
      const axis inner = axes[i];
      axis& outer = axes[kept];
      const bool goes_on = outer.to == inner.count * inner.to && outer.from == inner.count * inner.from;
      goes_on ? outer = {outer.count * inner.count, inner.to, inner.from} : axes[++kept] = inner;
    }
    rank = kept + 1;
  }
};

}  // namespace sdfgxx::detail
