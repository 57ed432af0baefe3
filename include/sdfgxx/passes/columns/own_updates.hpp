// An accumulation into a cell that no other iteration of any map can reach is only a read and a store.
#pragma once

#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

// `maps` are all those around it, outermost first.
constexpr bool has_cell_to_itself(sdfg& g, const statement& update, const list<id>& maps) {
  for (const id s : g.tree(maps[0])) {
    const statement other = g.at(s);
    if (!other.is_write() || g.owner(other.container) != g.owner(update.container)) continue;
    for (const id map : maps) {
      const id counter = g.at(map).value;
      const container& target = g.containers[update.container];
      if (target.is_scratch() && target.depth > g.level_of(counter)) continue;
      if (!meet_only_in_step(g, update, other, {counter, counter, g.level_of(counter)})) return false;
    }
  }
  return true;
}

constexpr void spell_out_updates(sdfg& g, id loop, const list<id>& maps) {
  const id counter = g.at(loop).value;
  builder code(g, g.level_of(counter) + 1, g.at(loop).where);
  list<id> members;
  for (const id s : g.members(g.at(loop).body)) {
    const statement own = g.at(s);
    const bool is_plain = own.kind == act::accumulate && own.result == 0 && !is_narrow_real(g[own.combine].type);
    if (is_plain && (g[own.index].varies & g[counter].varies) != 0 && has_cell_to_itself(g, own, maps)) {
      const id value = combined(g, own.combine, code.read(own.container, own.index), own.value);
      members.push(code.close());
      g.at(s) = {.kind = act::store,
                 .container = own.container,
                 .index = own.index,
                 .value = value,
                 .next = own.next,
                 .where = own.where};
    }
    members.push(s);
  }
  g.at(loop).body = g.chain(members);
}

}  // namespace sdfgxx::detail
