// Stores each computed factor of a matrix product in an array. The gradient of an array is a matrix product again,
// which that of a formula inside the sum would not be.
#pragma once

#include "sdfgxx/analysis/gradient/activity.hpp"
#include "sdfgxx/analysis/product_size.hpp"
#include "sdfgxx/passes/gradient/arrays.hpp"
#include "sdfgxx/passes/gradient/tree_copier.hpp"

namespace sdfgxx::detail {

class factor_namer {
 public:
  constexpr factor_namer(sdfg& graph, const activity& flow, const contraction& found)
      : g(graph), flow_(flow), found_(found), level_(graph.level_of(graph.at(found.anchor).value)) {
    list<id> loops = found.outputs;
    loops.append(found.sums);
    counters_ = list<id>(loops.size());
    for (const id loop : loops) counters_[g.level_of(g.at(loop).value) - level_] = g.at(loop).value;
  }

  constexpr void name() {
    const statement site = g.at(found_.site);
    const node term = g[g[site.value].kind == op::negate ? g[site.value].a : site.value];
    if (!is_computed(term.a) && !is_computed(term.b)) return;
    builder before(g, level_, site.where), inside(g, level_ + counters_.size(), site.where);
    const id left = take(found_.left, before, inside), right = take(found_.right, before, inside);
    inside.accumulate(site.container, site.index, make(g, op::multiply, g[left].type, left, right));
    inside.insert_after(found_.site);
    g.at(found_.site) = {.next = g.at(found_.site).next};
    insert_before(g, before, found_.anchor);
  }

 private:
  constexpr id without_conversion(id n) const { return g[n].kind == op::cast || g[n].kind == op::negate ? g[n].a : n; }

  constexpr bool is_computed(id operand) const {
    return flow_.is_active_node(operand) && g[without_conversion(operand)].kind != op::result;
  }

  constexpr id take(id factor, builder& before, builder& inside) {
    if (g[without_conversion(factor)].kind == op::recalled) return inside.evaluate(factor);
    list<id> counters, counts;
    id has_terms = g.truth(true);
    for (const id counter : counters_) {
      if ((g[factor].varies & g[counter].varies) == 0) {
        has_terms = both(g, has_terms, is_less(g, g.integer(0), g.count_of(counter)));
        continue;
      }
      counters.push(counter);
      counts.push(g.count_of(counter));
    }
    const folded_array cells(g, before, g[factor].type, g.add_text("factor"), counts);
    before.when(stays_in_bounds(factor) ? g.truth(true) : has_terms, [&] {
      before.nest(act::map, counts, [&](const list<id>& fresh) {
        rewriter rewrite(g);
        for (const id counter : counters_) rewrite.replace(counter, g.integer(0));
        for (int i = 0; i < fresh.size(); ++i) rewrite.replace(counters[i], fresh[i]);
        const id value = before.evaluate(rewrite(factor));
        before.store(cells.container, cells.index(g, fresh), value);
      });
    });
    return inside.read(cells.container, cells.index(g, counters));
  }

  // Even where the product is empty, and so was not checked.
  constexpr bool stays_in_bounds(id factor) {
    prover proof(g);
    bool stays = true;
    for_each_recalled(g, factor, [&](id cell, bool is_guarded) {
      const list<id> index = g.items(g[cell].a);
      for (int axis = 0; axis < index.size() && !is_guarded; ++axis)
        stays = stays && proof.within(index[axis], g.extent(container_of(g, cell), axis));
    });
    return stays;
  }

  sdfg& g;
  const activity& flow_;
  const contraction& found_;
  int level_;
  list<id> counters_;
};

constexpr void name_factors(sdfg& g, const activity& flow) {
  const list<id> sites = product_sites(g);
  if (sites.empty()) return;
  id_set only_forward;
  for (const id s : g.everything(g.body))
    for (const id inner : g.everything(g.at(s).heads == purpose::blocks ? g.at(s).otherwise : 0))
      only_forward.insert(inner);
  const provenance versions(g);
  list<contraction> products;
  id_set taken;
  for (const id site : sites) {
    if (only_forward.contains(site) || !flow.is_active(g.at(site).container)) continue;
    const contraction found = contraction_finder(g, versions, site).find();
    if (found.anchor == 0 || taken.contains(site) || !deserves_a_kernel(g, found)) continue;
    for (const id s : g.tree(found.anchor)) taken.insert(s);
    products.push(found);
  }
  for (const contraction& found : products) factor_namer(g, flow, found).name();
}

}  // namespace sdfgxx::detail
