// Copies between arrays of one shape and any strides: with one transfer where that is possible.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include "sdfgxx/runtime/overlap.hpp"
#include "sdfgxx/runtime/workspace.hpp"
#include "sdfgxx/targets/gpu/device.hpp"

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

  // A copy engine takes a step for each row, so short ones are better gathered first.
  std::optional<transfer> as_transfer(direction way) const {
    constexpr std::int64_t shortest_row = 64, widest_pitch = INT32_MAX;
    if (rank == 1) return transfer{to, from, way, row_bytes()};
    const std::int64_t row = axes[1].count;
    const auto suits = [&](std::int64_t pitch) { return row <= pitch && pitch <= widest_pitch; };
    if (rank > 2 || row < shortest_row || !suits(axes[0].to) || !suits(axes[0].from)) return std::nullopt;
    const auto bytes = [](std::int64_t count) { return static_cast<std::size_t>(count); };
    return transfer{to, from, way, row_bytes(), bytes(axes[0].count), bytes(axes[0].to), bytes(axes[0].from)};
  }

  SDFGXX_COMPACT void run_on_host(int level = 0, std::int64_t to_offset = 0, std::int64_t from_offset = 0) const {
    if (level + 1 == rank) return void(std::memcpy(to + to_offset, from + from_offset, row_bytes()));
    const axis own = axes[level];
    for (std::int64_t i = 0; i < own.count; ++i)
      run_on_host(level + 1, to_offset + i * own.to, from_offset + i * own.from);
  }

 private:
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

inline strided_cells moved_to(strided_cells cells, void* data) {
  cells.data = data;
  return cells;
}

// Between a host array and a packed one on a device, of `bytes`. One that no transfer can take goes through `staging`,
// and on its way back the host then waits for it.
SDFGXX_COMPACT inline void copy_across(device& on, gpu_stream stream, direction way, const strided_cells& host,
                                       const strided_cells& packed, std::size_t bytes, allocation& staging) {
  const bool goes_in = way == direction::to_device;
  if (const auto direct = (goes_in ? copy_pattern(packed, host) : copy_pattern(host, packed)).as_transfer(way))
    return on.copy(*direct, stream);
  const strided_cells staged = moved_to(packed, staging.reserve(bytes, "a strided argument"));
  if (goes_in) {
    copy_pattern(staged, host).run_on_host();
    on.copy({packed.data, staged.data, way, bytes}, stream);  // Memory that is not pinned is read at once.
  } else {
    on.copy({staged.data, packed.data, way, bytes}, stream);
    on.synchronize(stream);
    copy_pattern(host, staged).run_on_host();
  }
}

}  // namespace sdfgxx::detail
