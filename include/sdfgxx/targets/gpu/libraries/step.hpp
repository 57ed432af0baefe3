// The host's instruction that offers a call to a library.
#pragma once

#include <utility>

#include "sdfgxx/targets/gpu/call.hpp"
#include "sdfgxx/targets/gpu/libraries/dispatch.hpp"
#include "sdfgxx/targets/kernel/evaluator.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// It is ordered as a kernel is. But a kernel sees for itself that an earlier check has failed, and a library cannot.
SDFGXX_COMPACT inline bool offer_call(const gpu_call& call, const int64_t* words) {
  gpu_queue& queue = call.queue;
  const library_operands operands(words, queue.g.containers, call.arrays);
  for (int i = 0; i < library_tensors; ++i)
    if (operands.container_of(i) != 0)
      queue.uses.push({queue.resource_of(operands.container_of(i)), operands.writes(i)});
  if (queue.plan.kernels_check) queue.uses.push({gpu_queue::failure_resource, false});
  const gpu_stream stream = queue.next_stream();
  if (queue.plan.kernels_check) queue.settle(stream);
  return operands.offer_to(*queue.libraries, stream);
}

SDFGXX_INLINE int64_t library_word(int64_t number) { return number; }
SDFGXX_INLINE int64_t library_word(float number) { return __builtin_bit_cast(std::int32_t, number); }

template <int Position, any_frame Frame, int... Operand>
SDFGXX_INLINE void run_library_call(Frame& f, std::integer_sequence<int, Operand...>) {
  constexpr instruction i = instruction_in<Frame, Position>();
  const int64_t words[]{library_word(at<operand_of<typename Frame::program, i.first + Operand>()>(f))...};
  at<i.to>(f) = offer_call(f.machine.call, words);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
