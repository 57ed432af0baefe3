// Reads back a nest that a pass wrote for the product of one tile, so that a target can run it with a kernel.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

struct product_nest {
  list<id> counters{};  // Of the rows, the columns and the depth.
  int rows = 0, columns = 0;
  id left = 0, right = 0, sum = 0;  // Two reads and an accumulation.
  bool overwrites = false;

  constexpr explicit operator bool() const { return sum != 0; }
};

// Empty if the nest is not one, or a later pass has changed its shape. It then runs as the loops that it is.
constexpr product_nest as_product_nest(const sdfg& g, id head) {
  if (g.at(head).heads != purpose::product) return {};
  product_nest nest{.rows = g.at(head).axis};
  id s = head;
  const auto descend = [&](act kind) {
    for (; g.at(s).kind == kind && (s == head || g.at(s).next == 0); s = g.at(s).body)
      nest.counters.push(g.at(s).value);
  };
  descend(act::map);
  nest.columns = nest.counters.size() - nest.rows;
  nest.overwrites = g.at(s).kind == act::store;
  if (nest.overwrites) s = g.at(s).next;
  descend(act::loop);

  const statement &left = g.at(s), &right = g.at(left.next), &sum = g.at(right.next);
  if (left.kind != act::read || right.kind != act::read || sum.kind != act::accumulate || sum.next != 0) return {};
  const node &x = g[g[sum.value].a], &y = g[g[sum.value].b];
  const bool are_widened = x.kind == op::cast && y.kind == op::cast && x.a == left.result && y.a == right.result;
  if (!are_widened && (g[sum.value].a != left.result || g[sum.value].b != right.result)) return {};
  nest.left = s;
  nest.right = left.next;
  nest.sum = right.next;
  return nest;
}

}  // namespace sdfgxx::detail
