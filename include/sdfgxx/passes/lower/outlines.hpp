// Gives the hot loops of a tiled kernel functions of their own. Inside the loops over tiles, g++ keeps those loops'
// bounds in registers, and reloads the hot loop's pointers in every turn.
#pragma once

#include <utility>

#include "sdfgxx/passes/lower/library_calls.hpp"

namespace sdfgxx::detail {

class outline_lowering : public library_call_lowering {
 public:
  using library_call_lowering::library_call_lowering;

 protected:
  // A sweep over a tile, or a window's walk along its innermost sliding axis.
  constexpr bool suits_outlining(id loop) const {
    return version_ == version::fast_vector && g.at(loop).is_hot && !in_vector();
  }

  template <callable Body>
  constexpr void outline(const Body& body) {
    const routine before = slots_so_far();
    const int first_inner = p.made.instructions.size(), first_operand = p.made.operands.size();
    const int start = emitted().size();
    const slot outer_streams = std::exchange(has_streamed_, 0);
    scoped(body);
    end_streams();
    has_streamed_ = outer_streams;

    needs used{before};
    for (int i = first_inner; i < p.made.instructions.size(); ++i) used.add(p.made.instructions[i]);
    for (int i = start; i < emitted().size(); ++i) used.add(emitted()[i]);
    for (int i = first_operand; i < p.made.operands.size(); ++i) used.add(p.made.operands[i]);
    if (!used.changes_outer_slot) enclose(start, used);
  }

 private:
  struct needs {
    routine before;
    id_map seen{};
    list<slot> outer{};
    bool changes_outer_slot = false;

    constexpr bool is_outer(slot s) const { return s != 0 && position_of(s) < before.slots[bank_of(s)]; }
    constexpr void add(slot s) {
      if (s != 0 && seen.visit(s) && is_outer(s)) outer.push(s);
    }
    constexpr void add(const instruction& i) {
      changes_outer_slot = changes_outer_slot || is_outer(i.to);
      for (const slot s : {i.a, i.b, i.c, i.d}) add(s);
    }
  };

  // What the routine loads at its start is loaded again, so that constants stay constants.
  constexpr void enclose(int start, const needs& used) {
    const list<instruction> body = take_back(start);
    instruction head{.kind = code::outlined, .entry = p.made.operands.size()};
    id_map reloaded;
    nest(head, [&] {
      for (const instruction& load : prologue())
        if (load.to != 0 && used.seen[load.to] != 0 && reloaded.visit(load.to)) emit(load);
      for (const instruction& i : body) emit(i);
      for (const slot s : used.outer)
        if (reloaded[s] == 0) p.made.operands.push(s);
      head.immediate = p.made.operands.size() - head.entry;
    });
  }
};

}  // namespace sdfgxx::detail
