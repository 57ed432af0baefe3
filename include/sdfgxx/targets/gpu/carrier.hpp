// Moves a device's cells to and from a transport, on a stream that is kept for messages. If the transport takes only
// the host's cells, kernels pack straight into pinned memory.
#pragma once

#include "sdfgxx/analysis/interval.hpp"
#include "sdfgxx/runtime/communication/carrier.hpp"
#include "sdfgxx/targets/gpu/copy_kernel.hpp"
#include "sdfgxx/targets/gpu/queue.hpp"

namespace sdfgxx::detail {

// sx::min and sx::max keep a NaN and put -0 below +0, which no library promises. Integers can be given that order.
// The words are the address, the count, and whether a NaN becomes the largest key (1), the smallest (2), or neither.
template <std::unsigned_integral Bits>
struct key_kernel {
  static constexpr int words = 3;

  template <gpu_thread Thread>
  SDFGXX_PORTABLE static void run(const Thread& t, const uint64_t* arguments) {
    constexpr Bits magnitude = ~Bits{} >> 1;
    constexpr Bits infinity = sizeof(Bits) == 4 ? 0x7F80'0000 : Bits(0x7FF0'0000'0000'0000);
    const auto threads = uint64_t(t.block_size());
    for (uint64_t i = uint64_t(t.block()) * threads + uint64_t(t.in_block()); i < arguments[1];
         i += uint64_t(t.blocks()) * threads) {
      Bits* const cell = __builtin_bit_cast(Bits*, arguments[0]) + i;
      const Bits old = t.load(cell, 0);
      const bool is_nan = arguments[2] != 0 && (old & magnitude) > infinity;
      t.store(cell, is_nan ? (arguments[2] == 1 ? magnitude : ~magnitude) : old > magnitude ? old ^ magnitude : old, 1);
    }
  }
};

inline namespace SDFGXX_BUILD {

template <gpu_target Target>
class gpu_carrier final : public carrier {
 public:
  explicit gpu_carrier(gpu_queue& queue) : queue_(queue) {}

  bool lends() const override { return taken != cell_access::host; }

  void* room(int slot, std::size_t bytes) override {
    const int position = 2 * slot + (lends() ? 0 : 1);
    grow_to(rooms_, position + 1);
    return rooms_[position].reserve(queue_.on, bytes, "a message", lends() ? memory_kind::global : memory_kind::pinned);
  }

  void name(id c, bool writes) override { queue_.uses.push({queue_.resource_of(c), writes}); }
  void order() override { stream_ = queue_.stream_for_messages(); }
  gpu_stream stream() override { return stream_; }

  void hand_over() override {
    if (taken != cell_access::stream) queue_.on.synchronize(stream_);
  }

  void settle() override {
    if (queue_.plan.kernels_check) queue_.settle_so_far();
  }

  void copy(const strided_cells& to, const strided_cells& from) override {
    // A complex number may be aligned only as its parts are.
    const auto addresses = reinterpret_cast<std::uintptr_t>(to.data) | reinterpret_cast<std::uintptr_t>(from.data);
    const std::uintptr_t sizes = addresses | static_cast<std::uintptr_t>(to.cell_bytes);
    if (sizes % 8 == 0) return copy_on_device<Target, uint64_t>(queue_.on, stream_, to, from);
    if (sizes % 4 == 0) return copy_on_device<Target, std::uint32_t>(queue_.on, stream_, to, from);
    if (sizes % 2 == 0) return copy_on_device<Target, std::uint16_t>(queue_.on, stream_, to, from);
    copy_on_device<Target, std::uint8_t>(queue_.on, stream_, to, from);
  }

  void fetch(const strided_cells& to_host, const strided_cells& from) override {
    void* const pinned = counts_.reserve(queue_.on, bytes_in(from), "a message", memory_kind::pinned);
    copy(packed_at(from, pinned), from);
    queue_.on.synchronize(stream_);
    std::memcpy(to_host.data, pinned, bytes_in(from));
  }

  bool compares_keys() const override { return true; }

  void turn_keys(void* cells, const operation& reduction, int64_t count, bool into_keys) override {
    const uint64_t words[] = {reinterpret_cast<uint64_t>(cells), static_cast<uint64_t>(count),
                              !into_keys                 ? 0U
                              : reduction.how == op::max ? 1U
                                                         : 2U};
    const void* const kernel = reduction.type == scalar::f32
                                   ? backend<Target>::template kernel<key_kernel<std::uint32_t>>()
                                   : backend<Target>::template kernel<key_kernel<uint64_t>>();
    queue_.on.run({kernel, smaller((count - 1) / block_threads + 1, queue_.limits.blocks), block_threads, 0, words},
                  stream_);
  }

  std::size_t bytes() const override {
    std::size_t total = counts_.size();
    for (const device_allocation& own : rooms_) total += own.size();
    return total;
  }

 private:
  gpu_queue& queue_;
  gpu_stream stream_;
  list<device_allocation> rooms_;
  device_allocation counts_;
};

}  // namespace SDFGXX_BUILD

}  // namespace sdfgxx::detail
