// A short scalar loop, such as a histogram's. Its speed is that of counting the turns and of waiting for memory.
#pragma once

#include <cstdint>
#include <utility>

#include "sdfgxx/targets/kernel/evaluator.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <int Position, any_frame Frame>
SDFGXX_INLINE void prefetch_if_streamed([[maybe_unused]] Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  if constexpr (i.kind == code::load && i.immediate == streamed) {
    constexpr std::uintptr_t bytes_ahead = 2048;  // In integers, since that may be past the end.
    const auto cell = reinterpret_cast<std::uintptr_t>(cell_at<i.type>(at<i.a>(f), at<i.b>(f)));
    __builtin_prefetch(reinterpret_cast<const void*>(cell + bytes_ahead));
  }
}

template <int Position, any_frame Frame, int... Step>
SDFGXX_INLINE void run_streaming_loop(Frame& f, std::integer_sequence<int, Step...>) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int turns_at_once = 16;
  const int64_t end = at<i.b>(f);
  int64_t turn = at<i.a>(f);
  if (turn >= end) return;
  for (; turn <= end - turns_at_once; turn += turns_at_once) {
    SDFGXX_UNROLL
    for (int step = 0; step < turns_at_once; ++step) {
      at<i.to>(f) = turn + step;
      execute_block<i.first, i.count, false>(f);
    }
    (prefetch_if_streamed<i.first + Step>(f), ...);
  }
  for (; turn < end; ++turn) {
    at<i.to>(f) = turn;
    execute_block<i.first, i.count, false>(f);
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
