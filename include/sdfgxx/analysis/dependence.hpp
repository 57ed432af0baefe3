// The one dependence test: can two accesses reach the same cell from different iterations?
#pragma once

#include "sdfgxx/analysis/prover.hpp"
#include "sdfgxx/ir/streams.hpp"

namespace sdfgxx::detail {

// A loop around each of two accesses. Loops at levels below `free_from` are in the same iteration for both.
struct loop_pair {
  id first = 0, second = 0;  // Their counters.
  int free_from = 0;
  int64_t shift = 0;  // Iterations are in step if first == second + shift.
};

// The formula with the counters from `free_from` on replaced by independent ones.
constexpr id in_other_iteration(sdfg& g, id formula, int free_from) {
  const node n = g[formula];
  if ((n.levels >> free_from) == 0) return formula;
  if (n.data) return g.placeholder(0);  // Stands for a count of which nothing is known.
  const id a = in_other_iteration(g, n.a, free_from);
  if (n.kind == op::counter) return g.counter(static_cast<int>(n.immediate) + other_iteration, a);
  const id b = in_other_iteration(g, n.b, free_from);
  return remake(g, n, a, b, in_other_iteration(g, n.c, free_from));
}

// Whether p - q = 0 has no solution in integers, because the constant is no multiple of the coefficients' divisor.
constexpr bool misses_by_stride(const sdfg& g, id difference) {
  int64_t divisor = 0;
  for (term t = first_term(g, terms_of(g, difference)); t.monomial != 0; t = first_term(g, t.rest)) {
    for (int64_t other = t.coefficient; other != 0;) {
      const int64_t rest = divide_integers(op::remainder, scalar::i64, divisor, other);
      divisor = other;
      other = rest;
    }
  }
  const int64_t constant = constant_of(g, difference);
  return divisor == 0 ? constant != 0 : divide_integers(op::remainder, scalar::i64, constant, divisor) != 0;
}

// Whether p == q forces the loops into step, or cannot happen at all.
constexpr bool axis_keeps_step(sdfg& g, id p, id q, const loop_pair& loops) {
  if ((g[p].data && (g[p].levels >> loops.free_from) != 0) || (g[q].data && (g[q].levels >> loops.free_from) != 0))
    return false;
  const id gap = difference_of(g, p, in_other_iteration(g, q, loops.free_from));
  if (misses_by_stride(g, gap)) return true;
  prover proof(g);
  const id slope = slope_of(g, p, loops.first);
  if (slope != 0 && !g.is_constant(slope, 0)) {
    // gap = slope * lag + rest, so where |rest| < |slope|, a zero gap means no lag.
    const id other = in_other_iteration(g, loops.second, loops.free_from);
    const id lag = shifted(g, difference_of(g, loops.first, other), -loops.shift);
    const id rest = difference_of(g, gap, product_of(g, slope, lag));
    const id reach = g.is_constant(slope) && g[slope].immediate < 0 ? scaled(g, slope, -1) : slope;
    if (proof.positive(difference_of(g, reach, rest)) && proof.positive(sum_of(g, reach, rest))) return true;
  }
  return proof.positive(gap) || proof.positive(scaled(g, gap, -1));
}

// True only if accesses to one container at these indices never meet, except in iterations that are in step.
constexpr bool meet_only_in_step(sdfg& g, id first, id second, const loop_pair& loops) {
  for (id p = first, q = second; p != 0; p = g[p].b, q = g[q].b)  // The usual case needs no algebra.
    if (terms_of(g, g[p].a) == loops.first && terms_of(g, g[q].a) == loops.second &&
        constant_of(g, g[q].a) == wrapping_add(constant_of(g, g[p].a), loops.shift))
      return true;
  for (id p = first, q = second; p != 0; p = g[p].b, q = g[q].b)
    if (axis_keeps_step(g, g[p].a, g[q].a, loops)) return true;
  return false;
}

// Whether the order of two statements' updates to one cell is free.
constexpr bool commute(const statement& a, const statement& b) {
  return a.kind == act::accumulate && b.kind == act::accumulate && a.combine == b.combine && a.result == 0 &&
         b.result == 0;
}

constexpr bool meet_only_in_step(sdfg& g, const statement& a, const statement& b, const loop_pair& loops) {
  return a.container == b.container && meet_only_in_step(g, a.index, b.index, loops);
}

// Whether two indices, in one iteration, are plainly different cells.
constexpr bool are_apart(const sdfg& g, id first, id second) {
  for (; first != 0; first = g[first].b, second = g[second].b)
    if (g[first].a != g[second].a && differ_by_constant(g, g[first].a, g[second].a)) return true;
  return false;
}

}  // namespace sdfgxx::detail
