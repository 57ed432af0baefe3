// Removes every statement that nothing outside the program could notice.
#pragma once

#include "sdfgxx/analysis/slice.hpp"

namespace sdfgxx::detail {

constexpr id keep_needed(sdfg& g, id first, const slice& needed) {
  list<id> kept;
  for (id s = first; s != 0; s = g.at(s).next) {
    if (!needed.has(s)) continue;
    kept.push(s);
    g.change_lists(s, [&](id inner) { return keep_needed(g, inner, needed); });
  }
  return g.chain(kept);
}

constexpr void remove_dead_code(sdfg& g) {
  const list<id> all = g.everything(g.body);
  slice needed(g, all);
  for (const id s : all) {
    const statement& own = g.at(s);
    const bool acts_outside = act::bind <= own.kind && own.kind <= act::jump && own.kind != act::label;
    if (acts_outside || (own.is_write() && !g.containers[own.container].is_scratch())) needed.need(s);
  }
  g.body = keep_needed(g, g.body, needed);
}

}  // namespace sdfgxx::detail
