// Reads `c = c + a * b` in a loop over the factors as `c += a * b`, which is how later passes know a sum.
#pragma once

#include "sdfgxx/analysis/contraction.hpp"

namespace sdfgxx::detail {

// The accumulation that does what the store does, given a read of its cell that is still current; or no statement.
constexpr statement as_accumulation(sdfg& g, statement store, id old_value) {
  const node sum = g[store.value];
  const id term = sum.a == old_value ? sum.b : sum.b == old_value && sum.kind == op::add ? sum.a : 0;
  if (term == 0 || (sum.kind != op::add && sum.kind != op::subtract)) return {};
  store.kind = act::accumulate;
  store.value = sum.kind == op::subtract ? make(g, op::negate, sum.type, term) : term;
  store.combine = operator_for(g, op::add, sum.type);
  return adds_a_product(g, store) ? store : statement{};
}

// `ordered` has a bit for each loop around the list that is not a map.
constexpr void find_sums_in(sdfg& g, id first, level_mask ordered) {
  list<id> reads;  // Since the last statement of another kind.
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement own = g.at(s);
    level_mask walked = 0;
    if (own.kind == act::store && ordered != 0)
      for (const id read : reads) walked |= g[g.at(read).index].varies;
    if ((walked & ordered & ~g[own.index].levels) != 0)
      for (const id read : reads) {
        if (g.at(read).container != own.container || g.at(read).index != own.index) continue;
        if (const statement sum = as_accumulation(g, own, g.at(read).result); sum.kind != act::none) g.at(s) = sum;
      }
    own.kind == act::read ? void(reads.push(s)) : reads.truncate(0);
    if (own.kind < act::branch) continue;
    find_sums_in(g, own.body, ordered | (own.kind == act::loop ? g[own.value].varies : 0));
    find_sums_in(g, own.otherwise, ordered);
  }
}

constexpr void find_sums(sdfg& g) { find_sums_in(g, g.body, 0); }

}  // namespace sdfgxx::detail
