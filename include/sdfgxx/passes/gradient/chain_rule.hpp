// Carries a gradient from the root of a formula to its leaves.
//
// Zero times an infinite slope is a NaN, so a side that was not chosen gets no zero: it gets a condition, under which
// alone its share counts.
#pragma once

#include "sdfgxx/analysis/gradient/needs.hpp"
#include "sdfgxx/passes/gradient/derivatives.hpp"

namespace sdfgxx::detail {

struct leaf_share {
  id leaf = 0, gradient = 0;
};

class chain_rule {
 public:
  // `primal` turns a node of the formula into its value where the gradient is computed.
  constexpr chain_rule(sdfg& graph, const activity& flow, rewriter& primal, place where)
      : g(graph), flow_(flow), primal_(primal), where_(where) {}

  // If `stops_at_zero`, a seed of zero gives nothing, whatever the slopes: it may come from a side not chosen.
  constexpr list<leaf_share> pull_back(id root, id seed, bool stops_at_zero) {
    list<leaf_share> leaves;
    give(root, {seed, stops_at_zero ? negation(g, is_real_zero(g, seed)) : g.truth(true), g.truth(true)});
    for (const id n : flow_.nodes_under(root)) {
      share own = shares_[position_[n] - 1];
      const op kind = g[n].kind;
      if (kind <= op::placeholder || kind == op::add || kind == op::subtract) own = settled(own);
      if (kind <= op::placeholder)
        leaves.push({n, own.value});
      else
        pass_on(n, own);
    }
    return leaves;
  }

 private:
  struct share {
    id value = 0, counts = 0;
    id unapplied = 0;  // The part of `counts` that may fail without the value being zero.
  };

  constexpr share settled(share s) {
    return {choice_of(g, s.unapplied, s.value, zero_like(g, s.value)), s.counts, g.truth(true)};
  }

  constexpr void give(id n, share more) {
    if (!flow_.is_active_node(n)) return;
    if (position_[n] == 0) return position_.set(n, shares_.push(more) + 1);
    share& own = shares_[position_[n] - 1];
    if (own.counts != more.counts) {
      own = settled(own);
      more = settled(more);
    }
    const id sum = make(g, op::add, g[own.value].type, own.value, more.value);
    own = {sum, either(g, own.counts, more.counts), own.unapplied == more.unapplied ? own.unapplied : own.counts};
  }

  constexpr void give_if(id n, share s, id condition) {
    const id counts = both(g, s.counts, condition);
    give(n, {s.value, counts, both(g, s.unapplied, condition)});
  }

  constexpr void pass_on(id n, share own) {
    const node old = g[n];
    if (old.kind == op::select) {
      const id holds = primal_(old.a);
      give_if(old.b, own, holds);
      return give_if(old.c, own, negation(g, holds));
    }
    if (old.kind == op::min || old.kind == op::max) return pass_to_extreme(old, own);
    if (old.kind == op::tasklet) return pass_to_tasklet(old, own);
    const bool keeps_zero = is_linear(old.kind) && (old.kind != op::multiply || is_tame(old.a) || is_tame(old.b));
    const id unapplied = keeps_zero || (old.kind == op::divide && is_tame(old.b)) ? own.unapplied : own.counts;
    const id a = primal_(old.a), b = primal_(old.b);
    const derivative rule(g, old.kind, primal_(n), a, b);
    if (flow_.is_active_node(old.a)) give(old.a, {rule.by_first(own.value), own.counts, unapplied});
    if (flow_.is_active_node(old.b) && old.kind != op::copysign)
      give(old.b, {rule.by_second(own.value), own.counts, unapplied});
  }

  // A coefficient, which is taken to be finite.
  constexpr bool is_tame(id n) const {
    if (g.is_constant(n)) return is_finite(real_of(g[n]));
    return g[n].kind == op::parameter && !flow_.is_active_node(n);
  }

  // A constant wins a tie, as in a ReLU. Two values share it.
  constexpr void pass_to_extreme(const node& old, share own) {
    const bool has_constant = g.is_constant(old.a) || g.is_constant(old.b);
    const id a = primal_(old.a), b = primal_(old.b);
    if (!has_constant) {
      const id half = make(g, op::multiply, old.type, own.value, constant_in(g, old.type, 0.5));
      own.value = choice_of(g, is_equal(g, a, b), half, own.value);
    }
    const op loses = has_constant ? op::less_equal : op::less;
    const id a_is_lower = make(g, loses, scalar::boolean, a, b), b_is_lower = make(g, loses, scalar::boolean, b, a);
    give_if(old.a, own, negation(g, old.kind == op::max ? a_is_lower : b_is_lower));
    give_if(old.b, own, negation(g, old.kind == op::max ? b_is_lower : a_is_lower));
  }

  constexpr void pass_to_tasklet(const node& old, share own) {
    const foreign_code code = g.foreign[static_cast<int>(old.immediate / max_tasklet_outputs)];
    if (code.derivative == nullptr) g.report(fault::no_derivative, where_);
    const list<id> inputs = g.items(old.a);
    list<id> zeros(inputs.size() * g.items(old.b).size());
    for (id& zero : zeros) zero = zero_like(g, own.value);
    const id numbers = primal_(old.a), outputs = g.tuple(zeros);
    const int function = g.foreign.push({.tasklet = code.derivative, .probe = code.probe_of_derivative});
    const scalar type = g[own.value].type;
    int output = static_cast<int>(old.immediate % max_tasklet_outputs) * inputs.size();
    for (const id input : inputs) {
      const id slope = g.intern({op::tasklet, type, numbers, outputs, 0, tasklet_output(function, output++), 0, 0, true});
      if (flow_.is_active_node(input))
        give(input, {cast_to(g, promoted(g[input].type), make(g, op::multiply, type, own.value, slope)), own.counts, own.counts});
    }
  }

  sdfg& g;
  const activity& flow_;
  rewriter& primal_;
  place where_;
  id_map position_;
  list<share> shares_;
};

}  // namespace sdfgxx::detail
