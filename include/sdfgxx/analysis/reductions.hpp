// How a map's accumulations can be kept apart: in registers, by ownership, in partial results or with atomics.
#pragma once

#include "sdfgxx/analysis/dependence.hpp"

namespace sdfgxx::detail {

// The accumulations whose cell stays put while `map` runs, and can wait in a register until it ends. Another access to
// that cell is a race unless it is in the same iteration, so only those that may follow there stand in the way.
constexpr list<id> holdable_in(const sdfg& g, id map) {
  const int level = g.level_of(g.at(map).value);
  list<id> candidates;
  id_map model, spoilt;                            // By owner.
  bool may_recur = g.at(map).kind == act::repeat;  // A consume scope's worker sees its own earlier turns.
  for (const id s : g.everything(g.at(map).body)) {
    const statement& own = g.at(s);
    may_recur = may_recur || own.is_loop();
    if (!own.is_access() || g.containers[own.container].depth > level) continue;
    const id owner = g.owner(own.container);
    if (own.kind == act::accumulate && model[owner] == 0) model.set(owner, s);
    const statement& first = g.at(model[owner]);
    if (!commute(first, own) || first.container != own.container) {
      if (model[owner] != 0 || may_recur) spoilt.set(owner, 1);
    } else if ((((g[own.index].levels | g[own.combine].levels) & ~placeholder_bit) >> level) == 0) {
      candidates.push(s);
    }
  }
  list<id> holdable;
  for (const id s : candidates)
    if (spoilt[g.owner(g.at(s).container)] == 0) holdable.push(s);
  return holdable;
}

// All that a kernel does to the cells of one owner, which it accumulates into and its workers share.
struct shared_target {
  id container = 0, combine = 0;
  list<id> indices{};         // Of the accumulations.
  bool is_aliased = false;    // It is reached by several names, or by one that the kernel binds.
  bool only_piles_up = true;  // With one operator, and nothing looks at it.
  bool is_fetched = false;
  bool is_watched = false;
  bool is_chosen_by_data = false;
};

constexpr void note_access(const sdfg& g, const statement& access, int level, shared_target& target) {
  target.is_aliased =
      target.is_aliased || access.container != target.container || g.containers[access.container].depth > level;
  target.only_piles_up = target.only_piles_up && access.combine == target.combine && access.result == 0;
  target.is_watched = target.is_watched || access.stream == stream_use::watch;
  if (access.kind != act::accumulate) return;
  target.is_fetched = target.is_fetched || access.result != 0;
  target.is_chosen_by_data =
      target.is_chosen_by_data || (g[access.index].data && (g[access.index].levels >> level) != 0);
  if (!target.indices.contains(access.index)) target.indices.push(access.index);
}

// Those of higher rank come first, since they are the dearest to copy.
constexpr list<shared_target> shared_targets_of(const sdfg& g, id map) {
  const int level = g.level_of(g.at(map).value);
  const list<id> all = g.everything(g.at(map).body);
  list<id> accumulations;
  for (const id s : all) {
    const container& c = g.containers[g.at(s).container];
    if (g.at(s).kind == act::accumulate && !g.at(s).is_uncontended && (c.depth <= level || c.group != 0))
      accumulations.push(s);
  }
  list<shared_target> targets;
  if (accumulations.empty()) return targets;
  id_map position;
  for (int rank = max_rank; rank >= 0; --rank)
    for (const id s : accumulations) {
      const id c = g.at(s).container;
      if (g.containers[c].rank == rank && position[g.owner(c)] == 0)
        position.set(g.owner(c), targets.push({c, g.at(s).combine}) + 1);
    }
  for (const id s : all)
    if (g.at(s).is_access())
      if (const int found = position[g.owner(g.at(s).container)]) note_access(g, g.at(s), level, targets[found - 1]);
  return targets;
}

// Bit d says that iterations which differ in range d of the band accumulate into different cells.
constexpr unsigned owned_axes_of(sdfg& g, const shared_target& target, const list<id>& band) {
  constexpr int max_indices = 16;  // The test is of pairs.
  if (target.is_aliased || target.is_watched || target.indices.size() > max_indices) return 0;
  const int level = g.level_of(g.at(band[0]).value);
  unsigned owned = 0;
  for (int axis = 0; axis < band.size(); ++axis) {
    const id counter = g.at(band[axis]).value;
    bool keeps_apart = true;
    for (int i = 0; i < target.indices.size(); ++i)
      for (int j = 0; j <= i && keeps_apart; ++j)
        keeps_apart = meet_only_in_step(g, target.indices[i], target.indices[j], {counter, counter, level});
    owned |= keeps_apart ? 1U << axis : 0;
  }
  return owned;
}

}  // namespace sdfgxx::detail
