// Gives every matrix product one shape, maps over its outputs around loops over its depth, and marks it for fusion.
#pragma once

#include "sdfgxx/analysis/product_size.hpp"
#include "sdfgxx/passes/remove_dead_code.hpp"

namespace sdfgxx::detail {

// Writes the sum anew from its factors, after the loops that it was in. Returns the new nest.
constexpr id move_sums_inside(sdfg& g, const contraction& found) {
  const id top = found.sums[0];
  const statement site = g.at(found.site), old = g.at(top);
  list<id> outputs, sums;
  for (const id loop : found.outputs)
    if (g.level_of(g.at(loop).value) > g.level_of(old.value)) outputs.push(g.at(loop).value);
  for (const id loop : found.sums) sums.push(g.at(loop).value);

  builder code(g, g.level_of(old.value), old.where);
  rewriter rewrite(g);
  const auto renew = [&](act kind, const list<id>& counters, const auto& body) {
    list<id> counts;
    for (const id counter : counters) counts.push(g.count_of(counter));
    return code.nest(kind, counts, [&](const list<id>& fresh) {
      for (int i = 0; i < fresh.size(); ++i) rewrite.replace(counters[i], fresh[i]);
      body();
    });
  };
  const id term = make(g, op::multiply, g[site.value].type, found.left, found.right);
  const id nest = renew(act::map, outputs, [&] {
    renew(act::loop, sums, [&] {
      const id value = code.evaluate(rewrite(term));
      code.accumulate(site.container, rewrite(site.index), value);
    });
  });
  code.insert_after(top);
  g.at(nest).hint = old.hint;
  g.at(found.site) = {.next = site.next};
  return nest;
}

constexpr bool may_hold_a_softmax(const sdfg& g) {
  for (const node& n : g.nodes)
    if (n.kind == op::exp) return true;
  return false;
}

constexpr void isolate_products(sdfg& g) {
  const list<id> sites = product_sites(g);
  if (sites.empty()) return;
  const provenance versions(g);
  list<contraction> products;
  for (const id site : sites) {
    const contraction found = contraction_finder(g, versions, site).find();
    if (deserves_a_kernel(g, found)) products.push(found);
    g.has_products = g.has_products || !products.empty() || streams_a_matrix(g, versions, found) ||
                     (found.sides() > 0 && may_hold_a_softmax(g));
  }
  bool has_moved = false;
  for (const contraction& found : products) {
    id anchor = found.anchor;
    if (!found.sums_innermost(g)) {
      const id nest = move_sums_inside(g, found);
      anchor = anchor == found.sums[0] ? nest : anchor;
      has_moved = true;
    } else if (band_of(g, anchor).contains(found.sums[0])) {
      g.at(found.sums[0]).kind = act::loop;  // It leaves the band, whose order is then the outputs' alone.
    }
    g.at(anchor).heads = purpose::contraction;
    g.at(anchor).axis = found.outputs.size();
  }
  if (has_moved) remove_dead_code(g);
}

}  // namespace sdfgxx::detail
