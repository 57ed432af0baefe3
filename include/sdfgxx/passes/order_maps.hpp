// Orders the ranges of each band by the declared layouts, so that the innermost walks memory in the smallest steps.
#pragma once

#include "sdfgxx/analysis/band.hpp"

namespace sdfgxx::detail {

// For each range, how far from contiguous the axes are that it runs along. A store counts double.
constexpr list<int> stride_scores(const sdfg& g, const list<id>& band) {
  const int level = g.level_of(g.at(band[0]).value);
  list<int> scores(band.size());
  for (const id s : g.everything(g.at(band.back()).body)) {
    const statement& own = g.at(s);
    if (!own.is_access()) continue;
    const container& c = g.containers[own.container];
    int axis = 0;
    for (id index = own.index; index != 0; index = g[index].b, ++axis) {
      const int distance = c.rank - 1 - c.axis_in_memory(axis);
      const node& position = g[g[index].a];
      const id plain = terms_of(g, g[index].a);
      for (int p = 0; p < band.size(); ++p) {
        if ((position.varies & level_bit(level + p)) == 0) continue;
        int stretched = 1;
        for (term t = first_term(g, plain); t.monomial != 0; t = first_term(g, t.rest))
          if (t.monomial == g.at(band[p]).value && (t.coefficient == 1 || t.coefficient == -1)) stretched = 0;
        scores[p] += (2 * distance + stretched) * (own.is_write() ? 2 : 1);
      }
    }
  }
  return scores;
}

constexpr void order_band(sdfg& g, const list<id>& band) {
  const list<int> scores = stride_scores(g, band);
  list<int> order;
  bool moved = false;
  for (int p = 0; p < band.size(); ++p) {
    int at = order.push(p);
    for (; at > 0 && scores[order[at - 1]] < scores[p]; --at) order[at] = order[at - 1];
    order[at] = p;
    moved = moved || at != p;
  }
  if (!moved) return;
  permute_band(g, band, order);
  g.notes.push({verdict::reordered, band[0]});
}

constexpr void order_maps_in(sdfg& g, id first) {
  for (id s = first; s != 0; s = g.at(s).next) {
    id innermost = s;
    if (g.at(s).kind == act::map) {
      const list<id> band = band_of(g, s);
      if (band.size() > 1) order_band(g, band);
      innermost = band.back();
    }
    order_maps_in(g, g.at(innermost).body);
    order_maps_in(g, g.at(innermost).otherwise);
  }
}

constexpr void order_maps(sdfg& g) { order_maps_in(g, g.body); }

}  // namespace sdfgxx::detail
