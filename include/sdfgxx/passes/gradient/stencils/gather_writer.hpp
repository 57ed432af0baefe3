// Writes a nest over the cells of an array, in which each collects what some iterations of another nest add to it.
#pragma once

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
    for (const reach_along_axis& reach : sites[0].reaches)
      counts.push(without_clamp(g, g.extent(first.container, reach.axis)));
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
      for (int i = 0; i < site.taps.size(); ++i) {
        taps_.set(site.taps[i], counters[i]);
        copier.rewrite.replace(g.at(site.taps[i]).value, counters[i]);
      }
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
      if (s == site.statement) {
        code.accumulate(total_, 0, copier.rewrite(g.at(s).value));
      } else if (site.taps.contains(s)) {
        copier.rewrite.replace(g.at(s).value, taps_[s]);  // A loop before it may have had the same counter.
        copy_list(g.at(s).body, site, needed, copier);
      } else if (needed.has(s)) {
        copier.copy(s, [&](id inner) { copy_list(inner, site, needed, copier); });
      }
    }
  }

  sdfg& g;
  builder& code;
  const list<id>& band_;
  list<id> cell_;
  id_map taps_;
  id total_ = 0;
};

}  // namespace sdfgxx::detail
