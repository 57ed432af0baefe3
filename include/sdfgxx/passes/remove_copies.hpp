// Where a transient is computed or received only to be copied whole to another array, puts it in that array instead.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

struct whole_copy {
  id from = 0, to = 0;
};

// Whether a message in `root` has `c` for a buffer.
constexpr bool carries(const sdfg& g, id root, id c) {
  if (!g.containers[c].travels) return false;
  for (const id s : g.tree(root))
    for (const call_buffer& buffer : buffers_of(g, g.at(s)))
      if (buffer.container == c) return true;
  return false;
}

// Fields are left out, since their exchanges are planned already. And a message that fails may leave a part of itself,
// so it must not land on cells that the caller gave.
constexpr bool can_travel_in_place(const sdfg& g, id from, id to) {
  const container &source = g.containers[from], &destination = g.containers[to];
  if (source.kind != role::transient || source.persistent || source.group != 0) return false;
  if (destination.kind == role::inout || destination.persistent) return false;
  for (const id s : g.members(g.openings))
    if (carries(g, s, from) || carries(g, s, to)) return false;
  return true;
}

constexpr whole_copy as_whole_copy(const sdfg& g, id map) {
  if (g.at(map).kind != act::map || g.at(map).hint.no_fusion) return {};
  const list<id> band = band_of(g, map);
  const statement &read = g.at(g.at(band.back()).body), &store = g.at(read.next);
  if (read.kind != act::read || store.kind != act::store || store.next != 0) return {};
  const container &from = g.containers[read.container], &to = g.containers[store.container];
  if (store.value != read.result || store.index != read.index || from.extents != to.extents) return {};
  if (to.group != 0 || read.container == store.container) return {};
  if (from.travels ? !can_travel_in_place(g, read.container, store.container) : !from.is_scratch()) return {};
  const bool is_whole = covers_each_cell(g, band, read.container, read.index);
  return is_whole ? whole_copy{read.container, store.container} : whole_copy{};
}

// The transient's whole life must lie in this list, end with the copy, and leave the destination alone.
constexpr bool can_compute_in_place(const sdfg& g, const list<id>& members, int at, const whole_copy& copy) {
  for (int i = at + 1; i < members.size(); ++i)
    if (touches(g, members[i], copy.from) || carries(g, members[i], copy.from)) return false;
  bool disturbed = false;
  list<id> awaited;
  for (int i = at - 1; i >= 0; --i) {
    const statement& own = g.at(members[i]);
    if (own.kind == act::declare && own.container == copy.from) return true;
    const effects does = effects_of(g, members[i]);
    const bool is_carried = carries(g, members[i], copy.from);
    const bool may_be_passed = g.containers[copy.from].travels && (is_start(own.sends) || own.sends == message::wait);
    if (own.sends == message::wait) awaited.push(own.other);
    if (is_carried && is_start(own.sends) && !awaited.contains(own.other)) return false;
    disturbed = disturbed || (does.fixed && !may_be_passed) || own.hint.no_fusion;
    disturbed = disturbed || does.touches(copy.to) || carries(g, members[i], copy.to);
    if (own.kind == act::label || (disturbed && (is_carried || does.touches(copy.from)))) return false;
  }
  return false;
}

constexpr void redirect(sdfg& g, id s, const whole_copy& copy) {
  if (g.at(s).is_access() && g.at(s).container == copy.from) g.at(s).container = copy.to;
  if (g.at(s).kind != act::call || !carries(g, s, copy.from)) return;
  list<id> coded;
  for (call_buffer buffer : buffers_of(g, g.at(s))) {
    if (buffer.container == copy.from) buffer.container = copy.to;
    coded.push(g.integer(buffer.code()));
  }
  g.at(s).value = g.tuple(coded);
  g.containers[copy.to].travels = true;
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
      for (const id s : g.tree(members[i])) redirect(g, s, copy);
    g.containers[copy.from].travels = false;
    g.at(members[at]).kind = act::none;
    g.notes.push({verdict::copy_removed, members[at], 0, copy.from});
  }
  return g.chain(members);
}

constexpr void remove_copies(sdfg& g) { g.body = remove_copies_in(g, g.body); }

}  // namespace sdfgxx::detail
