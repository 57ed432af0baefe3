// Lowers jumps. One sets a slot to its label, and what lies on the way there runs only while that slot is zero, so
// launchers need nothing but loops and branches. The C++ compiler threads these tests back into jumps.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/passes/lower/scalars.hpp"

namespace sdfgxx::detail {

class jump_lowering : public scalar_lowering {
 public:
  using scalar_lowering::scalar_lowering;

 protected:
  slot pending_ = 0;
  bool checks_jump_ = false;  // Where nothing can be thrown, a failed check jumps to a label that does not exist.

  constexpr void look_for_jumps(id first) {
    for (id s = first; s != 0 && pending_ == 0; s = g.at(s).next) {
      if (g.at(s).kind == act::jump) pending_ = fresh(scalar::i32);
      if (g.at(s).kind < act::branch || p.kernel_of[s] != 0) continue;
      look_for_jumps(g.at(s).body);
      look_for_jumps(g.at(s).otherwise);
    }
  }

  constexpr bool may_jump(id s) const {
    if (pending_ == 0) return false;
    return (checks_jump_ && contains_a(g, s, act::check)) || (g.at(s).kind >= act::jump && !exits_of(g, s).empty());
  }

  constexpr void set(slot holder, id constant) { emit({.kind = code::assign, .to = holder, .a = one_value(constant)}); }

  template <callable<id> Lower>
  constexpr void lower_stretch(id s, id end, bool may_be_jumping, const Lower& lower) {
    const auto lower_up_to_a_jump = [&] {
      for (bool jumps = false; s != end && g.at(s).kind != act::label && !jumps; s = g.at(s).next) {
        lower(s);
        jumps = may_jump(s);
        may_be_jumping = may_be_jumping || jumps;
      }
    };
    while (s != end) {
      if (g.at(s).kind != act::label) {
        may_be_jumping ? when(pending_, 0, lower_up_to_a_jump) : lower_up_to_a_jump();
        continue;
      }
      if (may_be_jumping) when(pending_, s, [&] { set(pending_, g.integer(0, scalar::i32)); });
      s = g.at(s).next;
    }
  }

  // `lower` gets each statement of the list but the labels.
  template <callable<id> Lower>
  constexpr void lower_in_order(id first, const Lower& lower) {
    id cycle = first;
    while (cycle != 0 && !g.at(cycle).backward) cycle = g.at(cycle).next;
    lower_stretch(first, cycle, false, lower);
    if (cycle == 0) return;
    instruction head{.kind = code::loop,
                     .to = fresh(scalar::i64),
                     .b = one_value(g.integer(INT64_MAX)),
                     .c = fresh(scalar::boolean)};
    nest(head, [&] {
      lower_stretch(cycle, 0, pending_ != 0, lower);
      set(head.c, g.truth(true));
      for (id s = cycle; s != 0 && pending_ != 0; s = g.at(s).next)
        if (g.at(s).backward) when(pending_, s, [&] { set(head.c, g.truth(false)); });
    });
  }
};

}  // namespace sdfgxx::detail
