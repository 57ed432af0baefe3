// What the host of every target does to the call's table.
#pragma once

#include <utility>

#include "sdfgxx/runtime/messenger.hpp"
#include "sdfgxx/runtime/profile/stopwatch.hpp"
#include "sdfgxx/runtime/workspace.hpp"
#include "sdfgxx/targets/kernel/evaluator.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <planned Program, id Table>
struct table_cells {
  static constexpr container declared = Program::graph.containers[Table];
  static constexpr int64_t size = Program::graph.nodes[Program::graph.nodes[declared.extents].a].immediate;

  cpp_type<declared.type> cells[std::size_t{size} + 1]{};

  constexpr table_cells() {
    for (int i = 0; i < size; ++i)
      cells[i] = from_number<cpp_type<declared.type>>(Program::graph.numbers[declared.first_number + i]);
  }
};

template <planned Program, id Table>
inline constexpr table_cells<Program, Table> table_of;

constexpr binding first_binding_of(const container& declared) {
  if (declared.kind == role::reference) return binding::unbound;
  return declared.kind == role::table ? binding::read_only : binding::writable;
}

constexpr bool changes_a_view(code kind) {
  return kind == code::set_extent || kind == code::set_stride || kind == code::point || kind == code::swap;
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void change_view(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  array_state* const arrays = f.machine.arrays();
  array_state& entry = arrays[i.entry];
  if constexpr (i.kind == code::set_extent) {
    entry.extent[i.immediate] = at<i.a>(f);
  } else if constexpr (i.kind == code::set_stride) {
    entry.stride[i.immediate] = at<i.a>(f);
  } else if constexpr (i.kind == code::point) {
    entry.data = cell_address(arrays[i.immediate].data, at<i.a>(f), bytes_of(i.type));
    entry.bound = arrays[i.immediate].bound;
    entry.lies_on = arrays[i.immediate].lies_on;
  } else {
    std::swap(entry, arrays[i.immediate]);
  }
}

template <int Position, any_frame Frame, int... Operand>
SDFGXX_INLINE void communicate(messenger& messages, [[maybe_unused]] Frame& f, std::integer_sequence<int, Operand...>) {
  constexpr instruction i = instruction_in<Frame, Position>();
  const int64_t words[]{static_cast<int64_t>(at<operand_of<typename Frame::program, i.first + Operand>()>(f))..., 0};
  messages.perform(static_cast<id>(i.immediate), words);
}

template <int Position, any_frame Frame, int... Operand>
SDFGXX_INLINE void use_clock(stopwatch& clock, [[maybe_unused]] Frame& f, std::integer_sequence<int, Operand...>) {
  constexpr instruction i = instruction_in<Frame, Position>();
  const int64_t words[]{static_cast<int64_t>(at<operand_of<typename Frame::program, i.first + Operand>()>(f))..., 0};
  i.kind == code::start_clock ? clock.start(static_cast<id>(i.immediate)) : clock.stop(f.machine.arrays(), words);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
