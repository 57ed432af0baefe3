// The host of a GPU as a machine for the evaluator, and the way into a plan.
#pragma once

#include <utility>

#include "sdfgxx/targets/gpu/host_call.hpp"
#include "sdfgxx/targets/gpu/kernel_machine.hpp"
#include "sdfgxx/targets/gpu/libraries/step.hpp"
#include "sdfgxx/targets/kernel/table_steps.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <planned Program, id Container>
SDFGXX_INLINE void allocate_on_device(const gpu_call& call) {
  constexpr container own = Program::graph.containers[Container];
  call.arrays[Container].bound = first_binding_of(own);
  if constexpr (own.kind == role::table) {
    call.provide_table(Container, table_of<Program, Container>.cells, table_of<Program, Container>.size);
  } else {
    call.allocate(Container);
  }
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void run_batched_loop(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  f.machine.call.queue.enter_loop(i.entry);
  for (int64_t turn = at<i.a>(f), end = at<i.b>(f); turn < end; ++turn) {
    at<i.to>(f) = turn;
    execute_block<i.first, i.count, false>(f);
    if (at<i.c>(f)) break;
  }
  f.machine.call.queue.leave_loop();
}

struct gpu_host_machine {
  const gpu_call& call;

  SDFGXX_INLINE array_state* arrays() const { return call.arrays; }

  template <int Position, bool Tail, any_frame Frame>
  SDFGXX_INLINE static void execute(Frame& f) {
    constexpr instruction i = instruction_in<Frame, Position>();
    [[maybe_unused]] const gpu_call& call = f.machine.call;
    if constexpr (changes_a_view(i.kind)) {
      change_view<Position>(f);
    } else if constexpr (i.kind == code::allocate) {
      allocate_on_device<typename Frame::program, i.entry>(call);
    } else if constexpr (i.kind == code::upload) {
      call.upload(i.entry, i.immediate);
    } else if constexpr (i.kind == code::download) {
      call.download(i.entry);
    } else if constexpr (i.kind == code::fetch) {
      cpp_type<i.type> cell{};
      call.fetch(i.entry, cell_at<i.type>(at<i.a>(f), at<i.b>(f)), &cell, sizeof cell);
      at<i.to>(f) = cell;
    } else if constexpr (i.kind == code::batched_loop) {
      run_batched_loop<Position>(f);
    } else if constexpr (i.kind == code::library_call) {
      run_library_call<Position>(f, std::make_integer_sequence<int, i.count>{});
    } else if constexpr (i.kind == code::fail) {
      refuse_check(call.queue.g, static_cast<id>(i.immediate), static_cast<int64_t>(at<i.a>(f)),
                   static_cast<int64_t>(at<i.b>(f)));
    } else if constexpr (i.kind == code::call) {
      constexpr foreign_code own = Frame::program::graph.foreign[static_cast<int>(i.immediate)];
      call_application(call, own, own.has_state ? call.host_states[i.immediate] : nullptr, {i.first, i.count});
    } else if constexpr (i.kind == code::message) {
      communicate<Position>(*call.messages, f, std::make_integer_sequence<int, i.count>{});
    } else if constexpr (i.kind == code::start_clock || i.kind == code::stop_clock) {
      call.queue.on.synchronize(call.queue.stream_for_all());
      use_clock<Position>(*call.clock, f, std::make_integer_sequence<int, i.count>{});
    } else {
      static_assert(i.kind == code::launch);
      call.launch(i.immediate);
    }
  }
};

template <planned Program>
void routine_on_gpu_host([[maybe_unused]] const gpu_call& call) {
#ifndef SDFGXX_DEVICE_PASS
  run_routine<Program, Program::view.host>(gpu_host_machine{call});
#endif
}

template <planned Program, gpu_target Target, int Kernel, bool Fast>
const void* code_of_kernel() {
  constexpr gpu_kernel own = Program::code.kernels[Kernel].gpu;
  constexpr gpu_version version = Fast ? own.fast : own.generic;
  using body =
      kernel_of_plan<Program, version.routine, version.word_count, version.local_bytes, fingerprint_of<Program>>;
  return backend<Target>::template kernel<body>();
}

template <planned Program, gpu_target Target, int... Kernel>
const kernel_code* code_of_kernels(std::integer_sequence<int, Kernel...>) {
  static const kernel_code all[]{
      {code_of_kernel<Program, Target, Kernel, true>(), code_of_kernel<Program, Target, Kernel, false>()}..., {}};
  return all;
}

// An error on the host comes after any that the device has met so far.
SDFGXX_COMPACT inline void enqueue_call(const gpu_call& call, void (*routine)(const gpu_call&), gpu_stream stream) {
  gpu_queue& queue = call.queue;
  if (queue.g.threads != 0) call.arrays[queue.g.threads].set_number(int64_t{busy_threads(queue)});
  queue.begin(stream);
  try {
    routine(call);
  } catch (...) {
    queue.abandon_work();
    call.download_what_is_due();
    queue.end();
    queue.wait();
    throw;
  }
  queue.end();
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
