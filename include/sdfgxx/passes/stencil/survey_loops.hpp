// Notes which of the later passes on loops have anything to look at.
#pragma once

#include "sdfgxx/passes/stencil/unroll_taps.hpp"

namespace sdfgxx::detail {

constexpr void survey_loops_in(sdfg& g, id first, bool in_map) {
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement& own = g.at(s);
    if (own.kind < act::branch) continue;
    g.has_ordered_loops = g.has_ordered_loops || (!in_map && own.kind >= act::loop);
    g.has_short_loops = g.has_short_loops || (in_map && is_short_loop(g, own));
    survey_loops_in(g, own.body, in_map || own.kind == act::map);
    survey_loops_in(g, own.otherwise, in_map);
  }
}

constexpr void survey_loops(sdfg& g) { survey_loops_in(g, g.body, false); }

}  // namespace sdfgxx::detail
