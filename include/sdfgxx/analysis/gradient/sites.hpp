// The accesses inside one statement, and which of them may come before which in a cell.
#pragma once

#include "sdfgxx/analysis/dependence.hpp"

namespace sdfgxx::detail {

struct access_site {
  id statement = 0;
  list<id> loops;  // Around it, from the outermost.
  bool is_guarded = false;
};

constexpr void collect_sites(const sdfg& g, id s, access_site& here, list<access_site>& into) {
  const statement& own = g.at(s);
  here.statement = s;
  if (own.is_access()) into.push(here);
  if (own.kind < act::branch) return;
  const bool was_guarded = here.is_guarded;
  if (own.is_loop()) here.loops.push(s);
  here.is_guarded = was_guarded || own.kind == act::branch || own.index != 0;
  for (const id first : {own.body, own.otherwise})
    for (id inner = first; inner != 0; inner = g.at(inner).next) collect_sites(g, inner, here, into);
  if (own.is_loop()) here.loops.pop();
  here.is_guarded = was_guarded;
}

// In program order.
constexpr list<access_site> sites_in(const sdfg& g, id root) {
  list<access_site> all;
  access_site here;
  collect_sites(g, root, here, all);
  return all;
}

struct precedence {
  bool before = false, after = false;
};

// When the turn of a loop that accesses `other` may come, against the one that accesses the same cell at `own`. It is
// neither if it is the same turn.
constexpr precedence precedence_of_turns(sdfg& g, id counter, id own, id other) {
  const int level = g.level_of(counter);
  for (; own != 0; own = g[own].b, other = g[other].b) {
    const id p = g[own].a, q = g[other].a;
    if (!differ_by_constant(g, p, q) || (g[p].levels >> level) != 1 || g[p].data) continue;
    const id slope = slope_of(g, p, counter);
    if (slope == 0 || !g.is_constant(slope) || g[slope].immediate == 0) continue;
    const int64_t lag = (constant_of(g, p) - constant_of(g, q)) * (g[slope].immediate > 0 ? 1 : -1);
    return {lag < 0, lag > 0};
  }
  return {true, true};
}

// Whether the access at position `other` may reach the cell of the one at `own` before it does, and after.
constexpr precedence precedence_of(sdfg& g, const list<access_site>& sites, int own, int other) {
  const list<id>&loops = sites[own].loops, &other_loops = sites[other].loops;
  const id index = g.at(sites[own].statement).index, other_index = g.at(sites[other].statement).index;
  for (int i = 0; i < loops.size() && i < other_loops.size() && loops[i] == other_loops[i]; ++i) {
    if (g.at(loops[i]).kind == act::map) continue;  // It would be a race.
    const precedence turns = precedence_of_turns(g, g.at(loops[i]).value, index, other_index);
    if (turns.before || turns.after) return turns;
  }
  return {other<own, other> own};
}

// Which writes of the statement may come before a read of it, and after.
constexpr precedence writes_around(sdfg& g, const list<access_site>& sites, int read) {
  precedence any;
  for (int i = 0; i < sites.size(); ++i) {
    const statement& own = g.at(sites[i].statement);
    if (!own.is_write() || own.container != g.at(sites[read].statement).container) continue;
    const precedence write = precedence_of(g, sites, read, i);
    any = {any.before || write.before, any.after || write.after};
  }
  return any;
}

}  // namespace sdfgxx::detail
