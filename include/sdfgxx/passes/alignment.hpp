// Whether, and how, the iterations of two maps pair up so that one map can run both.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/columns.hpp"
#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

struct map_summary {
  id statement = 0;
  effects does;
};

struct alignment {
  verdict outcome = verdict::merged;
  id container = 0;   // That flows between the maps, or stands in the way.
  int position = 0;   // Which range of the second map's band pairs with the first map.
  int64_t shift = 0;  // Its iteration k goes with the first's iteration k + shift.
  list<int> order{};  // Of the second band, if the two must merge several ranges deep at once.
};

// Beyond this, the guards that uneven ranges need would idle too much of a short range.
inline constexpr int64_t max_overhang = 8;

class aligner {
 public:
  constexpr aligner(sdfg& graph, const map_summary& first, const map_summary& second)
      : g(graph), first_(first), second_(second), counter_(graph.at(first.statement).value) {}

  constexpr alignment find(bool uneven) {
    const hints a = g.at(first_.statement).hint, b = g.at(second_.statement).hint;
    const bool schedules_differ =
        a.schedule != b.schedule && a.schedule != schedule::automatic && b.schedule != schedule::automatic;
    if (a.no_fusion || b.no_fusion || schedules_differ) return {verdict::refused_by_hint};
    if (g.at(first_.statement).heads == purpose::window || g.at(second_.statement).heads == purpose::window)
      return {verdict::different_ranges};
    const id link = first_.does.conflict_with(second_.does);
    if (holds_product(first_) || holds_product(second_)) return find_whole_bands(link);
    const bool related = link != 0 || first_.does.reads.shared_with(second_.does.reads) != 0;
    if (!related && first_.does.accesses.size() + second_.does.accesses.size() > max_streams)
      return {verdict::too_wide};

    // Another order than the layouts ask for pays only if it lets a whole transient go.
    const list<id> band = band_of(g, second_.statement);
    const bool may_permute = link != 0 && g.containers[link].is_scratch() && has_as_many_axes(band.size());
    alignment best{verdict::different_ranges, link};
    for (int position = 0; position < (may_permute ? band.size() : 1); ++position) {
      const id other = g.at(band[position]).value;
      if (!ranges_match(other, uneven && related)) continue;
      const int64_t shift = uneven ? shift_for(link, other) : 0;
      const id obstacle = obstacle_to({counter_, other, g.level_of(counter_), shift});
      if (obstacle == 0) return {verdict::merged, link, position, shift};
      best = {verdict::dependence, obstacle};
    }
    return best;
  }

 private:
  static constexpr int max_streams =
      16;  // Unrelated maps gain little from merging, and prefetchers follow only so many.

  // A sweep's loop counts as one.
  constexpr bool has_as_many_axes(int axes) const {
    const list<id> band = band_of(g, first_.statement);
    return band.size() == axes || (band.size() + 1 == axes && is_over_columns(g, band.back()));
  }

  constexpr bool holds_product(const map_summary& map) const {
    return g.at(map.statement).heads == purpose::contraction;
  }

  // A product runs in tiles, so it takes in only what pairs up with it cell by cell.
  constexpr alignment find_whole_bands(id link) {
    const list<id> ranges = band_of(g, first_.statement), others = band_of(g, second_.statement);
    alignment found{verdict::splits_product, link};
    if (link == 0 || ranges.size() != others.size()) return found;
    const bool flows = first_.does.writes.shared_with(second_.does.reads) != 0;
    if (holds_product(first_) && holds_product(second_) && !flows) return found;
    for (const map_summary* map : {&first_, &second_})
      if (map->does.checks || map->does.jumps || (holds_product(*map) && g.at(map->statement).axis != ranges.size()))
        return found;
    for (const id range : ranges) {
      const id counter = g.at(range).value;
      int position = 0;
      for (; position < others.size(); ++position) {
        const statement other = g.at(others[position]);
        if (found.order.contains(position) || g.count_of(other.value) != g.count_of(counter)) continue;
        if (other.hint.tile + g.at(range).hint.tile != 0) continue;
        if (obstacle_to({counter, other.value, g.level_of(counter_)}) == 0) break;
      }
      if (position == others.size()) return found;
      found.order.push(position);
    }
    found.outcome = verdict::merged;
    return found;
  }

  constexpr bool ranges_match(id other, bool uneven) {
    const id own = g.count_of(counter_), theirs = g.count_of(other);
    if (own == theirs || !uneven || !differ_by_constant(g, own, theirs)) return own == theirs;
    const int64_t overhang = g[difference_of(g, own, theirs)].immediate;
    return -max_overhang <= overhang && overhang <= max_overhang;
  }

  constexpr id first_access(const effects& does, id c) const {
    for (const id s : does.accesses)
      if (g.at(s).container == c) return s;
    return 0;
  }

  // The shift that lines up the maps' first accesses to `c`.
  constexpr int64_t shift_for(id c, id other) const {
    for (id p = g.at(first_access(first_.does, c)).index, q = g.at(first_access(second_.does, c)).index;
         p != 0 && q != 0; p = g[p].b, q = g[q].b) {
      if (terms_of(g, g[p].a) != counter_ || terms_of(g, g[q].a) != other) continue;
      const int64_t shift = wrapping_add(constant_of(g, g[q].a), wrapping_multiply(constant_of(g, g[p].a), -1));
      return -max_overhang <= shift && shift <= max_overhang ? shift : 0;
    }
    return 0;
  }

  // A container on which the maps' iterations may depend out of step, or none.
  constexpr id obstacle_to(const loop_pair& loops) {
    for (const id later : second_.does.accesses) {
      const statement b = g.at(later);
      const id owner = g.owner(b.container);
      if (!first_.does.writes.contains(owner) && !(b.is_write() && first_.does.reads.contains(owner))) continue;
      for (const id earlier : first_.does.accesses) {
        const statement& a = g.at(earlier);
        if ((a.container != b.container && g.owner(a.container) != owner) || !(a.is_write() || b.is_write())) continue;
        const bool is_order_free = (commute(a, b) && a.container == b.container) || push_to_same_stream(g, a, b);
        if (!is_order_free && !meet_only_in_step(g, a, b, loops)) return b.container;
      }
    }
    return 0;
  }

  sdfg& g;
  const map_summary &first_, &second_;
  id counter_;
};

}  // namespace sdfgxx::detail
