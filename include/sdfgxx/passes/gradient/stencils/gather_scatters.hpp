// The adjoint of a stencil adds to the neighbours of each cell. This turns it round, so that each cell collects from
// its neighbours: a stencil again, which needs no atomics, and which the other passes fuse and tile.
#pragma once

#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/passes/gradient/stencils/gather_writer.hpp"
#include "sdfgxx/passes/gradient/stencils/single_writers.hpp"
#include "sdfgxx/passes/gradient/stencils/term_stager.hpp"

namespace sdfgxx::detail {

class scatter_turner {
 public:
  constexpr explicit scatter_turner(sdfg& graph) : g(graph) {}

  constexpr void turn_list(id first) {
    id_set cleared;
    for (id s = first; s != 0; s = g.at(s).next) {
      if (g.at(s).kind == act::map) turn_one(s, cleared);
      if (const id c = cleared_by(g, s)) cleared.insert(c);
      if (g.at(s).kind < act::branch) continue;
      turn_list(g.at(s).body);
      turn_list(g.at(s).otherwise);
    }
  }

 private:
  static constexpr int cheap_term = 4;

  // What it makes takes the place of the nest, which then comes up again.
  constexpr void turn_one(id map, const id_set& cleared) {
    if (contains_a(g, map, act::check) || contains_a(g, map, act::jump)) return;
    scatter_finder finder(g, map);
    for (const id c : finder.targets()) {
      if (g.containers[c].gradient_of == 0) continue;  // The program's own sums keep their signed zeros.
      // Where it is only a part of an array that was cleared, a gather saves the clearing.
      const list<scatter_site> sites = finder.sites_of(c, !cleared.contains(c) || sole_whole_access(g, map, c) != 0);
      bool has_taps = false, can_go_first = true, is_cheap = true;
      for (const scatter_site& site : sites) {
        const list<id> statements = g.tree(map);
        slice needed(g, statements);
        needed.need(site.statement);
        has_taps = has_taps || !site.taps.empty();
        can_go_first = can_go_first && finder.can_go_first(site, needed);
        is_cheap = is_cheap && cost_of_slice(statements, needed) <= cheap_term;
      }
      if (sites.empty() || (has_taps && !can_go_first)) continue;
      if (can_go_first && (has_taps || is_cheap || staged_.contains(c)))
        gather(finder.band(), sites);
      else
        term_stager(g, finder.band()).stage(sites);
      staged_.insert(c);
      return;
    }
  }

  constexpr int cost_of_slice(const list<id>& statements, const slice& needed) const {
    cost_meter meter(g);
    int cost = 0;
    for (const id s : statements)
      if (needed.has(s)) cost += meter.of(g.at(s)).total;
    return cost;
  }

  constexpr void gather(const list<id>& band, const list<scatter_site>& sites) {
    builder code(g, g.level_of(g.at(band[0]).value), g.at(band[0]).where);
    gather_writer(g, code, band).write(sites);
    for (const scatter_site& site : sites) g.at(site.statement) = {.next = g.at(site.statement).next};
    insert_before(g, code, band[0]);
  }

  sdfg& g;
  id_set staged_;
};

constexpr void gather_scatters(sdfg& g) {
  scatter_turner(g).turn_list(g.body);
  give_single_writers(g, g.body);
}

}  // namespace sdfgxx::detail
