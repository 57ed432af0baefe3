// The CPU as a machine for the evaluator, and the way into a plan's routines.
#pragma once

#include <utility>

#include "sdfgxx/targets/cpu/caches.hpp"
#include "sdfgxx/targets/cpu/column_loop.hpp"
#include "sdfgxx/targets/cpu/host_steps.hpp"
#include "sdfgxx/targets/cpu/outlined.hpp"
#include "sdfgxx/targets/cpu/product_steps.hpp"
#include "sdfgxx/targets/cpu/stream_steps.hpp"
#include "sdfgxx/targets/cpu/streaming_loop.hpp"
#include "sdfgxx/targets/cpu/vector_steps.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

struct cpu_machine {
  template <scalar Type, int LaneBytes>
  using vector = lanes_for<Type, LaneBytes>;

  const cpu_task& task;

  SDFGXX_INLINE array_state* arrays() const { return task.arrays; }
  SDFGXX_INLINE int64_t box_begin(int64_t axis) const { return task.share->begin[axis]; }
  SDFGXX_INLINE int64_t box_end(int64_t axis) const { return task.share->end[axis]; }

  template <int Position, bool Tail, any_frame Frame>
  SDFGXX_INLINE static void execute(Frame& f) {
    constexpr instruction i = instruction_in<Frame, Position>();
    if constexpr (i.kind == code::streaming_loop) {
      run_streaming_loop<Position>(f, std::make_integer_sequence<int, i.count>{});
    } else if constexpr (i.kind == code::outlined) {
      call_outlined<Position>(f, std::make_integer_sequence<int, i.immediate>{});
    } else if constexpr (i.kind == code::column_loop) {
      run_column_loop<Position, Tail>(f);
    } else if constexpr (i.kind >= code::product) {
      run_product<Position>(f, std::make_integer_sequence<int, i.count>{});
    } else if constexpr (i.kind >= code::consume) {
      execute_on_streams<Position, Tail>(f);
    } else if constexpr (i.kind < code::set_extent) {
      execute_on_vectors<Position, Tail>(f);
    } else {
      execute_on_host<Position>(f);
    }
  }
};

template <planned Program, int Routine>
void routine_on_cpu([[maybe_unused]] const cpu_task& task) {
#ifndef SDFGXX_DEVICE_PASS  // There nvcc rejects vectors in any function that a device could call.
  run_routine<Program, Routine>(cpu_machine{task});
#endif
}

template <planned Program, int... Routine>
void run_on_cpu(const sdfg_view& graph, workspace& memory, const void* const* host_states, messenger* messages,
                stopwatch* clock, std::integer_sequence<int, Routine...>) {
  static constexpr cpu_routine routines[]{routine_on_cpu<Program, Routine>...};
  const cpu_call call{graph, Program::view, routines, memory, host_states, messages, clock};
  if constexpr (Program::graph.threads != 0)
    memory.arrays[graph.threads].set_number(
        int64_t{Program::view.reproducible ? reproducible_threads : available_threads()});
  if constexpr (Program::graph.near_cache != 0) memory.arrays[graph.near_cache].set_number(caches().own);
  if constexpr (Program::graph.far_cache != 0) memory.arrays[graph.far_cache].set_number(caches().with_share);
  routines[Program::view.host]({call, memory.arrays.begin(), memory.blocks.begin()});
}

template <planned Program>
void run_on_cpu(const sdfg_view& graph, workspace& memory, const void* const* host_states, messenger* messages,
                stopwatch* clock) {
  run_on_cpu<Program>(graph, memory, host_states, messages, clock,
                      std::make_integer_sequence<int, Program::code.routines.size>{});
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
