// Gives every matrix product one shape, maps over its outputs around loops over its depth, and marks it for fusion.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/contraction.hpp"

namespace sdfgxx::detail {

// The outermost sum does nothing but reach the accumulation, so it is written anew from the factors.
constexpr void move_sums_inside(sdfg& g, const contraction& found) {
  const id top = found.sums[0];
  const statement site = g.at(found.site), old = g.at(top);
  list<id> outputs, sums, counts;
  for (const id loop : found.outputs)
    if (g.level_of(g.at(loop).value) > g.level_of(old.value)) outputs.push(g.at(loop).value);
  for (const id loop : found.sums) sums.push(g.at(loop).value);

  builder code(g, g.level_of(old.value), old.where);
  rewriter rewrite(g);
  const auto renew = [&](act kind, const list<id>& counters, const auto& body) {
    counts.truncate(0);
    for (const id counter : counters) counts.push(g.count_of(counter));
    code.nest(kind, counts, [&](const list<id>& fresh) {
      for (int i = 0; i < fresh.size(); ++i) rewrite.replace(counters[i], fresh[i]);
      body();
    });
  };
  const scalar type = g[site.value].type;
  const id product = make(g, op::multiply, type, found.left, found.right);
  const id term = found.is_subtracted ? make(g, op::negate, type, product) : product;
  renew(act::map, outputs, [&] {
    renew(act::loop, sums, [&] {
      const id value = code.evaluate(rewrite(term));
      code.accumulate(site.container, rewrite(site.index), value);
    });
  });
  code.replace(top);
  g.at(top).hint = old.hint;
}

constexpr void isolate_products(sdfg& g) {
  const list<id> sites = product_sites(g);
  if (sites.empty()) return;
  const provenance versions(g);
  list<contraction> products;
  for (const id site : sites) {
    const contraction found = contraction_finder(g, versions, site).find();
    g.has_products = g.has_products || found.rows != 0 || found.columns != 0;
    if (deserves_a_kernel(g, found)) products.push(found);
  }
  for (const contraction& found : products) {
    if (!found.sums_innermost(g)) {
      move_sums_inside(g, found);
    } else if (band_of(g, found.anchor).contains(found.sums[0])) {
      g.at(found.sums[0]).kind = act::loop;  // It leaves the band, whose order is then the outputs' alone.
    }
    g.at(found.anchor).heads = purpose::contraction;
    g.at(found.anchor).axis = found.outputs.size();
  }
}

}  // namespace sdfgxx::detail
