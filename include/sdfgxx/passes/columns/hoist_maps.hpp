// Where a loop runs maps level by level and their columns are independent, moves the loop inside one map over the
// columns. That map can then fuse with its neighbours, and the arrays between them shrink to a column.
#pragma once

#include "sdfgxx/analysis/columns.hpp"
#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/passes/merge_maps.hpp"
#include "sdfgxx/passes/remove_dead_code.hpp"
#include "sdfgxx/passes/simplify.hpp"

namespace sdfgxx::detail {

class map_hoister {
 public:
  constexpr map_hoister(sdfg& graph, id loop) : g(graph), loop_(loop), level_(g.level_of(g.at(loop).value)) {}

  // If the loop walks along columns and yet cannot move, a note says why.
  constexpr bool applies() {
    const id stranger = stranger_in(g.at(loop_).body);
    if (band_.empty() || !walks_along_columns(g, loop_, g.at(band_.back()).value)) return false;
    if (stranger != 0) return refuse(stranger);
    for (const id s : g.tree(loop_))
      if (g.at(s).kind == act::check || (g.at(s).kind == act::branch && may_limit_a_size(s))) return refuse(s);
    if (!is_plain_nest(g, loop_)) return false;
    const effects does = effects_of(g, loop_);
    for (const id s : shared_reads_)
      if (does.writes.contains(g.owner(g.at(s).container))) return refuse(s, g.at(s).container);
    const id link = write_across_columns(does);
    return link == 0 || refuse(link, g.at(link).container);
  }

  // The loop's statement stays where it is, for the notes that name it. Returns what takes its place in the list.
  constexpr list<id> hoist() {
    builder code(g, level_, g.at(loop_).where);
    for (const id s : declarations_) move_outside(g.at(s).container);
    list<id> counts;
    for (const id range : band_) counts.push(g.count_of(g.at(range).value));
    const id map = code.nest(act::map, counts, [&](const list<id>& columns) {
      rewriter rewrite(g);
      for (int p = 0; p < band_.size(); ++p) rewrite.replace(g.at(band_[p]).value, columns[p]);
      g.change_lists(loop_, [&](id first) { return without_maps(first); });
      g.at(loop_).next = 0;
      rewrite.update(loop_, code.depth());
      code.adopt(loop_);
    });
    g.at(map).hint.name = g.at(band_[0]).hint.name;
    g.notes.push({verdict::interchanged, loop_});
    declarations_.push(map);
    return declarations_;
  }

 private:
  constexpr bool is_fixed(id formula) const { return (g[formula].levels >> level_) == 0; }

  constexpr bool refuse(id culprit, id array = 0) {
    g.notes.push({verdict::stays_outside, loop_, culprit, array});
    return false;
  }

  // Besides running its maps, the loop may only choose between them, read what they share and declare their scratch.
  constexpr id stranger_in(id first) {
    id stranger = 0;
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement& own = g.at(s);
      const container& c = g.containers[own.container];
      if (own.kind == act::read) {
        shared_reads_.push(s);
      } else if (own.kind == act::declare && c.is_scratch() && c.rank > 0 && is_fixed(c.extents)) {
        declarations_.push(s);
      } else if (own.kind == act::branch) {
        for (const id side : {own.body, own.otherwise})
          if (const id inner = stranger_in(side)) stranger = inner;
      } else if (own.kind != act::map || !is_like_the_others(band_of(g, s))) {
        stranger = s;
      }
    }
    return stranger;
  }

  constexpr bool is_like_the_others(const list<id>& band) {
    if (band_.empty()) band_ = band;
    if (band.size() != band_.size()) return false;
    for (int p = 0; p < band.size(); ++p) {
      const statement& range = g.at(band[p]);
      if (range.value != g.at(band_[p]).value || !is_fixed(g.count_of(range.value))) return false;
      if (range.hint.no_fusion || range.hint.tile != 0 || range.hint.schedule != schedule::automatic) return false;
    }
    for (const id s : g.everything(g.at(band.back()).body))
      if (g.at(s).is_loop()) return false;
    return true;
  }

  // Maps and scratch leave their guards behind, and a size that only a guard keeps small could then be anything.
  constexpr bool may_limit_a_size(id branch) {
    for (const id s : g.tree(branch)) {
      const container c = g.containers[g.at(s).container];
      if (g.at(s).kind == act::map && !fits_an_argument(g.count_of(g.at(s).value))) return true;
      if (!declarations_.contains(s)) continue;
      if (c.rank > band_.size()) return true;
      for (const id extent : g.items(c.extents))
        if (!fits_an_argument(extent)) return true;
    }
    return false;
  }

  constexpr bool fits_an_argument(id size) {
    for (id c = 1; c < g.containers.size(); ++c)
      for (int axis = 0; g.containers[c].is_array_argument() && axis < g.containers[c].rank; ++axis)
        if (differ_by_constant(g, without_clamp(g, size), without_clamp(g, g.extent(c, axis)))) return true;
    return false;
  }

  constexpr id write_across_columns(const effects& does) {
    for (const id write : does.accesses) {
      const statement a = g.at(write);
      if (!a.is_write() || g.containers[a.container].depth > level_ + band_.size()) continue;
      for (const id other : does.accesses) {
        const statement b = g.at(other);
        if (g.owner(a.container) != g.owner(b.container)) continue;
        for (const id range : band_)
          if (!meet_only_in_step(g, a, b, {g.at(range).value, g.at(range).value, level_})) return write;
      }
    }
    return 0;
  }

  // An extent may be negative where the declaration was never reached.
  constexpr void move_outside(id c) {
    list<id> extents = g.items(g.containers[c].extents);
    for (id& extent : extents) extent = at_least(g, without_clamp(g, extent), 0);
    g.containers[c].extents = g.tuple(extents);
    g.containers[c].depth = level_;
  }

  constexpr id without_maps(id first) {
    list<id> kept;
    for (const id s : g.members(first)) {
      if (g.at(s).kind == act::map) {
        kept.append(g.members(g.at(band_of(g, s).back()).body));
      } else if (g.at(s).kind != act::declare) {
        g.change_lists(s, [&](id inner) { return without_maps(inner); });
        kept.push(s);
      }
    }
    return g.chain(kept);
  }

  sdfg& g;
  id loop_;
  int level_;
  list<id> band_;  // Of the first map. The others have the same counters.
  list<id> shared_reads_, declarations_;
};

constexpr id hoist_maps_in(sdfg& g, id first) {
  list<id> kept;
  for (const id s : g.members(first)) {
    if (g.at(s).kind == act::loop) {
      map_hoister hoister(g, s);
      if (hoister.applies()) {
        kept.append(hoister.hoist());
        continue;
      }
    }
    if (g.at(s).kind != act::map) g.change_lists(s, [&](id inner) { return hoist_maps_in(g, inner); });
    kept.push(s);
  }
  return g.chain(kept);
}

constexpr void hoist_maps(sdfg& g) {
  const int notes = g.notes.size();
  g.body = hoist_maps_in(g, g.body);
  bool has_moved = false;
  for (int i = notes; i < g.notes.size(); ++i) has_moved = has_moved || g.notes[i].kind == verdict::interchanged;
  if (!has_moved) return;
  merge_even_maps(g);
  simplify(g);
  remove_dead_code(g);
}

}  // namespace sdfgxx::detail
