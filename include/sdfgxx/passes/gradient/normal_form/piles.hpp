// Leaves addition as the only operator that a gradient meets in an accumulation. Unless it is a plain minimum or
// maximum, any other becomes a read and a store, and the maps that collide there become loops. So does any fetch, which
// then gives the same when it runs again.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/gradient/activity.hpp"
#include "sdfgxx/analysis/gradient/sites.hpp"
#include "sdfgxx/passes/gradient/normal_form/extremes.hpp"

namespace sdfgxx::detail {

class pile_opener {
 public:
  constexpr pile_opener(sdfg& graph, const activity& flow) : g(graph), flow_(flow) {}

  // Each change moves statements, so it looks anew.
  constexpr void open_all() {
    for (id s = g.body; s != 0; s = g.at(s).next)
      while (open_one(s)) continue;
  }

 private:
  constexpr bool needs_opening(id s) {
    const statement own = g.at(s);
    if (own.kind != act::accumulate || own.ties == tie_rule::none) return false;
    return own.result != 0 || (flow_.is_active(own.container) && !is_operator(own, op::add));
  }

  constexpr bool is_operator(const statement& s, op kind) {
    return s.combine == operator_for(g, kind, g[s.combine].type);
  }

  constexpr bool open_one(id root) {
    const list<access_site> sites = sites_in(g, root);
    for (const access_site& site : sites) {
      if (!needs_opening(site.statement)) continue;
      if (!open_extreme(sites, site)) put_in_order(sites, site);
      return true;
    }
    return false;
  }

  constexpr bool collides_in(id map, const list<access_site>& sites, const statement& own) {
    const id counter = g.at(map).value;
    if (g.at(map).kind != act::map || g.level_of(counter) < g.containers[own.container].depth) return false;
    for (const access_site& other : sites) {
      const statement access = g.at(other.statement);
      if (access.container == own.container && other.loops.contains(map) &&
          !meet_only_in_step(g, own.index, access.index, {counter, counter, g.level_of(counter)}))
        return true;
    }
    return false;
  }

  constexpr void put_in_order(const list<access_site>& sites, const access_site& site) {
    const statement own = g.at(site.statement);
    for (const id map : site.loops) {
      if (!collides_in(map, sites, own)) continue;
      g.at(map).kind = act::loop;
      g.at(map).hint = {.name = g.at(map).hint.name};
    }
    // The read keeps the statement's id, and so the result of a fetch.
    const int depth = site.loops.size();
    g.at(site.statement) = {
        .kind = act::read, .container = own.container, .index = own.index, .next = own.next, .where = own.where};
    const id old = g.result_of(site.statement, depth);
    g.at(site.statement).result = old;
    builder code(g, depth, own.where);
    code.store(own.container, own.index, combined(g, own.combine, old, own.value));
    code.insert_after(site.statement);
  }

  // The position of the outermost loop from which on all are maps of fixed counts, which only pile onto the one cell.
  constexpr int start_of_pile(const list<access_site>& sites, const access_site& site) const {
    const statement& own = g.at(site.statement);
    level_mask fixed = g[own.index].levels | levels_below(g.containers[own.container].depth);
    int start = site.loops.size();
    for (; start > 0; --start) {
      const statement& map = g.at(site.loops[start - 1]);
      if (map.kind != act::map || (fixed >> g.level_of(map.value)) != 0) break;
      for (const access_site& other : sites)
        if (&other != &site && g.at(other.statement).container == own.container &&
            other.loops.contains(site.loops[start - 1]))
          return start;
      fixed |= g[g.count_of(map.value)].levels;
    }
    return start;
  }

  constexpr bool open_extreme(const list<access_site>& sites, const access_site& site) {
    const statement own = g.at(site.statement);
    if (own.result != 0 || !is_real(g[own.combine].type) || !(is_operator(own, op::min) || is_operator(own, op::max)))
      return false;
    const int start = start_of_pile(sites, site);
    const list<id> maps(site.loops.begin() + start, site.loops.size() - start);
    for (int i = 0; i < start; ++i)
      if (collides_in(site.loops[i], sites, own)) return false;
    if (maps.empty()) return false;
    list<id> counters;
    for (const id map : maps) counters.push(g.at(map).value);
    const bool start_is_a_term = !starts_from_constant(maps[0], own);
    extreme_writer writer(g, site.statement, maps);
    writer.store_terms(site.statement, maps[0], counters, site.is_guarded || contains_a(g, maps[0], act::jump));
    writer.choose(start_is_a_term);
    return true;
  }

  // Whether a constant is stored to the cell just before, as `g.reduce` and `sx::amax` do.
  constexpr bool starts_from_constant(id nest, const statement& pile) const {
    for (const id s : g.everything(g.body)) {
      const statement& own = g.at(s);
      if (own.next == nest)
        return own.kind == act::store && own.container == pile.container && own.index == pile.index &&
               g.is_constant(own.value);
    }
    return false;
  }

  sdfg& g;
  const activity& flow_;
};

}  // namespace sdfgxx::detail
