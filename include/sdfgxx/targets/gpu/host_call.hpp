// g.call on a GPU. A function that takes a stream gets the device's arrays, and any other gets copies on the host.
#pragma once

#include <cstdint>

#include "sdfgxx/targets/gpu/call.hpp"

namespace sdfgxx::detail {

// Copies stretches of the device's memory whole, so that views which overlap there also do on the host.
class host_copies {
 public:
  SDFGXX_COMPACT void include(const container& declared, const array_state& array) {
    const byte_span span = span_of(cells_in(declared, array));
    if (span.empty || array.lies_on == side::pinned) return;
    const auto origin = reinterpret_cast<std::uintptr_t>(array.data);
    stretch joined{origin + std::uintptr_t(span.first), origin + std::uintptr_t(span.last) + 1};
    int kept = 0;
    for (const stretch& own : stretches_) {
      if (own.end <= joined.begin || joined.end <= own.begin) {
        stretches_[kept++] = own;
      } else {
        joined = {own.begin < joined.begin ? own.begin : joined.begin, own.end < joined.end ? joined.end : own.end};
      }
    }
    stretches_.truncate(kept);
    stretches_.push(joined);
  }

  SDFGXX_COMPACT void bring(gpu_queue& queue, gpu_stream stream) {
    constexpr std::size_t grain = 16;
    std::size_t bytes = 0;
    for (stretch& own : stretches_) {
      own.place = (bytes + grain - 1) / grain * grain + own.begin % grain;
      bytes = own.place + (own.end - own.begin);
    }
    copies_ = static_cast<unsigned char*>(queue.staging.reserve(bytes, "the arrays of g.call"));
    for (const stretch& own : stretches_)
      queue.on.copy(
          {copies_ + own.place, __builtin_bit_cast(void*, own.begin), direction::to_host, own.end - own.begin}, stream);
    queue.on.synchronize(stream);
  }

  void* copy_of(void* cell) const {
    const auto address = reinterpret_cast<std::uintptr_t>(cell);
    for (const stretch& own : stretches_)
      if (own.begin <= address && address < own.end) return copies_ + own.place + (address - own.begin);
    return cell;
  }

  SDFGXX_COMPACT void send_back(gpu_queue& queue, gpu_stream stream, const strided_cells& written) const {
    const byte_span span = span_of(written);
    if (span.empty || copy_of(written.data) == written.data) return;
    void* const first = cell_address(written.data, span.first, 1);
    queue.on.copy({first, copy_of(first), direction::to_device, std::size_t(span.last - span.first + 1)}, stream);
  }

 private:
  struct stretch {
    std::uintptr_t begin = 0, end = 0;
    std::size_t place = 0;
  };

  list<stretch> stretches_;
  unsigned char* copies_ = nullptr;
};

// The operands are the entries of the arrays, and after them come as many that say whether each is written.
SDFGXX_COMPACT inline void call_application(const gpu_call& call, const foreign_code& code, const void* state,
                                            operand_span operands) {
  gpu_queue& queue = call.queue;
  const gpu_stream stream = queue.stream_for_all();
  if (queue.plan.kernels_check) queue.settle(stream);
  const int* const entries = queue.plan.operands + operands.first;
  list<array_state> states(operands.count + 1);
  list<const array_state*> views;
  for (const array_state& own : states) views.push(&own);
  for (int i = 0; i < operands.count; ++i) states[i] = call.arrays[entries[i]];
  states.back().data = stream.handle();
  if (code.takes_stream) {
    queue.on.hand_over(stream);
    return code.host_call(state, views.begin());
  }
  host_copies copies;
  for (int i = 0; i < operands.count; ++i) copies.include(queue.g.containers[entries[i]], states[i]);
  copies.bring(queue, stream);
  for (int i = 0; i < operands.count; ++i) states[i].data = copies.copy_of(states[i].data);
  code.host_call(state, views.begin());
  for (int i = 0; i < operands.count; ++i)
    if (entries[operands.count + i] != 0)
      copies.send_back(queue, stream, cells_in(queue.g.containers[entries[i]], call.arrays[entries[i]]));
}

}  // namespace sdfgxx::detail
