// Copies strided arrays to and from a device: with one transfer where that is possible.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include "sdfgxx/runtime/copy_pattern.hpp"
#include "sdfgxx/runtime/workspace.hpp"
#include "sdfgxx/targets/gpu/device.hpp"

namespace sdfgxx::detail {

// A copy engine takes a step for each row, so short ones are better gathered first.
inline std::optional<transfer> as_transfer(const copy_pattern& copy, direction way) {
  constexpr std::int64_t shortest_row = 64, widest_pitch = INT32_MAX;
  if (copy.rank == 1) return transfer{copy.to, copy.from, way, copy.row_bytes()};
  const copy_pattern::axis rows = copy.axes[0];
  const std::int64_t row = copy.axes[1].count;
  const auto suits = [&](std::int64_t pitch) { return row <= pitch && pitch <= widest_pitch; };
  if (copy.rank > 2 || row < shortest_row || !suits(rows.to) || !suits(rows.from)) return std::nullopt;
  const auto bytes = [](std::int64_t count) { return static_cast<std::size_t>(count); };
  return transfer{copy.to, copy.from, way, copy.row_bytes(), bytes(rows.count), bytes(rows.to), bytes(rows.from)};
}

inline strided_cells moved_to(strided_cells cells, void* data) {
  cells.data = data;
  return cells;
}

// Between a host array and a packed one on a device, of `bytes`. One that no transfer can take goes through `staging`,
// and on its way back the host then waits for it.
SDFGXX_COMPACT inline void copy_across(device& on, gpu_stream stream, direction way, const strided_cells& host,
                                       const strided_cells& packed, std::size_t bytes, allocation& staging) {
  const bool goes_in = way == direction::to_device;
  if (const auto direct = as_transfer(goes_in ? copy_pattern(packed, host) : copy_pattern(host, packed), way))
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
