// What the passes share that write a graph afresh, in tables that hold nothing else.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"
#include "sdfgxx/passes/transcriber.hpp"

namespace sdfgxx::detail {

class graph_copier {
 protected:
  // The graph keeps its containers, and loses its statements and its expressions.
  constexpr explicit graph_copier(sdfg& graph) : old_(graph), g(graph), copy_(old_, g) {
    g.nodes = list<node>(1);
    g.buckets = list<id>(256);
    g.statements = list<statement>(1);
  }

  constexpr void copy_equations() {
    for (equation& e : g.equations) {
      e.factor = copy_(e.factor);
      e.rest = copy_(e.rest);
    }
  }

  constexpr statement with_new_formulas(statement s) {
    for (id* formula : {&s.index, &s.value, &s.combine}) *formula = copy_(*formula);
    if (s.kind == act::declare) g.containers[s.container].extents = copy_(old_.containers[s.container].extents);
    return s;
  }

  constexpr id label_for(id old_label) {
    if (labels_[old_label] == 0) labels_.set(old_label, g.add(old_.at(old_label)));
    return labels_[old_label];
  }

  // It gets a result of its own. Its lists are still the old ones.
  constexpr id add(const statement& own, int depth) {
    const id s = g.add(own);
    if (own.result != 0) g.at(s).result = g.result_of(s, depth);
    return s;
  }

  const sdfg old_;
  sdfg& g;
  transcriber copy_;

 private:
  id_map labels_;
};

}  // namespace sdfgxx::detail
