// The cells that a statement touches, in one form for accesses, host calls and messages.
#pragma once

#include "sdfgxx/ir/message.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

// A view has a counter for each of its axes, at levels that no loop has.
struct touch {
  id container = 0, index = 0;
  bool reads = false, writes = false;
};

// A host call binds a reference of its own to each array, just before it runs.
constexpr id binding_for(const sdfg& g, id call, id reference) {
  for (id s = call; s > 0; --s)
    if (g.at(s).kind == act::bind && g.at(s).container == reference) return s;
  return 0;
}

constexpr id index_of(sdfg& g, const region_of<id>& view, int first_level) {
  list<id> index(view.origin, g.containers[view.container].rank);
  for (int axis = 0; axis < view.rank; ++axis) {
    const id counter = g.counter(first_level + axis, without_clamp(g, view.extent[axis]));
    for (int along = 0; along < index.size(); ++along)
      index[along] = sum_of(g, index[along], product_of(g, view.step[axis][along], counter));
  }
  return g.tuple(index);
}

constexpr id index_of(sdfg& g, const statement bind, int first_level) {
  list<id> counters;
  for (const id extent : g.items(bind.value))
    counters.push(g.counter(first_level + counters.size(), without_clamp(g, extent)));
  return fill_in(g, bind.index, g.tuple(counters));
}

// Exchanges and marks have none.
constexpr list<touch> touches_of(sdfg& g, id s, int first_level = other_iteration) {
  const statement own = g.at(s);
  list<touch> all;
  if (own.is_access()) all.push({own.container, own.index, own.kind == act::read || own.result != 0, own.is_write()});
  if (own.sends >= message::exchange) return all;
  for (const call_buffer& buffer : buffers_of(g, own)) {
    if (own.sends == message::none) {
      const id bind = binding_for(g, s, buffer.container);
      all.push({g.at(bind).other, index_of(g, g.at(bind), first_level), !buffer.is_written, buffer.is_written});
    } else {
      const id index = index_of(g, view_in(g, own, all.size()), first_level);
      all.push({buffer.container, index, !buffer.is_written || own.sends == message::broadcast, buffer.is_written});
    }
  }
  return all;
}

// Whether a formula is known when the call begins.
constexpr bool is_known_at_entry(const sdfg& g, id formula) { return !g[formula].data && g[formula].levels == 0; }

}  // namespace sdfgxx::detail
