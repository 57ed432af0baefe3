// What becomes of a sum, where its nest does nothing but give each cell of one array a value.
#pragma once

#include "sdfgxx/passes/gpu/libraries/description.hpp"

namespace sdfgxx::detail {

struct sum_outcome {
  array_cell target{};
  id write = 0;
  id value = 0;  // Recalled, before it is rounded to a 16-bit target. In it, `sum` is the sum, from `start` on.
  id sum = 0, start = 0;
  bool accumulates = false;  // The value is added to the target.
};

class outcome_finder {
 public:
  constexpr outcome_finder(sdfg& graph, const provenance& versions, const contraction& found)
      : g(graph),
        versions_(versions),
        found_(found),
        level_(graph.level_of(graph.at(found.anchor).value)),
        memory_(graph, versions, found.anchor, level_) {}

  // It has no target if the nest does more.
  constexpr sum_outcome find() {
    list<id> writes;
    for (const id s : g.tree(found_.anchor))
      if (g.at(s).is_write() && g.containers[g.at(s).container].depth <= level_) writes.push(s);
    if (writes.empty() || writes.size() > 2) return {};
    if (writes.back() == found_.site) return in_place(writes[0]);
    return writes.size() == 1 ? handed_over(writes[0]) : sum_outcome{};
  }

  constexpr bool is_at_hand(id formula) const { return memory_.can_read_in(formula, found_.anchor); }
  constexpr id recalled(id value, id s) { return memory_.recall(value, s, sight::variables); }

 private:
  constexpr bool is_beside_the_sum(id s) const { return versions_.parent_of(s) == found_.outputs.back(); }

  // None unless the statement stores to the cell of the sum.
  constexpr id start_by(id s) {
    const statement own = g.at(s), site = g.at(found_.site);
    const bool starts = own.kind == act::store && own.container == site.container && own.index == site.index;
    return starts && is_beside_the_sum(s) ? recalled(own.value, s) : 0;
  }

  constexpr sum_outcome in_place(id first_write) {
    const statement site = g.at(found_.site);
    const scalar type = g[site.value].type;
    const bool accumulates = first_write == found_.site;
    const id sum = g.placeholder(0, type), start = accumulates ? constant(g, type, {}) : start_by(first_write);
    if (start == 0) return {};
    return {{site.container, site.index}, found_.site, sum, sum, start, accumulates};
  }

  constexpr sum_outcome handed_over(id write) {
    const statement own = g.at(write), site = g.at(found_.site);
    if (!is_beside_the_sum(write) || own.result != 0 || !g.containers[site.container].is_variable()) return {};
    sum_outcome made{{own.container, own.index}, write, recalled(own.value, write)};
    made.accumulates = own.kind == act::accumulate;
    if (made.accumulates && own.combine != site.combine) return {};
    for_each_recalled(g, made.value, [&](id cell, bool) {
      const version_of_cells& version = versions_[version_in(g, cell)];
      if (version.kind == origin::piled && version.statement == found_.site) made.sum = cell;
    });
    if (made.sum == 0) return {};
    const version_of_cells before = versions_[versions_[version_in(g, made.sum)].before];
    made.start = before.kind == origin::stored ? start_by(before.statement) : 0;
    if (g[made.value].kind == op::cast && is_narrow_real(g[made.value].type)) made.value = g[made.value].a;
    return made.start != 0 && g[made.value].type == g[made.sum].type ? made : sum_outcome{};
  }

  sdfg& g;
  const provenance& versions_;
  const contraction& found_;
  int level_;
  recaller memory_;
};

// target = [max(0,] [target +] [-] sum [+ bias] [)], with at most one addend, so that no addition changes its place.
struct linear_outcome {
  array_cell target{}, bias{};
  bool overwrites = true, negates = false, rectifies = false;
};

constexpr linear_outcome linear_outcome_of(sdfg& g, const provenance& versions, const contraction& found) {
  outcome_finder finder(g, versions, found);
  const sum_outcome whole = finder.find();
  if (whole.target.index == 0) return {};
  linear_outcome made{whole.target, {}, !whole.accumulates};
  id value = whole.value, addend = is_zero_value(g, whole.start) ? 0 : whole.start;
  if (const node n = g[value]; n.kind == op::max && !whole.accumulates) {
    made.rectifies = true;
    value = is_zero_value(g, n.b) ? n.a : is_zero_value(g, n.a) ? n.b : 0;
  }
  if (value != whole.sum) {
    const node n = g[value];
    made.negates = n.kind == op::subtract && n.b == whole.sum;
    if (addend != 0 || !(made.negates || (n.kind == op::add && (n.a == whole.sum || n.b == whole.sum)))) return {};
    addend = n.a == whole.sum ? n.b : n.a;
  }
  if (addend == 0) return made;
  const array_cell added = cell_read(g, addend);
  if (added.container == 0 || whole.accumulates) return {};
  made.overwrites = added.container != made.target.container || added.index != made.target.index;
  if (!made.overwrites) return made;
  made.bias = added;
  return finder.is_at_hand(addend) ? made : linear_outcome{};
}

}  // namespace sdfgxx::detail
