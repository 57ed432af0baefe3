// The instructions that need the workspace, other threads or the application.
#pragma once

#include <utility>

#include "sdfgxx/runtime/messages.hpp"
#include "sdfgxx/targets/cpu/launcher.hpp"
#include "sdfgxx/targets/cpu/simd/lanes.hpp"
#include "sdfgxx/targets/kernel/table_steps.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// A page comes to lie near the thread that touches it first, and kernels deal out an array in the same parts.
SDFGXX_COLD inline void zero_together(void* data, std::size_t bytes) {
  constexpr std::size_t least_shared = 1 << 20;
  if (bytes < least_shared) return zero_alone(data, bytes);
  const int workers = available_threads();
  const auto start = [&](int part) { return start_of_part(static_cast<int64_t>(bytes), workers, part); };
  for_each_worker(workers, [&](int part) {
    zero_alone(cell_address(data, start(part), 1), static_cast<std::size_t>(start(part + 1) - start(part)));
  });
}

template <planned Program, id Container>
SDFGXX_INLINE void allocate(array_state& array, [[maybe_unused]] block* blocks) {
  constexpr container own = Program::graph.containers[Container];
  [[maybe_unused]] const char* const name = Program::graph.text.items + own.name;
  array.bound = first_binding_of(own);
  if constexpr (own.kind == role::table) {
    array.extent[0] = table_of<Program, Container>.size;
    array.data = const_cast<cpp_type<own.type>*>(table_of<Program, Container>.cells);
  } else if constexpr (own.persistent) {
    array.data = blocks[own.block].persistent(array, own.rank, bytes_of(own.type), name, zero_together);
  } else if constexpr (own.kind == role::transient && own.rank > 0) {
    array.data = blocks[own.block].scratch(array, own.rank, bytes_of(own.type), name);
  } else {
    array.data = array.own_cell;
  }
  pack(array, own.rank, own.column_major);
}

template <element_type T>
SDFGXX_INLINE bool have_same_bits(T a, T b) {
  using bits = simd::signed_of_size<sizeof(T)>;
  return __builtin_bit_cast(bits, a) == __builtin_bit_cast(bits, b);
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void update_atomically(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  cpp_type<i.type>* const cell = cell_at<i.type>(at<i.a>(f), at<i.b>(f));
  if constexpr (i.immediate == atomic_sum) {
    execute_block<i.first, i.count, false>(f);
    at<i.to>(f) = __atomic_fetch_add(cell, at<i.c>(f), __ATOMIC_RELAXED);
  } else {
    cpp_type<i.type> old{}, updated{};
    __atomic_load(cell, &old, __ATOMIC_RELAXED);
    do {
      at<i.to>(f) = old;
      execute_block<i.first, i.count, false>(f);
      updated = at<i.c>(f);
      if (have_same_bits(old, updated)) return;  // As with most terms of a minimum. The cache line stays shared.
    } while (!__atomic_compare_exchange(cell, &old, &updated, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  }
}

template <int Position, any_frame Frame, int... Operand>
void call_host(const cpu_task& task, std::integer_sequence<int, Operand...>) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr foreign_code code = Frame::program::graph.foreign[static_cast<int>(i.immediate)];
  const array_state* const views[]{task.arrays + operand_of<typename Frame::program, i.first + Operand>()..., nullptr};
  code.host_call(code.has_state ? task.call.host_states[i.immediate] : nullptr, views);
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void execute_on_host(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  const cpu_task& task = f.machine.task;
  [[maybe_unused]] array_state& entry = task.arrays[i.entry];
  if constexpr (changes_a_view(i.kind)) {
    change_view<Position>(f);
  } else if constexpr (i.kind == code::allocate) {
    allocate<typename Frame::program, i.entry>(entry, task.blocks);
  } else if constexpr (i.kind == code::is_atomic) {
    at<i.to>(f) = entry.atomic;
  } else if constexpr (i.kind == code::atomic_update) {
    update_atomically<Position>(f);
  } else if constexpr (i.kind == code::first_term) {
    at<i.to>(f) = entry.seen != nullptr && !std::exchange(entry.seen[int64_t{at<i.b>(f)}], true);
  } else if constexpr (i.kind == code::fail) {
    refuse_check(task.call.graph, static_cast<id>(i.immediate), static_cast<int64_t>(at<i.a>(f)),
                 static_cast<int64_t>(at<i.b>(f)));
  } else if constexpr (i.kind == code::call) {
    call_host<Position, Frame>(task, std::make_integer_sequence<int, i.count>{});
  } else if constexpr (i.kind == code::message) {
    communicate<Position>(*task.call.messages, f, std::make_integer_sequence<int, i.count>{});
  } else if constexpr (i.kind == code::start_clock || i.kind == code::stop_clock) {
    use_clock<Position>(*task.call.clock, f, std::make_integer_sequence<int, i.count>{});
  } else {
    launch_kernel(task, i.immediate);
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
