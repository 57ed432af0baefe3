// Merges maps whose iterations pair up: producer with consumer, map with reduction, or side by side. It merges the
// outermost ranges and then does the same inside, so two nests merge as deep as they can.
#pragma once

#include <utility>

#include "sdfgxx/passes/alignment.hpp"

namespace sdfgxx::detail {

class map_merger {
 public:
  // Uneven ranges need guards, so they are tried only in the last round, which also records what it refuses.
  constexpr map_merger(sdfg& graph, bool uneven) : g(graph), uneven_(uneven) {}

  constexpr id merge_list(id first) {
    list<id> members = g.members(first);
    int maps = 0;
    for (const id s : members) maps += g.at(s).kind == act::map ? 1 : 0;
    if (maps > 1) members = merge_members(members);
    for (const id s : members)
      if (g.at(s).heads != purpose::window) g.change_lists(s, [&](id inner) { return merge_list(inner); });
    return g.chain(members);
  }

 private:
  static constexpr int max_distance = 8;  // In maps.

  constexpr list<id> merge_members(const list<id>& members) {
    list<map_summary> done;
    for (const id s : members) {
      map_summary next{s, effects_of(g, s)};
      if (g.at(s).kind != act::map || !merge_back(done, next)) done.push(static_cast<map_summary&&>(next));
    }
    list<id> merged;
    for (const map_summary& kept : done) merged.push(kept.statement);
    return merged;
  }

  // Looks back for a partner. What `map` needs of the statements between them moves up above the partner.
  constexpr bool merge_back(list<map_summary>& done, const map_summary& map) {
    effects prerequisites;
    id_set moves_up;
    bool blocked = map.does.fixed;
    for (int i = done.size() - 1, seen = 0; i >= 0 && seen < max_distance; --i) {
      const map_summary& candidate = done[i];
      const id link = candidate.does.conflict_with(map.does);
      const bool is_needed = candidate.does.conflict_with(prerequisites) != 0;
      blocked = blocked || candidate.does.fixed;
      if (g.at(candidate.statement).kind == act::map) {
        alignment found{verdict::separated, link};
        if (!blocked && !is_needed) found = aligner(g, candidate, map).find(uneven_);
        if (found.outcome == verdict::merged || (uneven_ && (link != 0 || seen == 0)))
          g.notes.push(
              {found.outcome, candidate.statement, map.statement, found.container, tiles_lost(candidate, map)});
        if (found.outcome == verdict::merged) return merge(done, i, map, found, moves_up), true;
        if (blocked) return false;
        ++seen;
      }
      if (link == 0 && !is_needed && g.at(candidate.statement).result == 0) continue;
      moves_up.insert(i);
      prerequisites.add(g, candidate.does);
    }
    return false;
  }

  constexpr int64_t tiles_lost(const map_summary& first, const map_summary& second) const {
    const int kept = g.at(first.statement).hint.tile, other = g.at(second.statement).hint.tile;
    return kept != 0 && other != 0 && kept != other ? tiles_differ : 0;
  }

  constexpr void merge(list<map_summary>& done, int partner, const map_summary& map, const alignment& how,
                       const id_set& moves_up) {
    const id first = done[partner].statement, second = map.statement;
    const bool was_even =
        how.order.empty() ? merge_outermost(first, second, how) : merge_bands(first, second, how.order);
    inherit_hints(g.at(first).hint, g.at(second).hint);
    // Accesses that were alike, and so listed once, may differ after the move.
    was_even ? done[partner].does.add(g, map.does) : void(done[partner].does = effects_of(g, first));

    for (int i = partner + 1; i < done.size(); ++i) {
      if (!moves_up.contains(i)) continue;
      for (int j = i; j > partner; --j) std::swap(done[j], done[j - 1]);
      ++partner;
    }
  }

  // These two return whether the ranges were the same.
  constexpr bool merge_outermost(id first, id second, const alignment& how) {
    if (how.position != 0) bring_to_front(band_of(g, second), how.position);
    const bool is_even = how.shift == 0 && g.at(first).value == g.at(second).value;
    if (!is_even) cover_both(first, second, how.shift);
    append_body(first, second, is_even);
    return is_even;
  }

  constexpr bool merge_bands(id first, id second, const list<int>& order) {
    const list<id> ranges = band_of(g, first), others = band_of(g, second);
    permute_band(g, others, order);
    append_body(ranges.back(), others.back(), false);
    g.at(first).heads = purpose::contraction;
    g.at(first).axis = ranges.size();
    return true;
  }

  constexpr void append_body(id first, id second, bool resumes) {
    id last = last_member_[first] != 0 && resumes ? last_member_[first] : g.at(first).body;
    while (g.at(last).next != 0) last = g.at(last).next;
    (last != 0 ? g.at(last).next : g.at(first).body) = g.at(second).body;
    last_member_.set(first, last);
  }

  static constexpr void inherit_hints(hints& kept, const hints& other) {
    if (kept.name == 0) kept.name = other.name;
    if (kept.tile == 0) kept.tile = other.tile;
    if (kept.schedule == schedule::automatic) kept.schedule = other.schedule;
    if (kept.depth < 0) kept.depth = other.depth;
    kept.recompute = kept.recompute || other.recompute;
  }

  constexpr void bring_to_front(const list<id>& band, int position) {
    list<int> order;
    order.push(position);
    for (int p = 0; p < band.size(); ++p)
      if (p != position) order.push(p);
    permute_band(g, band, order);
  }

  // Gives both maps the union of their ranges.
  constexpr void cover_both(id first, id second, int64_t shift) {
    const id first_end = g.count_of(g.at(first).value), second_end = shifted(g, g.count_of(g.at(second).value), shift);
    const int64_t begin = shift < 0 ? shift : 0;
    const id end = constant_of(g, first_end) >= constant_of(g, second_end) ? first_end : second_end;
    const id counter = g.counter(g.level_of(g.at(first).value), shifted(g, end, -begin));
    move_onto(first, counter, -begin);
    move_onto(second, counter, shift - begin);
  }

  // The guard goes inside the band, so that the inner ranges can still merge.
  constexpr void move_onto(id map, id counter, int64_t start) {
    const id old = g.at(map).value, position = shifted(g, counter, -start);
    if (position == old) return;
    const id innermost = band_of(g, map).back();
    rewriter rewrite(g);
    rewrite.replace(old, position);
    rewrite.update_list(g.at(map).body, g.level_of(counter) + 1);
    g.at(map).value = counter;
    const id end = shifted(g, g.count_of(old), start);
    id guard = start == 0 ? g.truth(true) : is_at_most(g, g.integer(start), counter);
    if (end != g.count_of(counter)) guard = both(g, guard, is_less(g, counter, end));
    const id guarded =
        g.add({.kind = act::branch, .value = guard, .body = g.at(innermost).body, .where = g.at(map).where});
    g.at(innermost).body = guarded;
  }

  sdfg& g;
  bool uneven_;
  id_map last_member_;  // Of a merged map's body, or a statement before that.
};

constexpr void merge_even_maps(sdfg& g) { g.body = map_merger(g, false).merge_list(g.body); }
constexpr void merge_uneven_maps(sdfg& g) { g.body = map_merger(g, true).merge_list(g.body); }

}  // namespace sdfgxx::detail
