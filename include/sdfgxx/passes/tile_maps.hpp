// Follows `.tile`: a band runs over tiles, and inside it another runs over the cells of one tile.
#pragma once

#include "sdfgxx/analysis/band.hpp"

namespace sdfgxx::detail {

constexpr int deepest_level(const sdfg& g, id root) {
  int deepest = 0;
  for (const id s : g.tree(root))
    if (g.at(s).is_loop() && g.level_of(g.at(s).value) > deepest) deepest = g.level_of(g.at(s).value);
  return deepest;
}

// The band's statements become the loops over tiles. A range with no tile size stays whole inside.
// Returns whether there was anything to tile.
constexpr bool tile_band(sdfg& g, const list<id>& band) {
  list<statement> outer, inner;
  for (const id s : band) inner.push(g.at(s));
  for (const statement& range : inner)
    if (range.hint.tile != 0) outer.push(range);
  if (outer.empty() || deepest_level(g, band[0]) + outer.size() >= max_levels) return false;

  const int level = g.level_of(inner[0].value);
  rewriter rewrite(g);
  for (int p = 0, tiled = 0; p < inner.size(); ++p) {
    const id old = inner[p].value, size = g.integer(inner[p].hint.tile);
    id count = g.count_of(old), origin = g.integer(0);
    if (inner[p].hint.tile != 0) {
      const id tiles = make(g, op::floor_div, scalar::i64, shifted(g, count, inner[p].hint.tile - 1), size);
      outer[tiled].value = g.counter(level + tiled, tiles);
      origin = product_of(g, outer[tiled++].value, size);
      count = make(g, op::min, scalar::i64, difference_of(g, count, origin), size);
    }
    inner[p].value = g.counter(level + outer.size() + p, count);
    rewrite.replace(old, sum_of(g, origin, inner[p].value));
  }
  id body = inner.back().body;
  rewrite.update_list(body, level + outer.size() + inner.size());

  const id next = g.at(band[0]).next;
  outer.append(inner);
  for (int p = outer.size() - 1; p >= 0; --p) {
    statement& range = outer[p];
    range.hint.tile = 0;
    range.body = body;
    range.next = p == 0 ? next : 0;
    p == 0 ? void(g.at(band[0]) = range) : void(body = g.add(range));
  }
  return true;
}

constexpr void tile_maps_in(sdfg& g, id first) {
  for (id s = first; s != 0; s = g.at(s).next) {
    if (g.at(s).kind == act::map && tile_band(g, band_of(g, s))) g.notes.push({verdict::tiled, s});
    tile_maps_in(g, g.at(s).body);
    tile_maps_in(g, g.at(s).otherwise);
  }
}

constexpr void tile_maps(sdfg& g) { tile_maps_in(g, g.body); }

}  // namespace sdfgxx::detail
