// The allocations of the emulated device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/device.hpp"

namespace sdfgxx::detail::emulation {

// Fresh memory is full of this, which is a NaN in every floating-point type.
inline constexpr int poison_byte = 0xFF;

struct memory_span {
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;
  memory_kind kind = memory_kind::global;

  SDFGXX_INLINE bool holds(const void* address, std::size_t count) const {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - begin;
    return offset < bytes && count <= bytes - offset;
  }
};

class simt_memory {
 public:
  SDFGXX_COMPACT void* allocate(std::size_t bytes, memory_kind kind, std::size_t capacity) {
    if (bytes > capacity || used_ > capacity - bytes || bytes > PTRDIFF_MAX) return nullptr;
    // With a gap at the end, a small overrun never lands in a neighbour.
    void* const memory = std::aligned_alloc(alignment, (bytes / alignment + 2) * alignment);
    if (memory == nullptr) return nullptr;
    std::memset(memory, poison_byte, bytes);
    const auto place = static_cast<std::ptrdiff_t>(count_up_to(memory));
    spans_.insert(spans_.begin() + place, {reinterpret_cast<std::uintptr_t>(memory), bytes, kind});
    used_ += bytes;
    return memory;
  }

  // False if there is no such allocation.
  SDFGXX_COMPACT bool release(void* memory, memory_kind kind) {
    const memory_span span = last_up_to(memory);
    if (span.begin != reinterpret_cast<std::uintptr_t>(memory) || span.kind != kind) return false;
    spans_.erase(spans_.begin() + static_cast<std::ptrdiff_t>(count_up_to(memory) - 1));
    used_ -= span.bytes;
    std::free(memory);
    return true;
  }

  // The only allocation that might hold this address, or an empty span.
  SDFGXX_COMPACT memory_span last_up_to(const void* address) const {
    const std::size_t count = count_up_to(address);
    return count == 0 ? memory_span{} : spans_[count - 1];
  }

 private:
  static constexpr std::size_t alignment = 256;

  SDFGXX_COMPACT std::size_t count_up_to(const void* address) const {
    std::size_t low = 0, high = spans_.size();
    while (low < high) {
      const std::size_t middle = (low + high) / 2;
      if (spans_[middle].begin <= reinterpret_cast<std::uintptr_t>(address)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  std::vector<memory_span> spans_;  // In the order of their addresses.
  std::size_t used_ = 0;
};

}  // namespace sdfgxx::detail::emulation
