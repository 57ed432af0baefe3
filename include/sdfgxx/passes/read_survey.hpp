// How the consumers of a transient read it: how often, and whether only where its producer wrote.
#pragma once

#include "sdfgxx/passes/producer.hpp"

namespace sdfgxx::detail {

class read_survey {
 public:
  static constexpr double many_times = 1000;

  double uses = 0;  // Of each cell.
  int reads = 0;
  bool covered = true;

  constexpr read_survey(sdfg& graph, id product, const producer& source)
      : g(graph), product_(product), source_(source), proof_(graph) {}

  constexpr void add(id consumer) {
    cells_.truncate(0);
    look_at(consumer);
  }

 private:
  constexpr void look_at(id s) {
    const statement own = g.at(s);
    if (own.kind == act::read && own.container == product_) {
      ++reads;
      covered = covered && !source_.iteration_for(own.index, &proof_).empty() &&
                static_cast<int>(std::bit_width(g[own.result].levels)) + source_.nesting <= max_levels;
      if (!cells_.contains(own.index)) uses += uses_per_cell(own.index, counters_);
      cells_.push(own.index);
    }
    if (own.kind < act::branch) return;
    const int facts = proof_.facts(), cells = cells_.size();
    if (own.is_loop()) counters_.push(own.value);
    for (const bool truth : {true, false}) {
      const id first = truth ? own.body : own.otherwise;
      if (first != 0) own.is_loop() ? proof_.enter(own.value) : proof_.assume(own.value, truth);
      for (id inner = first; inner != 0; inner = g.at(inner).next) look_at(inner);
      proof_.forget_after(facts);
    }
    if (!own.is_loop()) return;
    counters_.pop();
    cells_.truncate(cells);  // The next loop has the same indices, but cannot share the values.
  }

  // Each axis takes up one loop, the longest that moves it. Every other loop reads the same cells again.
  constexpr double uses_per_cell(id index, list<id> counters) const {
    for (; index != 0; index = g[index].b) {
      id* longest = nullptr;
      for (id& k : counters)
        if (k != 0 && (g[g[index].a].varies & g[k].varies) != 0 &&
            (longest == nullptr || trips_of(g, k, many_times) > trips_of(g, *longest, many_times)))
          longest = &k;
      if (longest != nullptr) *longest = 0;
    }
    double times = 1;
    for (const id k : counters) times *= k != 0 ? trips_of(g, k, many_times) : 1;
    return times;
  }

  sdfg& g;
  id product_;
  const producer& source_;
  prover proof_;
  list<id> counters_, cells_;
};

}  // namespace sdfgxx::detail
