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

constexpr void remove_dead_code(sdfg& g) { g.body = keep_needed(g, g.body, observable_part(g, g.everything(g.body))); }

}  // namespace sdfgxx::detail
