// The cells that a consume scope's element leads to, directly or through one table. A worker knows its next elements,
// so it can fetch those cells early; the hardware cannot guess them.
#pragma once

#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

class lookahead {
 public:
  list<id> fields;  // The reads of the element.
  list<id> tables;  // Reads at an index made of those, which every body makes and nothing in the scope changes.
  list<statement> direct, indirect;  // One access to each array, in the first turn of any loop.

  constexpr lookahead(sdfg& graph, id map)
      : g(graph),
        level_(graph.level_of(graph.at(map).value)),
        written_(effects_of(graph, map).writes),
        at_start_(graph) {
    for (const id s : g.members(g.at(map).body))
      if (g.at(s).kind == act::repeat) search(g.at(s).body, true);
  }

 private:
  static constexpr int most_arrays = 4, heaviest = 16, unknown = 100;

  constexpr void search(id first, bool is_sure) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement own = g.at(s);
      if (own.stream == stream_use::take && own.kind == act::read) {
        steps_.set(own.result, 1);
        fields.push(s);
      } else if (own.is_access() && own.stream == stream_use::none) {
        note(s, is_sure);
      }
      if (own.is_loop()) at_start_.replace(own.value, g.integer(0));
      search(own.body, false);
      if (!fields.empty() && (contains_a(g, s, act::check) || contains_a(g, s, act::jump))) is_sure = false;
    }
  }

  constexpr void note(id s, bool is_sure) {
    statement access = g.at(s);
    const container& array = g.containers[access.container];
    if (array.depth > level_ || g[access.index].weight > heaviest) return;
    access.index = at_start_(access.index);
    const int steps = steps_to(access.index);
    if (steps != 1 && steps != 2) return;
    if (steps == 1 && is_sure && access.kind == act::read && !written_.contains(g.owner(access.container))) {
      steps_.set(access.result, 2);
      tables.push(s);
    }
    list<statement>& found = steps == 1 ? direct : indirect;
    for (const statement& earlier : found)
      if (earlier.container == access.container) return;
    if (found.size() < most_arrays) found.push(access);
  }

  // How many reads lie between the formula and a slot. One that may trap cannot be worked out early.
  constexpr int steps_to(id n) const {
    const node& own = g[n];
    if (cost_of(own.kind) > 1) return unknown;
    if (own.kind <= op::placeholder)
      return (own.levels >> (level_ + 1)) == 0 ? 0 : steps_[n] != 0 ? steps_[n] : unknown;
    int most = 0;
    for (const id operand : {own.a, own.b, own.c})
      if (const int steps = steps_to(operand); steps > most) most = steps;
    return most;
  }

  sdfg& g;
  int level_;
  id_set written_;
  rewriter at_start_;
  id_map steps_;  // By result.
};

}  // namespace sdfgxx::detail
