// Writes copies of a stencil's stages that run on a part of the grid.
#pragma once

#include <bit>
#include <utility>

#include "sdfgxx/analysis/stencil/footprints.hpp"
#include "sdfgxx/analysis/stencil/time_levels.hpp"
#include "sdfgxx/passes/stencil/pair_rows.hpp"

namespace sdfgxx::detail {

// Positions from `begin` to below `end`. With no end it is one position, and with no beginning all of them.
struct stretch {
  id begin = 0, end = 0;
};

constexpr stretch common_part(sdfg& g, stretch a, stretch b) {
  const id begin = sealed_extreme(g, op::max, a.begin, b.begin);
  return {begin, sealed_extreme(g, op::min, a.end, b.end)};
}

struct grid_part {
  stretch along[max_stencil_axes]{};
};

// What a tile keeps of a transient. Each tuple has an item per axis.
struct tile_buffer {
  id original = 0, kept = 0;
  id origins = 0;
  id rings = 0;  // After so many positions the cells are used again; never, if it is the constant zero.
};

class stage_copier {
 public:
  list<tile_buffer> buffers;
  time_levels levels;  // At the start of the step.
  id step = 0;         // What stands for the holder's counter.
  bool marks_sweeps = true, pairs_rows = true;

  constexpr stage_copier(sdfg& graph, const stencil& found, id holder) : g(graph), found_(found), holder_(holder) {}

  constexpr void copy(builder& code, const stencil_stage& own, const grid_part& part) {
    id is_in_part = g.truth(true);
    for (int axis = 0; axis < found_.rank; ++axis) {
      const placement at = own.along[axis];
      const stretch wanted = part.along[axis];
      if (wanted.begin == 0 || (wanted.end != 0 && at.map != 0)) continue;
      const id offset = difference_of(g, wanted.begin, at.start);
      const id holds = wanted.end == 0
                           ? is_within(g, offset, difference_of(g, found_.end_of(at), at.start))
                           : is_within(g, scaled(g, offset, -1), difference_of(g, wanted.end, wanted.begin));
      is_in_part = both(g, is_in_part, holds);
    }
    copying state{own, part, rewriter(g), levels};
    if (step != 0) state.rewrite.replace(g.at(holder_).value, step);
    code.when(is_in_part, [&] { code.adopt(copy_list(g.at(holder_).body, code.depth(), state)); });
  }

  // The part, with the stage's halo around it.
  constexpr grid_part widened(grid_part part, const stencil_stage& own) const {
    for (int axis = 0; axis < found_.rank; ++axis)
      if (const stretch cells = part.along[axis]; cells.begin != 0)
        part.along[axis] = {shifted(g, cells.begin, own.halo[axis].low), shifted(g, cells.end, own.halo[axis].high)};
    return part;
  }

 private:
  struct copying {
    const stencil_stage& stage;
    const grid_part& part;
    rewriter rewrite;
    time_levels levels;
    id_map renamed{};
    bool is_in_sweep = false;
  };

  constexpr id copy_list(id first, int depth, copying& state) {
    list<id> copies;
    for (id s = first; s != 0; s = g.at(s).next) {
      state.levels.follow(g.at(s));
      if (state.stage.statements.contains(s)) copies.append(g.members(copy_statement(s, depth, state)));
    }
    return g.chain(copies);
  }

  // Gives a list, since a map that has one iteration here is left out.
  constexpr id copy_statement(id s, int depth, copying& state) {
    statement own = g.at(s);
    own.next = 0;
    if (own.heads == purpose::window) return copy_list(own.body, depth, state);
    for (int axis = 0; axis < found_.rank; ++axis)
      if (state.stage.along[axis].map == s && state.part.along[axis].begin != 0)
        return copy_map(own, axis, depth, state);
    if (own.kind == act::declare) state.renamed.set(own.container, g.containers.push(g.containers[own.container]));
    if (own.kind == act::accumulate && state.stage.accesses.contains(s))
      own.is_uncontended = found_.has_cell_to_itself(state.stage, s);
    if (own.container != 0)
      own.container = state.renamed[own.container] != 0 ? state.renamed[own.container] : state.levels[own.container];
    const id fresh = g.add(own);
    state.rewrite.update_own(fresh, depth);
    if (own.is_access()) redirect_to_buffer(g.at(fresh));
    state.rewrite.renew_result(fresh, depth);
    g.change_lists(fresh, [&](id first) { return copy_list(first, depth + (own.is_loop() ? 1 : 0), state); });
    return fresh;
  }

  constexpr id copy_map(statement map, int axis, int depth, copying& state) {
    const placement at = state.stage.along[axis];
    const stretch wanted = state.part.along[axis];
    if (wanted.end == 0) {
      state.rewrite.replace(map.value, difference_of(g, wanted.begin, at.start));
      return copy_list(map.body, depth, state);
    }
    const stretch cells = common_part(g, wanted, {at.start, found_.end_of(at)});
    const id counter = g.counter(depth, difference_of(g, cells.end, cells.begin));
    state.rewrite.replace(map.value, sum_of(g, difference_of(g, cells.begin, at.start), counter));
    const bool is_hot = marks_sweeps && !std::exchange(state.is_in_sweep, true);
    const id body = copy_list(map.body, depth + 1, state);
    const id fresh = g.add({.kind = act::map, .value = counter, .body = body, .is_hot = is_hot, .where = map.where});
    if (axis == 0 && pairs_rows && gains_from_pairs(g, fresh)) pair_rows(g, fresh);
    return fresh;
  }

  constexpr void redirect_to_buffer(statement& access) {
    for (const tile_buffer& buffer : buffers) {
      if (buffer.original != access.container) continue;
      list<id> index = g.items(access.index);
      for (int axis = 0; axis < index.size(); ++axis)
        index[axis] = on_ring(difference_of(g, index[axis], g.item(buffer.origins, axis)), g.item(buffer.rings, axis));
      access.container = buffer.kept;
      access.index = g.tuple(index);
      return;
    }
  }

  constexpr id on_ring(id position, id ring) {
    const int64_t size = g[ring].immediate;
    if (size <= 1) return size == 0 ? position : g.integer(0);
    if (std::has_single_bit(uint64_t(size))) return make(g, op::bit_and, scalar::i64, position, g.integer(size - 1));
    return make(g, op::remainder, scalar::i64, position, ring);
  }

  sdfg& g;
  const stencil& found_;
  id holder_;
};

}  // namespace sdfgxx::detail
