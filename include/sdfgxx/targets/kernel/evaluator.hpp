// Spells a routine in C++: one template instance for each instruction, all inlined into one function.
#pragma once

#include <utility>

#include "sdfgxx/targets/kernel/frame.hpp"
#include "sdfgxx/targets/kernel/operations.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// `Tail` is set in the last vector of a loop, where some lanes are off.
template <int Position, bool Tail, any_frame Frame>
SDFGXX_PORTABLE void execute(Frame& f);

template <int First, bool Tail, any_frame Frame, int... Step>
SDFGXX_PORTABLE void execute_each([[maybe_unused]] Frame& f, std::integer_sequence<int, Step...>) {
  (execute<First + Step, Tail>(f), ...);
}

template <int First, int Count, bool Tail, any_frame Frame>
SDFGXX_PORTABLE void execute_block(Frame& f) {
  constexpr int longest_fold = 256;  // clang's limit.
  if constexpr (Count <= longest_fold) {
    execute_each<First, Tail>(f, std::make_integer_sequence<int, Count>{});
  } else {
    execute_block<First, Count / 2, Tail>(f);
    execute_block<First + Count / 2, Count - Count / 2, Tail>(f);
  }
}

#ifdef __CUDACC__
// Nothing calls it. It fails to assemble if the tasklet calls host-only code.
template <planned Program, int64_t Position>
__device__ __attribute__((used, noinline)) void check_tasklet(const uint64_t* cells) {
  constexpr auto probe = probe_of<Program>(Position);
  static_assert(probe != nullptr,
                "sdfgxx: nvcc drops arithmetic on std::complex, so on sx::cuda a tasklet takes and gives real parts");
  probe(cells);
}
#endif

template <int Position, any_frame Frame, int... Input, int... Output>
SDFGXX_PORTABLE void call_tasklet(Frame& f, std::integer_sequence<int, Input...>,
                                  std::integer_sequence<int, Output...>) {
  using program = typename Frame::program;
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr auto tasklet = tasklet_of<program>(i.immediate);
#ifdef __CUDA_ARCH__
  static_cast<void>(&check_tasklet<program, i.immediate>);
#endif
  const number inputs[]{to_number(at<operand_of<program, i.first + Input>()>(f))..., number{}};
  number outputs[sizeof...(Output)]{};
  tasklet(inputs, outputs);
  ((at<operand_of<program, i.first + i.entry + Output>()>(f) =
        from_number<held_as<type_held_in(operand_of<program, i.first + i.entry + Output>())>>(outputs[Output])),
   ...);
}

// The cell a[b] of an instruction.
template <scalar Type, std::integral Offset>
SDFGXX_PORTABLE cpp_type<Type>* cell_at(void* base, Offset offset) {
  return static_cast<cpp_type<Type>*>(base) + static_cast<int64_t>(offset);
}

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void use_table(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  [[maybe_unused]] array_state& entry = f.machine.arrays()[i.entry];
  // clang-format off
  if constexpr (i.kind == code::get) at<i.to>(f) = entry.template get_number<cpp_type<i.type>>();
  else if constexpr (i.kind == code::put) entry.set_number(static_cast<cpp_type<i.type>>(at<i.a>(f)));
  else if constexpr (i.kind == code::base) at<i.to>(f) = entry.data;
  else if constexpr (i.kind == code::stride) at<i.to>(f) = entry.stride[i.immediate];
  else if constexpr (i.kind == code::box_begin) at<i.to>(f) = f.machine.box_begin(i.immediate);
  else if constexpr (i.kind == code::box_end) at<i.to>(f) = f.machine.box_end(i.immediate);
  else if constexpr (i.immediate < 0) at<i.to>(f) = static_cast<int64_t>(entry.bound);
  else at<i.to>(f) = entry.extent[i.immediate];
  // clang-format on
}

template <int Position, bool Tail, any_frame Frame>
SDFGXX_PORTABLE void execute(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  if constexpr (i.kind > code::loop || is_vector(i.to)) {
    Frame::machine_type::template execute<Position, Tail>(f);
  } else if constexpr (i.kind == code::compute) {
    at<i.to>(f) = scalar_operation<i.operation, i.type>(at<i.a>(f), at<i.b>(f), at<i.c>(f), i.immediate);
  } else if constexpr (i.kind == code::constant) {
    at<i.to>(f) = from_number<held_as<i.type>>({i.immediate, __builtin_bit_cast(double, i.immediate), 0});
  } else if constexpr (i.kind == code::assign) {
    at<i.to>(f) = at<i.a>(f);
  } else if constexpr (i.kind == code::load) {
    at<i.to>(f) = *cell_at<i.type>(at<i.a>(f), at<i.b>(f));
  } else if constexpr (i.kind == code::store) {
    *cell_at<i.type>(at<i.a>(f), at<i.b>(f)) = at<i.c>(f);
  } else if constexpr (i.kind == code::tasklet) {
    call_tasklet<Position>(f, std::make_integer_sequence<int, i.entry>{},
                           std::make_integer_sequence<int, i.count - i.entry>{});
  } else if constexpr (i.kind == code::when) {
    if (static_cast<int64_t>(at<i.a>(f)) == i.immediate) execute_block<i.first, i.count, Tail>(f);
  } else if constexpr (i.kind == code::loop) {
    for (int64_t turn = at<i.a>(f), end = at<i.b>(f); turn < end; ++turn) {
      at<i.to>(f) = turn;
      execute_block<i.first, i.count, Tail>(f);
      if (at<i.c>(f)) break;
    }
  } else {
    use_table<Position>(f);
  }
}

template <planned Program, int Routine, machine Machine>
SDFGXX_PORTABLE void run_routine(Machine runner) {
  constexpr routine own = routine_of<Program, Routine>();
  frame<Program, Routine, Machine> f(runner);
  execute_block<own.first, own.count, false>(f);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
