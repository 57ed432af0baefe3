// An adjoint is cleared, and then several nests add to it. Fusion wants one writer for each array, so where those nests
// cover it cell by cell, each stores the sum so far to an array of its own, and the last to the adjoint.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/passes/gradient/arrays.hpp"
#include "sdfgxx/passes/gradient/tree_copier.hpp"

namespace sdfgxx::detail {

// The only access of the nest to `c`, if each of its cells gets that from just one iteration; or none.
constexpr id sole_whole_access(const sdfg& g, id map, id c) {
  if (g.at(map).kind != act::map || g.containers[c].group != 0 || g.containers[c].travels) return 0;
  const list<id> band = band_of(g, map);
  const id access = only_user(g, g.at(band.back()).body, c);
  if (!g.at(access).is_access() || contains_a(g, map, act::jump)) return 0;
  return covers_each_cell(g, band, c, g.at(access).index) ? access : 0;
}

// The array that the nest fills with zeros and does nothing else, or none.
constexpr id cleared_by(sdfg& g, id map) {
  if (g.at(map).kind != act::map) return 0;
  const statement own = g.at(g.at(band_of(g, map).back()).body);
  const bool stores_zero = own.kind == act::store && own.next == 0 && own.value == zero_like(g, own.value);
  return stores_zero && sole_whole_access(g, map, own.container) != 0 ? own.container : 0;
}

// The nests after `clearing` that add to all of `c`, up to the first that does anything else with it.
constexpr list<id> whole_additions_after(sdfg& g, id clearing, id c) {
  list<id> nests;
  for (id s = g.at(clearing).next; s != 0; s = g.at(s).next) {
    if (g.at(s).kind == act::label || (g.at(s).kind >= act::jump && !exits_of(g, s).empty())) break;
    if (!touches(g, s, c)) continue;
    const statement own = g.at(sole_whole_access(g, s, c));
    if (own.kind != act::accumulate || own.result != 0 || own.combine != operator_for(g, op::add, g.containers[c].type))
      break;
    nests.push(s);
  }
  return nests;
}

constexpr void give_single_writers(sdfg& g, id first) {
  for (id s = first; s != 0; s = g.at(s).next) {
    give_single_writers(g, g.at(s).body);
    give_single_writers(g, g.at(s).otherwise);
    const id c = cleared_by(g, s);
    const list<id> nests = whole_additions_after(g, g.containers[c].gradient_of != 0 ? s : 0, c);
    if (nests.empty()) continue;
    const int depth = g.level_of(g.at(s).value);
    builder declarations(g, depth, g.at(s).where);
    id so_far = 0;
    for (const id nest : nests) {
      const id addition = sole_whole_access(g, nest, c),
               sum = nest != nests.back() ? declare_like(g, declarations, c) : c;
      const statement own = g.at(addition);
      builder code(g, depth + g.containers[c].rank, own.where);
      code.store(sum, own.index,
                 so_far != 0 ? combined(g, own.combine, code.read(so_far, own.index), own.value) : own.value);
      code.insert_after(addition);
      g.at(addition) = {.next = g.at(addition).next};
      so_far = sum;
    }
    g.at(s) = {.next = g.at(s).next};
    declarations.insert_after(s);
  }
}

}  // namespace sdfgxx::detail
