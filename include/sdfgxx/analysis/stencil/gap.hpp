// Bounds how far an index lies from a position, through clamps, guards and wrap-arounds.
#pragma once

#include "sdfgxx/analysis/interval.hpp"
#include "sdfgxx/analysis/prover.hpp"

namespace sdfgxx::detail {

inline constexpr int64_t max_stencil_reach = 16;

constexpr bool is_bounded(interval gap) { return -max_stencil_reach <= gap.low && gap.high <= max_stencil_reach; }

class gap_finder {
 public:
  bool wraps = false;  // Some gap holds only on a ring of `period` cells.

  constexpr gap_finder(sdfg& graph, prover& proof, id position, id period)
      : g(graph), proof_(proof), position_(position), period_(period) {}

  constexpr interval to(id index) {
    const id gap = difference_of(g, index, position_);
    if (const int64_t cells = g[gap].immediate; g.is_constant(gap) && is_bounded({cells, cells})) return {cells, cells};
    for (term t = first_term(g, terms_of(g, index)); t.monomial != 0; t = first_term(g, t.rest)) {
      const node n = g[t.monomial];
      const bool goes_round = (n.kind == op::mod || n.kind == op::remainder) && n.b == period_;
      if (!goes_round && n.kind != op::select) continue;
      const id rest = sum_of(g, index, t.monomial, -t.coefficient);
      if (goes_round) return wraps = true, to(sum_of(g, rest, n.a, t.coefficient));
      const interval taken = where(n.a, true, sum_of(g, rest, n.b, t.coefficient));
      return is_bounded(taken) ? hull(taken, where(n.a, false, sum_of(g, rest, n.c, t.coefficient))) : taken;
    }
    for (const int64_t turns : {0, -1, 1}) {
      const interval found = proved(sum_of(g, gap, period_, turns));
      if (is_bounded(found)) return wraps = wraps || turns != 0, found;
    }
    return {};
  }

 private:
  constexpr interval where(id condition, bool truth, id index) {
    const int facts = proof_.facts();
    proof_.assume(condition, truth);
    const interval found = to(index);
    proof_.forget_after(facts);
    return found;
  }

  constexpr interval proved(id gap) {
    if (g.is_constant(gap)) return {g[gap].immediate, g[gap].immediate};
    const int64_t below = least_margin(gap);
    return below > max_stencil_reach ? interval{} : interval{-below, least_margin(scaled(g, gap, -1))};
  }

  // What makes `p` nonnegative when added to it.
  constexpr int64_t least_margin(id p) {
    if (!proof_.nonnegative(shifted(g, p, max_stencil_reach))) return max_stencil_reach + 1;
    int64_t margin = 0;
    while (!proof_.nonnegative(shifted(g, p, margin))) ++margin;
    return margin;
  }

  sdfg& g;
  prover& proof_;
  id position_, period_;
};

}  // namespace sdfgxx::detail
