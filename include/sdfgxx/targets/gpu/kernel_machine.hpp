// A thread of a GPU as a machine for the evaluator. CUDA, HIP and sx::simt all run this code.
#pragma once

#include <utility>

#include "sdfgxx/targets/gpu/device.hpp"
#include "sdfgxx/targets/gpu/fingerprint.hpp"
#include "sdfgxx/targets/gpu/team_steps.hpp"
#include "sdfgxx/targets/gpu/thread_in_launch.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void find_position(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  const auto& m = f.machine;
  if constexpr (i.immediate == static_cast<int>(whereabouts::in_block)) {
    at<i.to>(f) = m.thread.in_block();
  } else if constexpr (i.immediate == static_cast<int>(whereabouts::team)) {
    at<i.to>(f) = m.first_iteration();
  } else {
    at<i.to>(f) = m.thread.load(&m.failure()->check, sites_per_instruction * Position) != 0 ? 1 : 0;
  }
}

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void run_stride_loop(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  for (int64_t turn = at<i.a>(f), end = at<i.b>(f), step = at<i.d>(f); turn < end; turn += step) {
    at<i.to>(f) = turn;
    execute_block<i.first, i.count, false>(f);
    if (at<i.c>(f)) break;
  }
}

// A device divides 32-bit numbers several times faster.
SDFGXX_PORTABLE int64_t quotient_of_counts(int64_t a, int64_t b) {
  if (uint64_t(a | b) >> 32 == 0) return std::uint32_t(a) / std::uint32_t(b);
  return static_cast<int64_t>(uint64_t(a) / uint64_t(b));
}

template <gpu_thread Thread>
struct kernel_machine : thread_in_launch<Thread> {
  template <int Position, bool Tail, any_frame Frame>
  SDFGXX_PORTABLE static void execute(Frame& f) {
    constexpr instruction i = instruction_in<Frame, Position>();
    if constexpr (i.kind == code::load_cells) {
      load_cells<Position>(f, std::make_integer_sequence<int, i.entry>{});
    } else if constexpr (i.kind == code::store_cells) {
      store_cells<Position>(f, std::make_integer_sequence<int, i.entry>{});
    } else if constexpr (i.kind == code::argument) {
      take_argument<Position>(f);
    } else if constexpr (i.kind == code::position) {
      find_position<Position>(f);
    } else if constexpr (i.kind == code::own_array) {
      at<i.to>(f) = f.machine.own_array(i.immediate, static_cast<home>(i.entry));
    } else if constexpr (i.kind == code::stride_loop) {
      run_stride_loop<Position>(f);
    } else if constexpr (i.kind == code::split) {
      at<i.to>(f) = quotient_of_counts(at<i.a>(f), at<i.b>(f));
      at<i.d>(f) = at<i.a>(f) - at<i.to>(f) * at<i.b>(f);
    } else if constexpr (i.kind == code::team_width) {
      const auto threads = static_cast<int>(at<i.a>(f));
      at<i.to>(f) =
          width_of_teams(at<i.b>(f), at<i.c>(f), i.immediate != 0, threads, threads, f.machine.thread.warp_width());
    } else if constexpr (i.kind == code::locate) {
      at<i.to>(f) = cell_of<Position>(f);
    } else if constexpr (i.kind == code::atomic) {
      update_cell<Position>(f);
    } else if constexpr (i.kind == code::fail) {
      f.machine.report(i.immediate, static_cast<int64_t>(at<i.a>(f)), static_cast<int64_t>(at<i.b>(f)),
                       sites_per_instruction * Position);
    } else if constexpr (i.kind == code::product) {
      multiply_in_block<Position>(f, std::make_integer_sequence<int, (i.count - 6) / 4>{});
    } else {
      execute_in_team<Position>(f);
    }
  }
};

template <planned Program, int Routine, int Words, int LocalBytes, uint64_t Fingerprint>
struct kernel_of_plan : only_plan<Program, Fingerprint> {
  static_assert(Words <= max_argument_words,
                "sdfgxx: a kernel needs over 4 KiB of pointers, strides and numbers; split it with .no_fusion()");
  static constexpr int words = Words;

  template <gpu_thread Thread>
  SDFGXX_PORTABLE static void run(const Thread& thread, const uint64_t* arguments) {
    alignas(16) unsigned char local[unsigned{LocalBytes} + 1];
    run_routine<Program, Routine>(kernel_machine<Thread>{{thread, arguments, local}});
  }
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
