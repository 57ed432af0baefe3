// Marks the outputs that some nest of maps fills whole, so that their old values need not be copied to a device.
#pragma once

#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

// Whether each axis has one of the counters to itself, which runs over all of it, and no counter is left over.
constexpr bool fills(const sdfg& g, const statement& store, const list<id>& counters) {
  const list<id> index = g.items(store.index);
  if (index.size() != counters.size()) return false;
  for (const id counter : counters) {
    int axis = 0;
    while (axis < index.size() && index[axis] != counter) ++axis;
    if (axis == index.size()) return false;
    if (without_clamp(g, g.count_of(counter)) != without_clamp(g, g.extent(store.container, axis))) return false;
  }
  return true;
}

constexpr void find_overwrites_in(sdfg& g, id first, list<id>& counters) {
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement& own = g.at(s);
    if (own.kind >= act::jump && !exits_of(g, s).empty()) return;
    container& target = g.containers[own.container];
    if (own.kind == act::store && target.kind == role::output && target.group == 0 && fills(g, own, counters))
      target.is_overwritten = true;
    if (own.kind != act::map && own.kind != act::loop) continue;
    counters.push(own.value);
    find_overwrites_in(g, own.body, counters);
    counters.pop();
  }
}

constexpr void find_overwrites(sdfg& g) {
  list<id> counters;
  find_overwrites_in(g, g.body, counters);
}

}  // namespace sdfgxx::detail
