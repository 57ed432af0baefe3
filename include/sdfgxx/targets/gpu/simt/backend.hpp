// Makes the emulated device the one behind sx::simt.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/simt/device.hpp"
#include "sdfgxx/targets/gpu/simt/thread.hpp"

namespace sdfgxx::detail {

using emulation::simt_device;
using emulation::simt_thread;

// It is never destroyed, so that static objects can still release their memory.
SDFGXX_COMPACT inline simt_device& emulator() {
  static auto* const the_one = new simt_device(settings_from_environment());
  return *the_one;
}

template <>
struct backend<simt> {
  static device& open() { return emulator(); }

  template <kernel_body Body>
  static const void* kernel() {
    static constexpr emulation::simt_kernel code{[](emulation::simt_grid& grid, int index, const std::uint64_t* words) {
                                                   Body::run(simt_thread(grid, index), words);
                                                 },
                                                 Body::words};
    return &code;
  }
};

}  // namespace sdfgxx::detail
