// A band is a run of maps, each the whole body of the one before, with independent ranges. It is what `g.map` with
// several ranges makes, and also what nested calls make, so those need no pass to collapse them.
#pragma once

#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

constexpr list<id> band_of(const sdfg& g, id map) {
  list<id> band;
  const int level = g.level_of(g.at(map).value);
  for (id s = map; band.size() < max_band; s = g.at(s).body) {
    band.push(s);
    const statement& inner = g.at(g.at(s).body);
    if (inner.kind != act::map || inner.next != 0 || (g[g.count_of(inner.value)].levels >> level) != 0) break;
  }
  return band;
}

// Whether the band's iterations, at this index, name each cell of `c` once.
constexpr bool covers_each_cell(const sdfg& g, const list<id>& band, id c, id index) {
  if (band.size() != g.containers[c].rank) return false;
  level_mask covered = 0;
  for (int axis = 0; axis < band.size(); ++axis) {
    const id position = g.item(index, axis);
    if (g[position].kind == op::counter && g.count_of(position) == without_clamp(g, g.extent(c, axis)))
      covered |= g[position].varies;
  }
  return covered == levels_below(band.size()) << g.level_of(g.at(band[0]).value);
}

// Position p gets the range that position order[p] had.
constexpr void permute_band(sdfg& g, const list<id>& band, const list<int>& order) {
  const int level = g.level_of(g.at(band[0]).value);
  list<statement> old;
  for (const id s : band) old.push(g.at(s));
  rewriter rewrite(g);
  for (int p = 0; p < band.size(); ++p) {
    const statement& from = old[order[p]];
    const id counter = g.counter(level + p, g.count_of(from.value));
    rewrite.replace(from.value, counter);
    g.at(band[p]).value = counter;
    g.at(band[p]).hint.tile = from.hint.tile;
  }
  rewrite.update_list(g.at(band.back()).body, level + band.size());
}

}  // namespace sdfgxx::detail
