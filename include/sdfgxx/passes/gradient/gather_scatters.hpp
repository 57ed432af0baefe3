// The adjoint of a stencil adds to the neighbours of each cell. This turns it round, so that each cell collects from its
// neighbours: a stencil again, which needs no atomics, and which the other passes fuse and tile.
#pragma once

#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/gradient/scatter.hpp"
#include "sdfgxx/passes/gradient/arrays.hpp"
#include "sdfgxx/passes/gradient/tree_copier.hpp"

namespace sdfgxx::detail {

class gather_writer {
 public:
  constexpr gather_writer(sdfg& graph, builder& into, const list<id>& band) : g(graph), code(into), band_(band) {}

  constexpr void write(const list<scatter_site>& sites) {
    const statement first = g.at(sites[0].statement);
    list<id> counts;
    for (const reach_along_axis& reach : sites[0].reaches) counts.push(without_clamp(g, g.extent(first.container, reach.axis)));
    const id nest = code.nest(act::map, counts, [&](const list<id>& cell) {
      cell_ = cell;
      total_ = code.variable(zero_like(g, first.value));
      for (const scatter_site& site : sites) collect(site);
      list<id> index = g.items(first.index);
      for (int i = 0; i < cell.size(); ++i) index[sites[0].reaches[i].axis] = cell[i];
      code.accumulate(first.container, g.tuple(index), code.read(total_));
    });
    g.at(nest).hint.name = g.at(band_[0]).hint.name;
  }

 private:
  constexpr void collect(const scatter_site& site) {
    tree_copier copier(g, code);
    slice needed(g, g.tree(band_[0]));
    needed.need(site.statement);
    list<id> counts;
    for (const id tap : site.taps) counts.push(g.count_of(g.at(tap).value));
    for (const reach_along_axis& reach : site.reaches)
      if (reach.candidates > 1) counts.push(g.integer(reach.candidates));
    code.nest(act::map, counts, [&](const list<id>& counters) {
      for (int i = 0; i < site.taps.size(); ++i) copier.rewrite.replace(g.at(site.taps[i]).value, counters[i]);
      const id reaches = go_to_iteration(site, counters.begin() + site.taps.size(), copier.rewrite);
      code.when(reaches, [&] { copy_list(g.at(band_.back()).body, site, needed, copier); });
    });
  }

  // Returns whether there is such an iteration, and it reaches the cell.
  constexpr id go_to_iteration(const scatter_site& site, const id* candidates, rewriter& rewrite) {
    id reaches = g.truth(true);
    prover proof(g);
    const auto demand = [&](id holds) { reaches = proof.holds(holds) ? reaches : both(g, reaches, holds); };
    for (int i = 0; i < band_.size(); ++i) {
      const reach_along_axis& reach = site.reaches[i];
      const id counter = g.at(band_[i]).value, count = g.count_of(counter);
      id iteration = difference_of(g, cell_[i], rewrite(reach.offset));
      if (reach.candidates > 1) iteration = difference_of(g, iteration, *candidates++);
      if (reach.wraps) iteration = make(g, op::mod, scalar::i64, iteration, count);
      rewrite.replace(counter, iteration);
      if (reach.wraps) continue;
      demand(is_at_most(g, g.integer(0), iteration));
      demand(is_less(g, iteration, count));
      if (reach.is_clamped) demand(is_equal(g, rewrite(g.item(g.at(site.statement).index, reach.axis)), cell_[i]));
    }
    return reaches;
  }

  constexpr void copy_list(id first, const scatter_site& site, const slice& needed, tree_copier& copier) {
    for (id s = first; s != 0; s = g.at(s).next) {
      if (s == site.statement)
        code.accumulate(total_, 0, copier.rewrite(g.at(s).value));
      else if (site.taps.contains(s))
        copy_list(g.at(s).body, site, needed, copier);
      else if (needed.has(s))
        copier.copy(s, [&](id inner) { copy_list(inner, site, needed, copier); });
    }
  }

  sdfg& g;
  builder& code;
  const list<id>& band_;
  list<id> cell_;
  id total_ = 0;
};

// Computes what each addition adds just once, into an array, and moves the additions to a nest of their own.
class term_stager {
 public:
  constexpr term_stager(sdfg& graph, const list<id>& band)
      : g(graph), band_(band), level_(graph.level_of(graph.at(band[0]).value)), before_(graph, level_, graph.at(band[0]).where) {
    for (const id map : band) {
      counters_.push(g.at(map).value);
      counts_.push(g.count_of(g.at(map).value));
    }
  }

  constexpr void stage(const list<scatter_site>& sites) {
    builder after(g, level_, g.at(band_[0]).where);
    after.nest(act::map, counts_, [&](const list<id>&) {
      for (const scatter_site& site : sites) {
        const statement own = g.at(site.statement);
        after.accumulate(own.container, own.index, move_out(own.value, site, after));
        g.at(site.statement) = {.next = g.at(site.statement).next};
      }
    });
    after.insert_after(insert_before(g, before_, band_[0]));
  }

 private:
  // Fixed coefficients stay with the addition, so that several can share an array.
  constexpr id move_out(id term, const scatter_site& site, builder& after) {
    const node own = g[term];
    const auto is_fixed = [&](id n) { return (g[n].levels >> level_) == 0; };
    if (!site.is_guarded && own.kind == op::negate) return make(g, op::negate, own.type, move_out(own.a, site, after));
    if (!site.is_guarded && (own.kind == op::multiply || own.kind == op::divide) && is_fixed(own.b))
      return make(g, own.kind, own.type, move_out(own.a, site, after), own.b);
    if (!site.is_guarded && moved_[term] != 0) return moved_[term];
    const folded_array cells(g, before_, own.type, g.containers[g.at(site.statement).container].name, counts_);
    const id index = cells.index(g, counters_);
    builder code(g, level_ + band_.size(), g.at(site.statement).where);
    code.store(cells.container, index, term);
    code.insert_after(site.statement);
    if (site.is_guarded)
      g.at(band_.back()).body = g.add({.kind = act::store, .container = cells.container, .index = index, .value = zero_like(g, term), .next = g.at(band_.back()).body, .where = g.at(site.statement).where});
    const id value = after.read(cells.container, index);
    if (!site.is_guarded) moved_.set(term, value);
    return value;
  }

  sdfg& g;
  const list<id>& band_;
  int level_;
  builder before_;
  list<id> counters_, counts_;
  id_map moved_;
};

class scatter_turner {
 public:
  constexpr explicit scatter_turner(sdfg& graph) : g(graph) {}

  bool has_changed = false;

  constexpr void turn_list(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      if (g.at(s).kind == act::map && turn_one(s)) has_changed = true;
      if (g.at(s).kind < act::branch) continue;
      turn_list(g.at(s).body);
      turn_list(g.at(s).otherwise);
    }
  }

 private:
  static constexpr int cheap_term = 4;

  // What it makes takes the place of the nest, which then comes up again.
  constexpr bool turn_one(id map) {
    if (contains_a(g, map, act::check) || contains_a(g, map, act::jump)) return false;
    scatter_finder finder(g, map);
    for (const id c : finder.targets()) {
      const list<scatter_site> sites = finder.sites_of(c);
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
      return true;
    }
    return false;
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

// Returns whether it changed anything.
constexpr bool gather_scatters(sdfg& g) {
  scatter_turner turner(g);
  turner.turn_list(g.body);
  return turner.has_changed;
}

}  // namespace sdfgxx::detail
