// Copies between two arrays on a device, with a kernel where no transfer will do.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/copies.hpp"
#include "sdfgxx/targets/gpu/thread.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// Its words are two addresses, how many units there are, the rank, and the three numbers of each axis.
template <std::unsigned_integral Unit>
struct copy_kernel {
  static constexpr int words = 4 + 3 * (max_rank + 1);

  template <gpu_thread Thread>
  SDFGXX_PORTABLE static void run(const Thread& t, const uint64_t* arguments) {
    const auto threads = uint64_t(t.block_size());
    for (uint64_t unit = uint64_t(t.block()) * threads + uint64_t(t.in_block()); unit < arguments[2];
         unit += uint64_t(t.blocks()) * threads) {
      uint64_t to = arguments[0], from = arguments[1], rest = unit;
      for (const uint64_t* axis = arguments + 1 + 3 * arguments[3]; axis > arguments + 1; axis -= 3) {
        to += rest % axis[0] * axis[1];
        from += rest % axis[0] * axis[2];
        rest /= axis[0];
      }
      t.store(__builtin_bit_cast(Unit*, to), t.load(__builtin_bit_cast(Unit*, from), 0), 1);
    }
  }
};

// The arrays share no cell, and all their cells are aligned for a Unit.
template <gpu_target Target, std::unsigned_integral Unit>
void copy_on_device(device& on, gpu_stream stream, const strided_cells& to, const strided_cells& from) {
  copy_pattern pattern(to, from);
  if (const auto direct = as_transfer(pattern, direction::on_device)) return on.copy(*direct, stream);
  constexpr int64_t unit = sizeof(Unit);
  pattern.axes[pattern.rank - 1] = {pattern.axes[pattern.rank - 1].count / unit, unit, unit};
  uint64_t words[copy_kernel<Unit>::words]{reinterpret_cast<uint64_t>(pattern.to),
                                           reinterpret_cast<uint64_t>(pattern.from), 1, uint64_t(pattern.rank)};
  std::memcpy(words + 4, pattern.axes, sizeof pattern.axes);
  for (int axis = 0; axis < pattern.rank; ++axis) words[2] *= uint64_t(pattern.axes[axis].count);
  const int64_t wanted = (static_cast<int64_t>(words[2]) - 1) / block_threads + 1, most = on.limits().blocks;
  on.run(
      {backend<Target>::template kernel<copy_kernel<Unit>>(), wanted < most ? wanted : most, block_threads, 0, words},
      stream);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
