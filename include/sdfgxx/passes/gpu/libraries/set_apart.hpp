// Takes a sum out of a nest whose epilogue no library has, into a nest that only stores it.
#pragma once

#include "sdfgxx/passes/gpu/libraries/description.hpp"

namespace sdfgxx::detail {

// A nest that writes less than a cell for each sum must not be made to store them all.
constexpr bool can_set_apart(const sdfg& g, const contraction& found) {
  level_mask outputs = 0;
  for (const id counter : counters_of(g, found.outputs)) outputs |= g[counter].varies;
  for (const id s : g.tree(found.anchor)) {
    const statement& own = g.at(s);
    const bool leaves = own.is_write() && g.containers[own.container].depth <= g.level_of(g.at(found.anchor).value);
    if (leaves && (g[own.index].varies & outputs) == outputs) return found.outputs.size() <= max_rank;
  }
  return false;
}

class sum_mover {
 public:
  constexpr sum_mover(sdfg& graph, const contraction& found) : g(graph), found_(found), site_(graph.at(found.site)) {}

  constexpr void move() {
    builder code(g, g.level_of(g.at(found_.anchor).value), g.at(found_.anchor).where);
    list<id> extents;
    for (const id count : counts_of(found_.outputs)) extents.push(at_least(g, count, 0));
    const id sums = code.declare(g[site_.value].type, g.add_text("sums"), g.tuple(extents));
    compute(code, sums);
    take_from(sums);
    statement rest = g.at(found_.anchor);
    rest.heads = purpose::none;
    code.add(rest);
    code.replace(found_.anchor);
  }

 private:
  constexpr list<id> counts_of(const list<id>& loops) const {
    list<id> counts;
    for (const id counter : counters_of(g, loops)) counts.push(g.count_of(counter));
    return counts;
  }

  // The new loops have the levels and the counts of the old, and so the same counters.
  constexpr void compute(builder& code, id sums) {
    const id term = make(g, op::multiply, g[site_.value].type, found_.left, found_.right);
    const id head = code.nest(act::map, counts_of(found_.outputs), [&](const list<id>& cell) {
      code.store(sums, g.tuple(cell), identity_of(g, site_.combine));
      code.nest(act::loop, counts_of(found_.sums),
                [&](const list<id>&) { code.accumulate(sums, g.tuple(cell), code.evaluate(term)); });
    });
    g.at(head).heads = purpose::contraction;
    g.at(head).axis = found_.outputs.size();
  }

  constexpr void take_from(id sums) {
    builder code(g, g.level_of(g.at(found_.sums[0]).value), site_.where);
    id has_terms = g.truth(true);  // Without any, the target need not exist.
    for (const id count : counts_of(found_.sums))
      if (!g.containers[site_.container].is_variable()) has_terms = both(g, has_terms, is_less(g, g.integer(0), count));
    code.when(has_terms, [&] {
      code.accumulate(site_.container, site_.index, code.read(sums, g.tuple(counters_of(g, found_.outputs))));
    });
    code.insert_after(found_.sums[0]);
    g.at(found_.site) = {.next = g.at(found_.site).next};
  }

  sdfg& g;
  const contraction& found_;
  const statement site_;
};

}  // namespace sdfgxx::detail
