// Computes ahead of a vector loop what is costly and the same in every turn. The C++ compiler cannot: a square root
// may set errno, and a store may alias a read.
#pragma once

#include "sdfgxx/passes/lower/prefetches.hpp"

namespace sdfgxx::detail {

class invariant_lowering : public prefetch_lowering {
 public:
  using prefetch_lowering::prefetch_lowering;

 protected:
  static constexpr int heaviest_searched = 128;

  // It takes only what the first turn is sure to compute, and only if there is a first turn.
  template <callable Loop>
  constexpr void hoist_invariants(id first, const instruction& head, const Loop& lower_loop) {
    list<id> reads, costly;
    for (id s = first; g.at(s).is_access() || g.at(s).kind == act::declare; s = g.at(s).next) {
      const statement own = g.at(s);
      if (is_private_array(own.container)) one_value(base_of(own.container));
      if (own.kind == act::read && !differs_by_lane(own.result)) reads.push(s);
      if (g[own.value].weight <= heaviest_searched) find_costly(own.value, costly);
    }
    if (costly.empty()) return lower_loop();
    when(emit({code::compute, op::less, scalar::boolean, fresh(scalar::boolean), head.a, head.b}), 1, [&] {
      for (const id s : reads) define(g.at(s).result, flavour::first_lane, read_cell(statement(g.at(s))));
      for (const id n : costly) one_value(n);
      lower_loop();
    });
  }

 private:
  constexpr bool is_private_array(id c) const {
    return g.containers[c].is_scratch() && g.containers[c].rank > 0 && !is_outside(c) && !is_per_lane(c);
  }

  constexpr void find_costly(id n, list<id>& found) const {
    const node& own = g[n];
    if (!own.data || own.kind <= op::placeholder) return;
    if (!differs_by_lane(n) && cost_of(own.kind) > 1) return void(found.push(n));
    find_costly(own.a, found);
    find_costly(own.b, found);
    find_costly(own.c, found);
  }
};

}  // namespace sdfgxx::detail
