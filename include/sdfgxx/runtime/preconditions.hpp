// Runs the checks that need only sizes, exactly, but without visiting each iteration: a range of iterations is skipped
// where interval bounds show that all of it passes, and halved where they do not.
#pragma once

#include "sdfgxx/analysis/interval.hpp"
#include "sdfgxx/runtime/messages.hpp"

namespace sdfgxx::detail {

class precondition_checker {
 public:
  precondition_checker(const sdfg_view& graph, const array_state* arrays) : g(graph), arrays_(arrays) {}

  // Returns the label that a jump out of the list goes to, or none.
  SDFGXX_COMPACT id check_list(id first) {
    id jumping_to = 0;
    for (id s = first; s != 0; s = g.statements[s].next) {
      const statement& own = g.statements[s];
      if (jumping_to == 0) {
        jumping_to = check(s);
      } else if (own.kind == act::label && own.other == jumping_to) {
        jumping_to = 0;
      }
    }
    return jumping_to;
  }

 private:
  SDFGXX_COMPACT interval bounds_of(id formula) const {
    return bound_formula(g.nodes, formula, [this](const node& leaf) {
      if (leaf.kind == op::counter) return counters_[leaf.immediate];
      return interval{arrays_[leaf.immediate].integer(), arrays_[leaf.immediate].integer()};
    });
  }

  int64_t value_of(id formula) const { return bounds_of(formula).low; }

  SDFGXX_COMPACT id check(id s) {
    const statement& own = g.statements[s];
    if (own.kind == act::jump) return own.other;
    if (own.kind == act::branch) return check_list(value_of(own.value) != 0 ? own.body : own.otherwise);
    if (own.is_loop()) {
      const int64_t count = value_of(g.nodes[own.value].a);
      if (count <= 0) return 0;
      return check_iterations(own, {0, depends_on(own.body, g.nodes[own.value].varies) ? count - 1 : 0});
    }
    if (own.kind == act::check && value_of(own.value) == 0) {
      const node& numbers = g.nodes[own.index];
      refuse_check(g, s, value_of(numbers.a), value_of(g.nodes[numbers.b].a));
    }
    return 0;
  }

  SDFGXX_COMPACT id check_iterations(const statement& loop, interval range) {
    counters_[g.nodes[loop.value].immediate] = range;
    if (range.is_point()) return check_list(loop.body);
    if (surely_passes(loop.body, loop)) return 0;
    const int64_t middle = range.low + (range.high - range.low) / 2;
    const id exit = check_iterations(loop, {range.low, middle});
    return exit != 0 ? exit : check_iterations(loop, {middle + 1, range.high});
  }

  // A jump that stays in the loop only skips checks, so ignoring it is safe.
  SDFGXX_COMPACT bool surely_passes(id first, const statement& loop) {
    for (id s = first; s != 0; s = g.statements[s].next) {
      const statement& own = g.statements[s];
      if (own.kind == act::jump && !holds_label(loop.body, own.other)) return false;
      if (own.kind == act::check && !bounds_of(own.value).is_only(1)) return false;
      if (own.kind == act::branch) {
        const interval holds = bounds_of(own.value);
        if (!holds.is_only(0) && !surely_passes(own.body, loop)) return false;
        if (!holds.is_only(1) && !surely_passes(own.otherwise, loop)) return false;
      } else if (own.is_loop()) {
        const int64_t count = bounds_of(g.nodes[own.value].a).high;
        if (count <= 0) continue;
        counters_[g.nodes[own.value].immediate] = {0, count - 1};
        if (!surely_passes(own.body, loop)) return false;
      }
    }
    return true;
  }

  SDFGXX_COMPACT bool holds_label(id first, id label) const {
    for (id s = first; s != 0; s = g.statements[s].next) {
      const statement& own = g.statements[s];
      if ((own.kind == act::label && own.other == label) || holds_label(own.body, label) ||
          holds_label(own.otherwise, label))
        return true;
    }
    return false;
  }

  SDFGXX_COMPACT bool depends_on(id first, level_mask level) const {
    for (id s = first; s != 0; s = g.statements[s].next) {
      const statement& own = g.statements[s];
      const id deciding = own.is_loop() ? g.nodes[own.value].a : own.value;
      if ((g.nodes[deciding].varies & level) != 0 || depends_on(own.body, level) || depends_on(own.otherwise, level))
        return true;
    }
    return false;
  }

  const sdfg_view& g;
  const array_state* arrays_;
  interval counters_[max_levels];
};

}  // namespace sdfgxx::detail
