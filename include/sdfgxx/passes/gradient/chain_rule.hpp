// Carries a gradient from the root of a formula to its leaves.
//
// Zero times an infinite slope is a NaN, so a side that was not chosen gets no zero: it gets a condition, under which
// alone its share counts.
#pragma once

#include "sdfgxx/analysis/gradient/needs.hpp"
#include "sdfgxx/passes/gradient/derivatives.hpp"

namespace sdfgxx::detail {

// `factor` is the same in all iterations.
struct scaled_term {
  id rest = 0, factor = 0;
};

constexpr scaled_term without_factor(expressions& e, id term) {
  const node own = e[term];
  const bool is_scaled = own.kind == op::multiply && e[own.b].levels == 0 && own.levels != 0;
  if (own.kind != op::negate && !is_scaled) return {term, constant_in(e, own.type, 1)};
  const scaled_term inner = without_factor(e, own.a);
  return {inner.rest, make(e, own.kind, own.type, inner.factor, own.b)};
}

// Multiples of one gradient stay one multiple, so that the adjoint of a linear stencil is as cheap as that.
constexpr id sum_of_gradients(expressions& e, id a, id b) {
  const scalar type = e[a].type;
  const scaled_term x = without_factor(e, a), y = without_factor(e, b);
  if (x.rest != y.rest) return make(e, op::add, type, a, b);
  return make(e, op::multiply, type, x.rest, make(e, op::add, type, x.factor, y.factor));
}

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
    has_seed_ = stops_at_zero ? negation(g, is_real_zero(g, seed)) : g.truth(true);
    give(root, {seed, has_seed_, g.truth(true)});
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
    const id sum = sum_of_gradients(g, own.value, more.value);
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
    const id unapplied = keeps_zero(old, own) ? own.unapplied : own.counts;
    const id a = primal_(old.a), b = primal_(old.b);
    const derivative rule(g, old.kind, primal_(n), a, b);
    if (flow_.is_active_node(old.a)) give(old.a, {rule.by_first(own.value), own.counts, unapplied});
    if (flow_.is_active_node(old.b) && old.kind != op::copysign)
      give(old.b, {rule.by_second(own.value), own.counts, unapplied});
  }

  // A scalar argument is taken to be finite, unless a choice may be there to guard against it.
  constexpr bool keeps_zero(const node& n, share own) const {
    const auto is_tame = [&](id factor) {
      if (g.is_constant(factor)) return is_finite(real_of(g[factor]));
      return g[factor].kind == op::parameter && !flow_.is_active_node(factor) && own.counts == has_seed_;
    };
    if (n.kind == op::divide) return g.is_constant(n.b) && is_finite(real_of(g[n.b])) && !is_zero(real_of(g[n.b]));
    return n.kind == op::multiply ? is_tame(n.a) || is_tame(n.b) : is_linear(n.kind);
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
      const id slope =
          g.intern({op::tasklet, type, numbers, outputs, 0, tasklet_output(function, output++), 0, 0, true});
      if (flow_.is_active_node(input))
        give(input, {cast_to(g, promoted(g[input].type), make(g, op::multiply, type, own.value, slope)), own.counts,
                     own.counts});
    }
  }

  sdfg& g;
  const activity& flow_;
  rewriter& primal_;
  place where_;
  id has_seed_ = 0;
  id_map position_;
  list<share> shares_;
};

}  // namespace sdfgxx::detail
