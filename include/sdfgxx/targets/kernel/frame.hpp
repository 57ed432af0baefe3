// The slots of a running routine. Every access is to a constant position, so the compiler keeps them in registers.
#pragma once

#include <concepts>
#include <utility>

#include "sdfgxx/targets/kernel/plan_items.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// What runs a routine. It has an `execute` for all but the portable instructions, and whatever those of its plan ask
// for: the call's table, a share of the kernel's box, a `vector` type.
template <class M>
concept machine = std::is_class_v<M> && std::copy_constructible<M>;

constexpr scalar type_held_in(slot s) { return static_cast<scalar>(bank_of(s) % first_vector_bank); }

template <scalar Type>
using held_as = cpp_type<type_held_in(bank_for(Type, false))>;

template <int Bank, machine Machine, int LaneBytes>
SDFGXX_PORTABLE auto zero_of_bank() {
  if constexpr (Bank == pointer_bank) {
    return static_cast<void*>(nullptr);
  } else if constexpr (is_vector(Bank)) {
    return typename Machine::template vector<type_held_in(Bank), LaneBytes>{};
  } else {
    return held_as<type_held_in(Bank)>{};
  }
}

template <int Bank, machine Machine, int LaneBytes, int Size>
struct bank {
  decltype(zero_of_bank<Bank, Machine, LaneBytes>()) slots[unsigned{Size}];

  // For a default member initialiser clang writes a loop, which keeps a large frame in a GPU's memory.
  SDFGXX_PORTABLE bank() : slots{} {}
};

template <int Bank, machine Machine, int LaneBytes>
struct bank<Bank, Machine, LaneBytes, 0> {};

template <planned Program, int Routine, machine Machine, class Banks = std::make_integer_sequence<int, bank_count>>
struct frame;

template <planned Program, int Routine, machine Machine, int... Bank>
struct frame<Program, Routine, Machine, std::integer_sequence<int, Bank...>>
    : bank<Bank, Machine, routine_alone<Program, Routine>.lane_bytes, routine_alone<Program, Routine>.slots[Bank]>... {
  using program = Program;
  using machine_type = Machine;
  static constexpr int lane_bytes = routine_alone<Program, Routine>.lane_bytes;

  Machine machine;

  SDFGXX_PORTABLE explicit frame(Machine runner) : machine(runner) {}
};

template <class F>
concept any_frame = planned<typename F::program>;

template <slot S, machine Machine, int LaneBytes, int Size>
SDFGXX_PORTABLE auto& at(bank<bank_of(S), Machine, LaneBytes, Size>& holder) {
  constexpr int position = position_of(S);
  return holder.slots[position];
}

template <any_frame Frame, int Position>
constexpr instruction instruction_in() {
  return instruction_of<typename Frame::program, Position>();
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
