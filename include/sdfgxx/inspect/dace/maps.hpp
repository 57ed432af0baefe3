// Decides how much of a band DaCe may run as a map. The rest becomes loops, since DaCe resolves only some conflicts.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/inspect/code/writer.hpp"
#include "sdfgxx/inspect/dace/scope.hpp"
#include "sdfgxx/inspect/steps.hpp"

namespace sdfgxx::detail::show::dace {

// A tasklet takes its cells before it runs, and gives them afterwards.
SDFGXX_COLD inline std::vector<ids> tasklets_of(const sdfg& g, id first, const id_set& contended = {}) {
  return steps_of(g, ids_of(g.members(first)), [&](const statement& write, const statement& next) {
    const bool is_direct = g.containers[write.container].group == 0 && !g[write.index].data;
    return !contended.contains(write.container) && !(is_direct && are_plainly_apart(g, write, next));
  });
}

// Whether all the updates keep one index that tells the counter's iterations apart.
SDFGXX_COLD inline bool is_owned(const sdfg& g, const ids& updates, id counter, int depth) {
  const statement& first = g.at(updates[0]);
  for (int axis = 0; axis < g.containers[first.container].rank && g.containers[first.container].group == 0; ++axis) {
    const id index = g.item(first.index, axis);
    int own_terms = 0, other_terms = 0;
    for (term t = first_term(g, terms_of(g, index)); t.monomial != 0; t = first_term(g, t.rest))
      (t.monomial == counter ? own_terms : other_terms) += (g[t.monomial].levels >> depth) != 0 ? 1 : 0;
    const auto agrees = [&](id s) { return g.item(g.at(s).index, axis) == index; };
    if (own_terms == 1 && other_terms == 0 && std::all_of(updates.begin(), updates.end(), agrees)) return true;
  }
  return false;
}

struct map_choice {
  ids band;          // Empty for a loop.
  id_set contended;  // DaCe resolves the conflicts on these.
};

// The scope has the names of the whole band's counters.
SDFGXX_COLD inline map_choice choose_map(scope& around, id map) {
  const sdfg& g = around.g;
  map_choice whole{ids_of(band_of(g, map)), {}}, part = whole;
  bool can_resolve = true;
  for (auto& [c, use] : outer_uses_of(g, {map})) {
    ids& updates = use.writes;
    if (std::none_of(updates.begin(), updates.end(), [&](id s) { return g.at(s).kind == act::accumulate; })) continue;
    const auto is_shared = [&](id range) {
      return !is_owned(g, updates, g.at(range).value, g.level_of(g.at(map).value));
    };
    if (std::none_of(whole.band.begin(), whole.band.end(), is_shared)) continue;
    part.band.erase(std::find_if(part.band.begin(), part.band.end(), is_shared), part.band.end());
    whole.contended.insert(c);
    const scalar type = g.containers[c].type;
    const op kind = combines_by(g, g.at(updates[0]), op::add) ? op::add : op::multiply;
    can_resolve = can_resolve && use.reads.empty() && type >= scalar::i32 && !is_complex(type);
    for (const id s : updates)
      can_resolve = can_resolve && g.members(g.at(whole.band.back()).body).contains(s) && g.at(s).result == 0 &&
                    combines_by(g, g.at(s), kind) && !around.cell_of(g.at(s)).empty();
  }
  return can_resolve && tasklets_of(g, g.at(whole.band.back()).body, whole.contended).size() == 1 ? whole : part;
}

}  // namespace sdfgxx::detail::show::dace
