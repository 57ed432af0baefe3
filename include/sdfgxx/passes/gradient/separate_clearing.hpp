// The adjoint of a store reads a gradient and then clears it. A product cannot be tiled while its factor changes, so
// there the clearing moves to a nest of its own.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/contraction.hpp"
#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

// Whether the store can wait until all of the band at `level` is done.
constexpr bool can_wait(const sdfg& g, id store, int level) {
  const statement& own = g.at(store);
  const container& target = g.containers[own.container];
  if (own.kind != act::store || !g.is_constant(own.value) || g[own.index].data || target.depth > level ||
      target.group != 0)
    return false;
  for (id later = own.next; later != 0; later = g.at(later).next)
    if (touches(g, later, own.container)) return false;
  return true;
}

constexpr void separate_clearing_in(sdfg& g, id map) {
  const list<id> band = band_of(g, map);
  const int level = g.level_of(g.at(map).value);
  list<id> sites, counts;
  collect_product_sites(g, g.at(map).body, sites);
  if (sites.empty() || contains_a(g, map, act::jump)) return;
  for (const id s : band) counts.push(g.count_of(g.at(s).value));
  for (const id s : g.members(g.at(band.back()).body)) {
    if (!can_wait(g, s, level)) continue;
    const statement own = g.at(s);
    builder code(g, level, own.where);
    code.nest(act::map, counts, [&](const list<id>&) { code.store(own.container, own.index, own.value); });
    code.insert_after(map);
    g.at(s) = {.next = own.next};
  }
}

constexpr void separate_clearing(sdfg& g, id first) {
  for (id s = first; s != 0; s = g.at(s).next) {
    if (g.at(s).kind == act::map) separate_clearing_in(g, s);
    if (g.at(s).kind < act::branch) continue;
    separate_clearing(g, g.at(s).body);
    separate_clearing(g, g.at(s).otherwise);
  }
}

}  // namespace sdfgxx::detail
