// A minimum or a maximum keeps its value, but is differentiated as the mean of the terms that equal it. That formula is
// the `combine` of its store.
#pragma once

#include "sdfgxx/passes/gradient/arrays.hpp"
#include "sdfgxx/passes/gradient/tree_copier.hpp"

namespace sdfgxx::detail {

class extreme_writer {
 public:
  // `maps` are around the accumulation `site`, and all their iterations meet in its cell.
  constexpr extreme_writer(sdfg& graph, id site, const list<id>& maps)
      : g(graph),
        own_(graph.at(site)),
        type_(promoted(graph[own_.combine].type)),
        level_(graph.level_of(graph.at(maps[0]).value)) {
    for (const id map : maps) counts_.push(g.count_of(g.at(map).value));
  }

  // Computed twice, a term might round differently and equal nothing. So all are stored.
  constexpr void store_terms(id site, id nest, const list<id>& counters, bool is_guarded) {
    builder code(g, level_, own_.where);
    terms_ = folded_array(g, code, g[own_.combine].type, g.containers[own_.container].name, counts_);
    if (is_guarded)
      for_each_cell(g, code, terms_.container,
                    [&](id at) { code.store(terms_.container, at, identity_of(g, own_.combine)); });
    g.at(site) = {.kind = act::store,
                  .container = terms_.container,
                  .index = terms_.index(g, counters),
                  .value = own_.value,
                  .next = own_.next,
                  .where = own_.where};
    g.at(nest).hint.no_fusion = true;
    nest_ = insert_before(g, code, nest);
  }

  constexpr void choose(bool start_is_a_term) {
    builder code(g, level_, own_.where);
    const id start = code.read(own_.container, own_.index), pile = code.variable(start);
    for_each_term(code, [&](id term, id) {
      code.add({.kind = act::accumulate, .container = pile, .value = term, .combine = own_.combine, .ties = own_.ties});
    });
    const id best = code.read(pile);
    best_ = cast_to(g, type_, best);
    const id first = own_.ties == tie_rule::first ? first_match(code) : 0;
    const id start_wins = start_is_a_term ? matches(start) : g.truth(false);
    const id total = code.variable(if_won(start_wins, start)), winners = code.variable(cast_to(g, type_, start_wins));
    for_each_term(code, [&](id term, id position) {
      const id wins = first != 0 ? is_equal(g, position, first) : matches(term);
      code.accumulate(total, 0, if_won(wins, term));
      if (first == 0) code.accumulate(winners, 0, cast_to(g, type_, wins));
    });
    const id sum = code.read(total), shares = greater_of(g, code.read(winners), constant_in(g, type_, 1));
    const id mean = cast_to(g, g[best].type, make(g, op::divide, type_, sum, shares));
    code.add({.kind = act::store, .container = own_.container, .index = own_.index, .value = best, .combine = mean});
    code.insert_after(nest_);
  }

 private:
  template <callable<id, id> Body>
  constexpr void for_each_term(builder& code, const Body& body) {
    code.nest(act::map, counts_, [&](const list<id>& counters) {
      id position = g.integer(0);
      for (const id counter : counters) position = sum_of(g, product_of(g, position, g.count_of(counter)), counter);
      body(code.read(terms_.container, terms_.index(g, counters)), position);
    });
  }

  constexpr id matches(id term) {
    const id own = cast_to(g, type_, term), is_nan = negation(g, is_equal(g, own, own));
    return either(g, is_equal(g, own, best_), is_nan);
  }

  constexpr id if_won(id wins, id term) {
    return choice_of(g, wins, cast_to(g, type_, term), constant_in(g, type_, 0));
  }

  constexpr id first_match(builder& code) {
    const id nowhere = g.integer(INT64_MAX), least = code.variable(nowhere);
    for_each_term(code, [&](id term, id position) {
      code.accumulate(least, 0, choice_of(g, matches(term), position, nowhere), op::min);
    });
    return code.read(least);
  }

  sdfg& g;
  const statement own_;
  scalar type_;
  int level_;
  list<id> counts_;
  folded_array terms_;
  id nest_ = 0, best_ = 0;
};

}  // namespace sdfgxx::detail
