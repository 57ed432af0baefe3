// The nests that lead from the scores of an attention to its output, if they can all run on some queries at a time.
#pragma once

#include "sdfgxx/analysis/attention.hpp"
#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

struct score_chain {
  list<id> statements;  // Of one list, in order.
  list<id> counts;      // Of the maps that each begins with. The last is over the queries.
  list<id> arrays;      // That nothing else touches. Those maps run along their first axes.
  list<id> declarations;
};

class score_chain_finder {
 public:
  constexpr score_chain_finder(sdfg& graph, const provenance& versions, id site)
      : g(graph), versions_(versions), site_(site) {}

  constexpr score_chain find() {
    const contraction product = contraction_finder(g, versions_, site_).find();
    if (product.anchor == 0 || !product.sums_innermost(g)) return {};
    const attention found = attention_finder(g, versions_, product).find();
    if (found.anchor == 0 || found.rows == 0) return {};
    id last = found.anchor;
    while (g.at(versions_.parent_of(last)).kind == act::map && g.at(versions_.parent_of(last)).body == last)
      last = versions_.parent_of(last);
    if (g.at(last).kind != act::map) return {};
    for (const id map : band_of(g, last))
      if ((found.rows >> g.level_of(g.at(map).value)) != 0) chain_.counts.push(g.count_of(g.at(map).value));
    keys_ = g.count_of(g.at(found.sums[0]).value);
    const list<id> members = members_up_to(last);
    if (chain_.counts.empty() || !collect(members) || !can_move(members)) return {};
    return chain_;
  }

 private:
  constexpr list<id> members_up_to(id last) const {
    const statement& parent = g.at(versions_.parent_of(last));
    list<id> members = g.members(versions_.parent_of(last) == 0 ? g.body : parent.body);
    if (!members.contains(last)) members = g.members(parent.otherwise);
    while (members.back() != last) members.pop();
    return members;
  }

  constexpr bool is_by_keys(id c) const {
    const container& own = g.containers[c];
    return own.is_scratch() && own.rank == chain_.counts.size() + 1 &&
           without_clamp(g, g.extent(c, own.rank - 1)) == keys_;
  }

  // Back from the output through the arrays of scores, and then on to whatever else reads those.
  constexpr bool collect(const list<id>& members) {
    list<effects> does;
    for (const id s : members) does.push(effects_of(g, s));
    id_set scores;
    list<bool> is_in(members.size());
    for (int i = members.size() - 1; i >= 0; --i) {
      is_in[i] =
          g.at(members[i]).kind == act::map && (i + 1 == members.size() || does[i].writes.shared_with(scores) != 0);
      if (!is_in[i] || (i + 1 < members.size() && !product_sites_in(members[i]).empty())) continue;
      for (const id s : does[i].accesses)
        if (is_by_keys(g.at(s).container)) scores.insert(g.at(s).container);
    }
    for (int i = 0; i < members.size(); ++i)
      if (is_in[i] || (g.at(members[i]).kind == act::map && does[i].reads.shared_with(scores) != 0))
        chain_.statements.push(members[i]);
    for (const id s : chain_.statements)
      if (!starts_with_rows(s)) return false;
    for (const id s : members) {
      const id c = g.at(s).container;
      if (g.at(s).kind != act::declare) continue;
      if (is_private(c)) {
        chain_.arrays.push(c);
        chain_.declarations.push(s);
      } else if (scores.contains(c) && is_written(c)) {
        return false;
      }
    }
    return !chain_.arrays.empty();
  }

  constexpr list<id> product_sites_in(id map) const {
    list<id> sites;
    collect_product_sites(g, g.at(map).body, sites);
    return sites;
  }

  constexpr bool starts_with_rows(id map) const {
    const list<id> band = band_of(g, map);
    for (int i = 0; i < chain_.counts.size(); ++i)
      if (i >= band.size() || g.count_of(g.at(band[i]).value) != chain_.counts[i]) return false;
    return !contains_a(g, map, act::check);
  }

  constexpr bool is_written(id c) const {
    for (const id nest : chain_.statements)
      if (effects_of(g, nest).writes.contains(c)) return true;
    return false;
  }

  constexpr bool keeps_to_row(const statement& access) const {
    const int level = g.level_of(g.at(chain_.statements[0]).value);
    for (int i = 0; i < chain_.counts.size(); ++i)
      if (g.item(access.index, i) != g.counter(level + i, chain_.counts[i])) return false;
    return true;
  }

  constexpr bool is_private(id c) const {
    if (!g.containers[c].is_scratch() || g.containers[c].rank < chain_.counts.size()) return false;
    int inside = 0;
    for (const id nest : chain_.statements)
      for (const id s : g.tree(nest)) {
        if (!g.at(s).is_access() || g.at(s).container != c) continue;
        if (!keeps_to_row(g.at(s))) return false;
        ++inside;
      }
    return inside > 0 && inside == accesses_[c];
  }

  // To the end of the chain, past all else; and each query must touch only its own cells of what the chain writes.
  constexpr bool can_move(const list<id>& members) const {
    effects chain;
    for (const id s : members) {
      const effects own = effects_of(g, s);
      if (chain_.statements.contains(s))
        chain.add(g, own);
      else if (!chain.accesses.empty() &&
               (own.conflict_with(chain) != 0 || own.jumps || g.at(s).kind == act::label || g.at(s).kind == act::call))
        return false;
    }
    const int level = g.level_of(g.at(chain_.statements[0]).value);
    for (const id s : chain.accesses) {
      const id c = g.at(s).container;
      const bool is_passed_on = g.containers[c].depth <= level && chain.writes.contains(c) && chain.reads.contains(c);
      if (is_passed_on && !keeps_to_row(g.at(s))) return false;
    }
    return true;
  }

  sdfg& g;
  const provenance& versions_;
  id site_, keys_ = 0;
  score_chain chain_;
  list<int> accesses_ = count_accesses(g, true);
};

}  // namespace sdfgxx::detail
