// Takes the first and the last turn out of a loop whose branches treat them apart, which leaves it a straight body.
#pragma once

#include "sdfgxx/analysis/columns.hpp"
#include "sdfgxx/analysis/prover.hpp"
#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

class end_peeler {
 public:
  constexpr end_peeler(sdfg& graph, id loop) : g(graph), loop_(loop), counter_(g.at(loop).value) {
    for (const id s : g.everything(g.at(loop).body)) {
      const id condition = g.at(s).value;
      if (g.at(s).kind != act::branch || g[condition].data || !moves_with(g, condition, counter_)) continue;
      if (is_settled(condition, 1, 0)) {
        first_ = 1;
      } else if (is_settled(condition, 0, 1)) {
        last_ = 1;
      } else if (is_settled(condition, 1, 1)) {
        first_ = last_ = 1;
      }
    }
  }

  // What takes the place of the loop, which is among it.
  constexpr list<id> peel() {
    const id count = g.count_of(counter_), body = g.at(loop_).body;
    const int depth = g.level_of(counter_);
    list<id> parts;
    if (first_ != 0) parts.push(one_turn(g.integer(0), is_less(g, g.integer(0), count)));
    parts.push(loop_);
    if (last_ != 0) parts.push(one_turn(shifted(g, count, -1), is_less(g, g.integer(first_), count)));
    if (parts.size() == 1) return parts;

    const id middle = g.counter(depth, shifted(g, count, -first_ - last_));
    copying state{rewriter(g), prover(g)};
    state.rewrite.replace(counter_, shifted(g, middle, first_));
    const id straight = copy(body, depth + 1, state);
    g.at(loop_).value = middle;
    g.at(loop_).body = straight;
    return parts;
  }

 private:
  struct copying {
    rewriter rewrite;
    prover proof;
    id_map renamed{};
  };

  constexpr bool is_settled(id condition, int first, int last) {
    rewriter rewrite(g);
    const id middle = g.counter(g.level_of(counter_), shifted(g, g.count_of(counter_), -first - last));
    rewrite.replace(counter_, shifted(g, middle, first));
    prover proof(g);
    return g.is_constant(decided(rewrite(condition), proof));
  }

  constexpr id decided(id condition, prover& proof) {
    const node n = g[condition];
    if (n.data) return condition;
    if (n.kind == op::logical_not) return negation(g, decided(n.a, proof));
    if (n.kind == op::bit_and || n.kind == op::bit_or) {
      const id left = decided(n.a, proof);
      return make(g, n.kind, n.type, left, decided(n.b, proof));
    }
    if (proof.holds(condition)) return g.truth(true);
    return proof.holds(negation(g, condition)) ? g.truth(false) : condition;
  }

  constexpr id one_turn(id position, id exists) {
    copying state{rewriter(g), prover(g)};
    state.rewrite.replace(counter_, position);
    state.proof.assume(exists);
    const id body = copy(g.at(loop_).body, g.level_of(counter_), state);
    return g.add({.kind = act::branch, .value = exists, .body = body, .where = g.at(loop_).where});
  }

  // A branch that is decided gives way to the side that it takes.
  constexpr id copy(id first, int depth, copying& state) {
    list<id> copies;
    for (const id s : g.members(first)) {
      statement own = g.at(s);
      const id condition = own.kind == act::branch ? decided(state.rewrite(own.value), state.proof) : 0;
      if (g.is_constant(condition)) {
        copies.append(g.members(copy(g[condition].immediate != 0 ? own.body : own.otherwise, depth, state)));
        continue;
      }
      if (own.kind == act::declare) state.renamed.set(own.container, g.containers.push(g.containers[own.container]));
      if (own.container != 0 && state.renamed[own.container] != 0) own.container = state.renamed[own.container];
      const id fresh = copies[copies.push(g.add(own))];
      state.rewrite.update_own(fresh, depth);
      state.rewrite.renew_result(fresh, depth);
      g.change_lists(fresh, [&](id inner) { return copy(inner, depth + (own.is_loop() ? 1 : 0), state); });
    }
    return g.chain(copies);
  }

  sdfg& g;
  id loop_, counter_;
  int first_ = 0, last_ = 0;  // How many turns go.
};

}  // namespace sdfgxx::detail
