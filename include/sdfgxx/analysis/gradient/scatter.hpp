// Recognises the additions of a nest to the neighbours of a cell, and works out which iterations reach a given one.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/gradient/sites.hpp"
#include "sdfgxx/analysis/slice.hpp"
#include "sdfgxx/ir/operators.hpp"

namespace sdfgxx::detail {

// Cell j of the axis is reached by iteration j - offset - d, for some d below `candidates`.
struct reach_along_axis {
  int axis = -1;
  id offset = 0;
  int64_t candidates = 1;
  level_mask taps = 0;
  bool wraps = false, is_clamped = false;
};

struct scatter_site : access_site {
  list<reach_along_axis> reaches;  // For each map of the band.
  list<id> taps;                   // The loops inside the band.
};

class scatter_finder {
 public:
  constexpr scatter_finder(sdfg& graph, id map)
      : g(graph),
        band_(band_of(graph, map)),
        sites_(sites_in(graph, map)),
        level_(graph.level_of(graph.at(map).value)) {}

  constexpr const list<id>& band() const { return band_; }

  // The arrays from outside that the nest adds to.
  constexpr list<id> targets() const {
    list<id> found;
    for (const access_site& site : sites_) {
      const statement& own = g.at(site.statement);
      if (own.kind == act::accumulate && own.index != 0 && g.containers[own.container].depth <= level_ &&
          !found.contains(own.container))
        found.push(own.container);
    }
    return found;
  }

  // Empty unless iterations collide in `c` or need not, and every access to it can be turned round.
  constexpr list<scatter_site> sites_of(id c, bool must_collide) {
    list<scatter_site> found;
    bool collides = !must_collide;
    for (const access_site& site : sites_) {
      const statement own = g.at(site.statement);
      if (g.owner(own.container) != g.owner(c)) continue;
      scatter_site made{site, {}, {site.loops.begin() + band_.size(), site.loops.size() - band_.size()}};
      const bool is_sum =
          own.kind == act::accumulate && own.result == 0 && own.combine == operator_for(g, op::add, g[own.value].type);
      if (own.container != c || !is_sum || !parse(own, made) || (!found.empty() && !are_alike(found[0], made)))
        return {};
      collides = collides || !made.taps.empty() || (!found.empty() && g.at(found[0].statement).index != own.index);
      for (const reach_along_axis& reach : made.reaches) collides = collides || reach.candidates > 1;
      found.push(made);
    }
    if (!collides) return {};
    return found;
  }

  // Whether the part that an addition needs gives the same in a nest of its own before this one, a tap at a time.
  constexpr bool can_go_first(const scatter_site& site, const slice& needed) {
    for (int i = 0; i < sites_.size(); ++i) {
      const id s = sites_[i].statement;
      const container& c = g.containers[g.at(s).container];
      if (s == site.statement || !needed.has(s)) continue;
      if (c.depth <= level_ && (g.at(s).is_write() || c.group != 0 || writes_around(g, sites_, i).before)) return false;
      for (const id tap : site.taps)
        if (g.at(s).is_write() && sites_[i].loops.contains(tap) && c.depth <= g.level_of(g.at(tap).value)) return false;
    }
    return true;
  }

 private:
  static constexpr int widest_clamp = 8;

  constexpr level_mask band_levels() const { return levels_below(band_.size()) << level_; }
  constexpr bool is_fixed(id n) const { return (g[n].levels >> level_) == 0; }

  constexpr bool parse(const statement& own, scatter_site& site) {
    site.reaches = list<reach_along_axis>(band_.size());
    const list<id> index = g.items(own.index);
    level_mask tapped = 0;
    for (int axis = 0; axis < index.size(); ++axis) {
      if (is_fixed(index[axis])) continue;
      const level_mask moving = g[index[axis]].varies & band_levels();
      if (g[index[axis]].data || !std::has_single_bit(moving)) return false;
      reach_along_axis& reach = site.reaches[std::countr_zero(moving) - level_];
      const id counter = g.at(band_[std::countr_zero(moving) - level_]).value, extent = g.extent(own.container, axis);
      if (reach.axis >= 0 || !parse_axis(index[axis], counter, extent, reach)) return false;
      reach.axis = axis;
      tapped |= reach.taps;
      // The new nest runs over the whole axis.
      if (is_fixed(reach.offset) && !differ_by_constant(g, without_clamp(g, extent), g.count_of(counter))) return false;
    }
    for (const reach_along_axis& reach : site.reaches)
      if (reach.axis < 0) return false;
    for (const id tap : site.taps)
      if ((g[g.at(tap).value].varies & tapped) == 0 || !is_fixed(g.count_of(g.at(tap).value)) ||
          g.at(tap).kind == act::repeat)
        return false;
    return true;
  }

  constexpr bool parse_axis(id position, id counter, id extent, reach_along_axis& reach) {
    const id count = g.count_of(counter);
    const bool wraps =
        g[position].kind == op::mod || (g[position].kind == op::remainder && g[g[position].a].nonnegative);
    reach.wraps = wraps && g[position].b == count && count == extent;
    if (reach.wraps) position = g[position].a;
    list<id> limits;  // Of the offset, where the index is clamped.
    while (!reach.wraps && (g[position].kind == op::min || g[position].kind == op::max)) {
      const node own = g[position];
      const id limit = is_fixed(own.b) ? own.b : own.a;
      limits.push(own.kind == op::max ? limit : shifted(g, difference_of(g, limit, count), 1));
      position = limit == own.b ? own.a : own.b;
    }
    reach.offset = difference_of(g, position, counter);
    reach.is_clamped = !limits.empty();
    reach.taps = g[reach.offset].varies;
    return (g[reach.offset].levels & band_levels()) == 0 && (limits.empty() || widen(reach, limits));
  }

  constexpr id extreme_over_taps(id offset, bool is_highest) {
    id extreme = g.integer(constant_of(g, offset));
    for (term t = first_term(g, terms_of(g, offset)); t.monomial != 0; t = first_term(g, t.rest)) {
      if (g[t.monomial].kind != op::counter) return offset;
      if ((t.coefficient > 0) == is_highest)
        extreme = sum_of(g, extreme, shifted(g, g.count_of(t.monomial), -1), t.coefficient);
    }
    return extreme;
  }

  constexpr bool widen(reach_along_axis& reach, list<id> limits) {
    for (const bool is_highest : {false, true}) limits.push(extreme_over_taps(reach.offset, is_highest));
    int64_t lowest = INT32_MAX, highest = INT32_MIN;
    for (const id limit : limits) {
      if (!g.is_constant(limit) || g[limit].immediate > INT32_MAX || g[limit].immediate < INT32_MIN) return false;
      lowest = g[limit].immediate < lowest ? g[limit].immediate : lowest;
      highest = g[limit].immediate > highest ? g[limit].immediate : highest;
    }
    reach.offset = g.integer(lowest);
    reach.candidates = highest - lowest + 1;
    return reach.candidates <= widest_clamp + 1;
  }

  constexpr bool are_alike(const scatter_site& a, const scatter_site& b) const {
    list<id> first = g.items(g.at(a.statement).index), second = g.items(g.at(b.statement).index);
    for (int i = 0; i < band_.size(); ++i) {
      if (a.reaches[i].axis != b.reaches[i].axis) return false;
      first[a.reaches[i].axis] = second[a.reaches[i].axis];
    }
    for (int axis = 0; axis < first.size(); ++axis)
      if (first[axis] != second[axis]) return false;
    return true;
  }

  sdfg& g;
  list<id> band_;
  list<access_site> sites_;
  int level_;
};

}  // namespace sdfgxx::detail
