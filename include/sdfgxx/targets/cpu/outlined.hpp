// A block of a routine that is compiled as a function, and so has all the registers to itself.
#pragma once

#include <utility>

#include "sdfgxx/targets/kernel/evaluator.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <int Position, any_frame Frame, slot... Operand>
struct outlined_block {
  template <std::copyable... Number>
  __attribute__((noinline)) static void run(typename Frame::machine_type runner, Number... numbers) {
    constexpr instruction i = instruction_in<Frame, Position>();
    Frame f(runner);
    ((at<Operand>(f) = numbers), ...);
    execute_block<i.first, i.count, false>(f);
  }

  SDFGXX_INLINE static void call(Frame& f) { run(f.machine, at<Operand>(f)...); }
};

template <int Position, any_frame Frame, int... Number>
SDFGXX_INLINE void call_outlined(Frame& f, std::integer_sequence<int, Number...>) {
  [[maybe_unused]] constexpr instruction i = instruction_in<Frame, Position>();
  outlined_block<Position, Frame, operand_of<typename Frame::program, i.entry + Number>()...>::call(f);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
