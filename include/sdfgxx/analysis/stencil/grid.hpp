// Lays the stages on one grid. Any placement would be sound, since footprints are measured from it; a good one makes
// them small.
#pragma once

#include "sdfgxx/analysis/stencil/stage_cutter.hpp"
#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

struct grid_axis {
  id begin = 0, end = 0;  // All stages lie between these, but for those that fill buffers.
  id period = 0;          // Their distance, if the arrays are not tiny.
  bool wraps = false;
  id obstacle = 0;  // A container that some stage reaches without bound.
};

class stencil_grid : public stage_cutter {
 public:
  int rank = 0;
  grid_axis axes[max_stencil_axes]{};

  constexpr stencil_grid(sdfg& graph, id holder)
      : stage_cutter(graph, holder), g(graph), level_(graph.level_of(graph.at(holder).value)) {
    if (found) return;
    for (const stencil_stage& own : stages)
      for (const id s : own.accesses)
        if (g.at(s).is_write() && (own.fills_buffer || g.at(holder).heads != purpose::window))
          tracked_.insert(g.owner(g.at(s).container));
    for (const stencil_stage& own : stages) rank = static_cast<int>(larger(rank, writing_maps(own).size()));
    if (rank == 0 || rank > max_stencil_axes) found = {verdict::no_grid, holder};
    if (found) return;
    for (const bool is_full : {true, false})
      for (stencil_stage& own : stages)
        if ((writing_maps(own).size() == rank) == is_full) is_full ? place_by_maps(own) : place_by_access(own);
    for (int axis = 0; axis < rank; ++axis) enclose(axis);
  }

  // Whether the stages depend on each other through it.
  constexpr bool is_tracked(id access) const { return tracked_.contains(g.owner(g.at(access).container)); }
  constexpr bool is_invariant(id formula) const { return (g[formula].levels >> level_) == 0; }

  // The axis of a container that runs along an axis of the grid, or -1.
  constexpr int axis_of(id c, int axis) const {
    const int from_back = from_back_[key(c, axis)];
    return from_back == 0 ? -1 : g.containers[c].rank - from_back;
  }
  constexpr id index_along(id access, int axis) const {
    const int own = axis_of(g.at(access).container, axis);
    return own < 0 ? 0 : g.item(g.at(access).index, own);
  }
  constexpr id position_of(const placement& at) const {
    return at.map != 0 ? sum_of(g, at.start, g.at(at.map).value) : at.start;
  }
  constexpr id end_of(const placement& at) const {
    return sum_of(g, at.start, at.map != 0 ? g.count_of(g.at(at.map).value) : g.integer(1));
  }

 protected:
  sdfg& g;

 private:
  // A reference may leave out leading axes, so axes are counted from the back.
  constexpr id key(id c, int axis) const { return g.owner(c) * max_stencil_axes + axis; }
  constexpr bool moves(id map, id index) const { return (g[index].varies & g[g.at(map).value].varies) != 0; }
  constexpr bool is_box_side(id map) const { return is_invariant(g.count_of(g.at(map).value)); }

  constexpr list<id> writing_maps(const stencil_stage& own) const {
    list<id> maps;
    for (const id map : own.maps)
      if (is_tracked(own.write) && moves(map, g.at(own.write).index) && is_box_side(map)) maps.push(map);
    return maps;
  }

  // Bands are in the order of the layouts, so the maps of full stages pair up by position.
  constexpr void place_by_maps(stencil_stage& own) {
    const list<id> maps = writing_maps(own);
    for (int axis = 0; axis < rank; ++axis) follow_map(own, axis, maps[axis], own.write);
  }

  constexpr void place_by_access(stencil_stage& own) {
    id_set taken;
    for (int axis = 0; axis < rank; ++axis) {
      id anchor = own.write;
      for (int i = 0; i < own.accesses.size() && index_along(anchor, axis) == 0; ++i) anchor = own.accesses[i];
      const id index = index_along(anchor, axis);
      id longest = 0;
      for (const id map : own.maps)
        if (moves(map, index) && is_box_side(map) && !taken.contains(map) && trips(map) > trips(longest)) longest = map;
      if (longest != 0) follow_map(own, axis, longest, anchor);
      if (longest == 0 && is_invariant(index)) own.along[axis].start = index;
      taken.insert(longest);
    }
  }

  constexpr double trips(id map) const { return map == 0 ? -1 : trips_of(g, g.at(map).value, INT32_MAX); }

  constexpr void follow_map(stencil_stage& own, int axis, id map, id anchor) {
    for (const id s : own.accesses) {
      const id c = g.at(s).container;
      int from_back = g.containers[c].rank;
      for (id index = g.at(s).index; index != 0 && is_tracked(s); index = g[index].b, --from_back)
        if (from_back_[key(c, axis)] == 0 && moves(map, g[index].a) && !is_taken(c, from_back))
          from_back_.set(key(c, axis), from_back);
    }
    const id start = difference_of(g, index_along(anchor, axis), g.at(map).value);
    own.along[axis] = {is_invariant(start) ? start : g.integer(0), map};
  }

  constexpr bool is_taken(id c, int from_back) const {
    for (int axis = 0; axis < rank; ++axis)
      if (from_back_[key(c, axis)] == from_back) return true;
    return false;
  }

  // `first` and `last` follow only the bounds that compare plainly, which is all of them unless an array is tiny.
  constexpr void enclose(int axis) {
    grid_axis& line = axes[axis];
    id first = 0, last = 0;
    for (const bool is_moving : {true, false})
      for (const stencil_stage& own : stages) {
        const placement at = own.along[axis];
        if (own.fills_buffer || at.start == 0 || (at.map != 0) != is_moving) continue;
        widen(first, line.begin, at.start, op::min);
        widen(last, line.end, end_of(at), op::max);
      }
    line.begin = line.begin != 0 ? sealed_extreme(g, op::min, first, line.begin) : first;
    line.end = line.end != 0 ? sealed_extreme(g, op::max, last, line.end) : last;
    line.period = difference_of(g, last, first);
  }

  constexpr void widen(id& plain, id& others, id bound, op kind) {
    const bool is_plain = plain == 0 || differ_by_constant(g, plain, bound);
    id& kept = is_plain ? plain : others;
    kept = kept == 0 ? bound : sealed_extreme(g, kind, kept, bound);
  }

  int level_;
  id_set tracked_;
  id_map from_back_;
};

}  // namespace sdfgxx::detail
