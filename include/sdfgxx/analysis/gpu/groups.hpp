// Whether a thread can take several neighbouring iterations of a kernel, and move their cells with one instruction.
#pragma once

#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

struct cell_groups {
  int size = 1;
  list<id> accesses{};  // Reads that can all come first, and stores that can all come last.
};

// Whether the access moves along its contiguous axis only, by one cell in each iteration, from a round position.
constexpr bool is_in_step(sdfg& g, const statement& access, id counter) {
  const int contiguous_axis = g.containers[access.container].contiguous_axis();
  int axis = 0;
  for (const id position : g.items(access.index)) {
    const bool is_contiguous = axis++ == contiguous_axis;
    const id rest = is_contiguous ? difference_of(g, position, counter) : position;
    if ((g[rest].levels & g[counter].varies) != 0 || (is_contiguous && constant_of(g, rest) % 4 != 0)) return false;
  }
  return true;
}

// The body is written out once for each iteration of a group, so it must be short.
constexpr cell_groups cell_groups_of(sdfg& g, id map) {
  constexpr int widest_access = 16, largest_group = 4, heaviest = 160;
  const id counter = g.at(map).value;
  if (g.is_constant(g.count_of(counter)) && g[g.count_of(counter)].immediate < 4 * largest_group) return {};
  cell_groups found;
  found.size = largest_group;
  id_set written, stored_last;
  int weight = 0;
  for (id s = g.at(map).body; s != 0; s = g.at(s).next) {
    const statement own = g.at(s);
    const container& c = g.containers[own.container];
    weight += 4 + g[own.value].weight;
    if (weight > heaviest || (!own.is_access() && (own.kind != act::declare || !c.is_variable()))) return {};
    const id owner = g.owner(own.container);
    if (stored_last.contains(owner)) return {};
    if ((g[own.index].levels & g[counter].varies) != 0 && !g[own.index].data) {
      if (own.kind == act::accumulate || written.contains(owner) || !is_in_step(g, own, counter)) return {};
      found.accesses.push(s);
      if (found.size * bytes_of(c.type) > widest_access) found.size = widest_access / bytes_of(c.type);
      if (own.kind == act::store) stored_last.insert(owner);
      if (is_complex(c.type)) return {};
    }
    if (own.is_write()) written.insert(owner);
  }
  if (found.accesses.empty()) return {};
  return found;
}

}  // namespace sdfgxx::detail
