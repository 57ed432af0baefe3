// Where a transient is computed only to be copied whole to another array, computes it in that array instead.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

struct whole_copy {
  id from = 0, to = 0;
};

constexpr whole_copy as_whole_copy(const sdfg& g, id map) {
  if (g.at(map).kind != act::map || g.at(map).hint.no_fusion) return {};
  const list<id> band = band_of(g, map);
  const statement &read = g.at(g.at(band.back()).body), &store = g.at(read.next);
  if (read.kind != act::read || store.kind != act::store || store.next != 0) return {};
  const container &from = g.containers[read.container], &to = g.containers[store.container];
  if (store.value != read.result || store.index != read.index || from.extents != to.extents) return {};
  if (!from.is_scratch() || to.group != 0 || read.container == store.container) return {};
  const bool is_whole = covers_each_cell(g, band, read.container, read.index);
  return is_whole ? whole_copy{read.container, store.container} : whole_copy{};
}

// The transient's whole life must lie in this list, end with the copy, and leave the destination alone.
constexpr bool can_compute_in_place(const sdfg& g, const list<id>& members, int at, const whole_copy& copy) {
  for (int i = at + 1; i < members.size(); ++i)
    if (touches(g, members[i], copy.from)) return false;
  bool disturbed = false;
  for (int i = at - 1; i >= 0; --i) {
    const statement& own = g.at(members[i]);
    if (own.kind == act::declare && own.container == copy.from) return true;
    const effects does = effects_of(g, members[i]);
    disturbed = disturbed || does.fixed || does.touches(copy.to) || own.hint.no_fusion;
    if (own.kind == act::label || (disturbed && does.touches(copy.from))) return false;
  }
  return false;
}

constexpr id remove_copies_in(sdfg& g, id first) {
  const list<id> members = g.members(first);
  for (int at = 0; at < members.size(); ++at) {
    const whole_copy copy = as_whole_copy(g, members[at]);
    if (copy.from == 0 || !can_compute_in_place(g, members, at, copy)) {
      g.change_lists(members[at], [&](id inner) { return remove_copies_in(g, inner); });
      continue;
    }
    for (int i = 0; i < at; ++i)
      for (const id s : g.tree(members[i]))
        if (g.at(s).is_access() && g.at(s).container == copy.from) g.at(s).container = copy.to;
    g.at(members[at]).kind = act::none;
    g.notes.push({verdict::copy_removed, members[at], 0, copy.from});
  }
  return g.chain(members);
}

constexpr void remove_copies(sdfg& g) { g.body = remove_copies_in(g, g.body); }

}  // namespace sdfgxx::detail
