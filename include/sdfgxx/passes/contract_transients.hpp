// Moves a transient into the map that alone uses it, and drops the axes that each iteration keeps to itself.
#pragma once

#include <bit>

#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

class transient_contractor {
 public:
  constexpr explicit transient_contractor(sdfg& graph) : g(graph), accesses_(graph.containers.size()) {
    for (const id s : g.everything(g.body)) {
      const statement& own = g.at(s);
      if (own.is_access()) accesses_[own.container].push(s);
      if (own.kind == act::declare) declarations_.set(own.container, s);
      has_cycles_ = has_cycles_ || own.backward;
    }
  }

  constexpr void contract_in(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      if (g.at(s).heads == purpose::window) continue;
      if (g.at(s).kind == act::map)
        for (const id c : confined_to(s)) contract(s, c);
      contract_in(g.at(s).body);
      contract_in(g.at(s).otherwise);
    }
  }

 private:
  constexpr list<id> confined_to(id map) const {
    const int level = g.level_of(g.at(map).value);
    id_map inside;
    list<id> confined;
    for (const id s : g.everything(g.at(map).body)) {
      const id c = g.at(s).container;
      if (!g.at(s).is_access() || !g.containers[c].is_scratch() || g.containers[c].depth > level) continue;
      inside.set(c, inside[c] + 1);
      if (inside[c] == accesses_[c].size() && g.containers[c].rank > 0) confined.push(c);
    }
    return confined;
  }

  // The index that every access has on `axis`, or none.
  constexpr id common_position(id c, int axis) const {
    const id position = g.item(g.at(accesses_[c][0]).index, axis);
    for (const id s : accesses_[c])
      if (g.item(g.at(s).index, axis) != position) return 0;
    return position;
  }

  constexpr void contract(id map, id c) {
    const id counter = g.at(map).value;
    const int level = g.level_of(counter), rank = g.containers[c].rank;
    unsigned settled = 0;  // The axes that stay put during an iteration.
    bool is_owned = false;
    for (int axis = 0; axis < rank; ++axis) {
      const id position = common_position(c, axis);
      if (position == 0 || (g[position].levels >> (level + 1)) != 0 || g[position].data) continue;
      settled |= 1U << axis;
      const id slope = slope_of(g, position, counter);
      is_owned = is_owned || (g.is_constant(slope) && !g.is_constant(slope, 0));
    }
    // If the map can run again in the transient's life, an iteration may read what its predecessor left.
    const bool runs_once = g.containers[c].depth == level && !has_cycles_;
    const bool starts_afresh = settled == (1U << rank) - 1 && starts_with_store(g, g.at(map).body, c);
    if ((is_owned && runs_once) || starts_afresh) move_into(map, c, settled);
  }

  constexpr id without(id tuple, unsigned axes) {
    list<id> kept;
    for (; tuple != 0; tuple = g[tuple].b, axes >>= 1)
      if ((axes & 1) == 0) kept.push(g[tuple].a);
    return g.tuple(kept);
  }

  constexpr void move_into(id map, id c, unsigned axes) {
    for (const id s : accesses_[c]) g.at(s).index = without(g.at(s).index, axes);
    container& moved = g.containers[c];
    moved.extents = without(moved.extents, axes);
    moved.rank -= std::popcount(axes);
    moved.depth = g.level_of(g.at(map).value) + 1;
    g.at(declarations_[c]).kind = act::none;
    declarations_.set(c, g.add({.kind = act::declare, .container = c, .next = g.at(map).body, .where = moved.where}));
    g.at(map).body = declarations_[c];
    g.notes.push({verdict::contracted, map, 0, c, moved.rank});
  }

  sdfg& g;
  list<list<id>> accesses_;
  id_map declarations_;
  bool has_cycles_ = false;
};

constexpr void contract_transients(sdfg& g) { transient_contractor(g).contract_in(g.body); }

}  // namespace sdfgxx::detail
