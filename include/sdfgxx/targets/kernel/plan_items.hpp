// The items of a plan, as constants. nvcc lets device code see them only through functions like these, which have run
// by the time it compiles that code.
#pragma once

#include "sdfgxx/ir/frozen.hpp"
#include "sdfgxx/ir/plan.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// A type whose constants are a frozen graph and its frozen plan.
template <class P>
concept planned = requires {
  P::graph;
  P::code;
};

// Whenever nvcc reads a constant, it copies all of it and keeps the memory. So it gets the plan in small pages.
inline constexpr int page_items = 32;

template <std::copyable Item>
struct plan_page {
  Item items[page_items]{};

  template <int Room>
  constexpr plan_page(const frozen_list<Item, Room>& all, int page) {
    for (int i = 0; i < page_items && page * page_items + i < all.size; ++i) items[i] = all[page * page_items + i];
  }
};

template <planned Program, int Page>
inline constexpr plan_page<instruction> instruction_page{Program::code.instructions, Page};

template <planned Program, int Page>
inline constexpr plan_page<slot> operand_page{Program::code.operands, Page};

template <planned Program, int Position>
inline constexpr routine routine_alone = Program::code.routines[Position];

template <planned Program, int Position>
constexpr instruction instruction_of() {
#ifdef __NVCC__
  return instruction_page<Program, Position / page_items>.items[Position % page_items];
#else
  return Program::code.instructions[Position];
#endif
}

template <planned Program, int Position>
constexpr slot operand_of() {
#ifdef __NVCC__
  return operand_page<Program, Position / page_items>.items[Position % page_items];
#else
  return Program::code.operands[Position];
#endif
}

template <planned Program, int Position>
constexpr routine routine_of() {
  return routine_alone<Program, Position>;
}

template <planned Program>
constexpr auto tasklet_of(int64_t position) {
  return Program::graph.foreign[static_cast<int>(position)].tasklet;
}

template <planned Program>
constexpr auto probe_of(int64_t position) {
  return Program::graph.foreign[static_cast<int>(position)].probe;
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
