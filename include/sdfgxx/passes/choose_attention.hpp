// Decides which sums are tiled as attention, and how many of the loops around each its tasks take in.
#pragma once

#include <utility>

#include "sdfgxx/analysis/attention.hpp"
#include "sdfgxx/analysis/slice.hpp"
#include "sdfgxx/passes/task_nest.hpp"

namespace sdfgxx::detail {

// The product with the band around it too; no anchor if there is none. A program that takes one query at a time
// has its queries there.
constexpr contraction with_band_around(const sdfg& g, const provenance& versions, contraction product) {
  level_mask counts_use = 0;
  for (const id loop : product.outputs + product.sums) counts_use |= g[g.count_of(g.at(loop).value)].levels;
  list<id> band;
  for (id loop = versions.parent_of(product.anchor); g.at(loop).kind == act::map; loop = versions.parent_of(loop)) {
    const statement& own = g.at(loop);
    const bool is_perfect = band.empty() || (own.body == band[0] && g.at(band[0]).next == 0);
    if (!is_perfect || own.hint.tile != 0 || versions.holds_fence(loop) || (counts_use & g[own.value].varies) != 0)
      break;
    counts_use |= g[g.count_of(own.value)].levels;
    band = list<id>(&loop, 1) + band;
  }
  product.anchor = band.empty() ? 0 : band[0];
  product.outputs = band + product.outputs;
  return product;
}

// Whether the program would still make every score, for another use than this sum.
constexpr bool needs_scores_anyway(sdfg& g, const provenance& versions, const attention& found) {
  const list<id> answered = found.peak_reads + found.total_reads;
  list<id> containers;
  for (const id s : answered) containers.push(std::exchange(g.at(s).container, 0));
  list<id> others;
  for (const id s : g.everything(g.body))
    if (s != found.site) others.push(s);
  const bool is_needed = observable_part(g, others).has(versions[version_in(g, found.peak)].statement);
  for (int i = 0; i < answered.size(); ++i) g.at(answered[i]).container = containers[i];
  return is_needed;
}

// No anchor if the sum is better left to the other passes.
constexpr attention choose_attention(sdfg& g, const provenance& versions, const contraction& product) {
  if (product.outputs.empty() || band_of(g, product.anchor).size() < product.outputs.size()) return {};
  if (g.at(product.anchor).hint.no_fusion) return {};
  attention found;
  if (!product.is_of_matrices()) {
    const contraction wider = with_band_around(g, versions, product);
    if (wider.anchor != 0 && task_nest::has_room(g, wider)) found = attention_finder(g, versions, wider).find();
    for (const id loop : product.outputs)
      if ((g[g.at(loop).value].varies & found.columns) == 0) found.anchor = 0;
  }
  if (found.anchor == 0) found = attention_finder(g, versions, product).find();
  if (found.anchor == 0 || !needs_scores_anyway(g, versions, found)) return found;
  g.notes.push({verdict::scores_needed, versions[version_in(g, found.peak)].statement, found.anchor});
  return {};
}

}  // namespace sdfgxx::detail
