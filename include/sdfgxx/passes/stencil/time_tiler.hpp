// Tiles a time loop, in place. A pass takes several steps. Each thread takes a chunk of the grid, whose edges draw back
// from step to step; then the seams between the chunks are filled in. Within either, tiles lean back in time, so that
// each needs only those before it.
//
//   step 2    \ seam / \  \  \  \ seam /
//   step 1     \    /   \  \  \  \    /
//   step 0      \  /     \  \  \  \  /
#pragma once

#include "sdfgxx/passes/stencil/tile_buffers.hpp"
#include "sdfgxx/passes/stencil/time_tile_sizes.hpp"

namespace sdfgxx::detail {

class time_tiler : time_tile_sizes {
 public:
  constexpr time_tiler(sdfg& graph, const stencil& stages, id loop, int swap_cycle)
      : time_tile_sizes(graph, stages, loop, swap_cycle), loop_(loop), copier_(graph, stages, loop) {}

  constexpr void tile() {
    choose_sizes();
    const statement old = g.at(loop_);
    builder code(g, g.level_of(old.value), old.where);
    code.loop(act::loop, passes, [&](id pass) {
      first_step_ = product_of(g, pass, steps_per_pass);
      steps_now_ = up_to(difference_of(g, steps, first_step_), steps_per_pass);
      for (const id s : found.arrays) code.add({.kind = act::declare, .container = g.at(s).container});
      code.when(has_cells(), [&] { write_phases(code); });
      if (cycle > 1) write_last_swaps(code);
    });
    code.replace(loop_);
    const id untiled = g.add(old);
    g.at(loop_).other = untiled;
  }

 private:
  // One task's part of an axis, as it is in the first step.
  struct task_part {
    stretch cells;             // What its tiles cover. They move down, by the upper skew.
    stretch limits;            // What they are cut off at. These move up, by the lower skew.
    id tiles = 0, pieces = 0;  // A seam that goes round the end has two pieces.
  };

  constexpr void write_phases(builder& code) {
    list<id> phases, chunks;
    for (const time_axis& own : axes) {
      if (!own.is_shared) continue;
      phases.push(one_or_two(own.has_seams));
      chunks.push(own.chunks);
    }
    code.nest(act::loop, phases, [&](const list<id>& phase) {
      const id tasks = code.nest(act::map, chunks, [&](const list<id>& chunk) {
        for (int axis = 0; axis < found.rank; ++axis)
          if (axes[axis].is_tiled)
            parts_[axis] = axes[axis].is_shared ? share(axis, phase[axis], chunk[axis]) : all(axis);
        for_each_piece(code, false, [&](const id* turned) { write_tiles(code, turned); });
      });
      g.at(tasks).heads = purpose::time_tiles;
      g.at(tasks).hint.schedule = schedule::multicore;
    });
  }

  constexpr id one_or_two(id condition) const { return choice(condition, number(2), number(1)); }

  constexpr task_part all(int axis) const {
    const id begin = found.axes[axis].begin, end = sum_of(g, begin, axes[axis].ring);
    return {
        {begin, sum_of(g, end, steps_now_, axes[axis].upper.per_step)}, {}, parts(axes[axis].ring, axes[axis].tile)};
  }

  constexpr task_part share(int axis, id phase, id chunk) const {
    const time_axis& own = axes[axis];
    const auto edge = [&](id number) {
      const id skipped = quotient_of(g, product_of(g, number, own.ring), own.chunks);
      return sum_of(g, found.axes[axis].begin, sealed_extreme(g, op::min, skipped, own.ring));
    };
    const id next = shifted(g, chunk, 1), first = edge(chunk), last = edge(next);
    const id is_seam = both(g, own.has_seams, is_less(g, number(0), phase));
    const id lean = choice(is_seam, number(own.spread()), choice(own.has_seams, number(0), number(own.upper.per_step)));
    const id begin = choice(is_seam, last, first), end = sum_of(g, last, product_of(g, lean, steps_now_));
    task_part part{
        {begin, end}, {}, parts(difference_of(g, axis == 0 ? end : choice(is_seam, end, last), begin), own.tile)};
    if (found.axes[axis].wraps) part.tiles = choice(own.has_seams, part.tiles, number(1));
    if (own.spread() == 0) return part;
    const id far_below = sum_of(g, first, steps_now_, -own.spread());
    part.limits = {choice(both(g, own.has_seams, negation(g, is_seam)), first, far_below), choice(is_seam, last, end)};
    part.pieces = one_or_two(both(g, is_seam, is_equal(g, next, own.chunks)));
    return part;
  }

  // The two pieces take turns within each stage only on an axis where they depend on each other. The body gets how far
  // its piece is turned back on each axis.
  template <callable<const id*> Body>
  constexpr void for_each_piece(builder& code, bool wrapping, const Body& body) {
    const auto has_pieces = [&](int axis) { return parts_[axis].pieces != 0 && found.axes[axis].wraps == wrapping; };
    list<id> counts;
    for (int axis = 0; axis < found.rank; ++axis)
      if (has_pieces(axis)) counts.push(parts_[axis].pieces);
    code.nest(act::loop, counts, [&](const list<id>& pieces) {
      id turned[max_stencil_axes]{};
      for (int axis = 0, next = 0; axis < found.rank; ++axis)
        turned[axis] = has_pieces(axis) ? product_of(g, pieces[next++], axes[axis].ring) : number(0);
      body(turned);
    });
  }

  constexpr stretch moved_down(stretch cells, id by) const {
    return cells.begin == 0 ? cells : stretch{difference_of(g, cells.begin, by), difference_of(g, cells.end, by)};
  }

  // The first axis comes last, so that each tile starts on cells that the one before left in the cache.
  constexpr void write_tiles(builder& code, const id* turned) {
    list<id> counts;
    for (int axis = found.rank - 1; axis >= 0; --axis)
      if (axes[axis].is_tiled) counts.push(tile_size(g, parts_[axis].tiles));
    code.nest(act::loop, counts, [&](const list<id>& tiles) {
      for (int axis = found.rank - 1, next = 0; axis >= 0; --axis) {
        if (!axes[axis].is_tiled) continue;
        const stretch cells = moved_down(parts_[axis].cells, turned[axis]);
        id size = parts(difference_of(g, cells.end, cells.begin), counts[next]);
        if (axis == 0) size = tile_size(g, greater_of(g, size, axes[0].tile));
        const id begin =
            sealed_extreme(g, op::min, sum_of(g, cells.begin, product_of(g, tiles[next++], size)), cells.end);
        tile_.along[axis] = {begin, sealed_extreme(g, op::min, sum_of(g, begin, size), cells.end)};
        limits_.along[axis] = moved_down(parts_[axis].limits, turned[axis]);
      }
      code.loop(act::loop, parts(steps_now_, number(cycle)), [&](id turn) { write_cycle(code, turn); });
    });
  }

  // No task swaps references. Each step of a cycle names those that it would have by then.
  constexpr void write_cycle(builder& code, id turn) {
    for (int in_cycle = 0; in_cycle < cycle; ++in_cycle) {
      const id step = shifted(g, scaled(g, turn, cycle), in_cycle);
      copier_.step = sum_of(g, first_step_, step);
      code.when(in_cycle == 0 ? g.truth(true) : is_less(g, step, steps_now_), [&] {
        for (int first = 0, end = 1; first < found.stages.size(); first = end++) {
          while (end < found.stages.size() && run_together(found.stages[first], found.stages[end])) ++end;
          for_each_piece(code, true,
                         [&](const id* turned) { write_stages(code, first, end, box_for(first, step, turned)); });
        }
      });
      copier_.levels.follow_step(g, loop_);
    }
  }

  constexpr grid_part box_for(int stage, id step, const id* turned) const {
    grid_part box;
    for (int axis = 0; axis < found.rank; ++axis) {
      const auto lag = [&](const skew& side) {
        return shifted(g, scaled(g, step, side.per_step), side.of_stage[stage]);
      };
      stretch cells = moved_down(tile_.along[axis], lag(axes[axis].upper));
      if (limits_.along[axis].begin != 0)
        cells = common_part(g, cells, moved_down(limits_.along[axis], scaled(g, lag(axes[axis].lower), -1)));
      box.along[axis] = moved_down(cells, turned[axis]);
    }
    return box;
  }

  // A window's buffers hold the box and its halo, and are filled only if some of the box is on the grid.
  constexpr void write_stages(builder& code, int first, int end, grid_part box) {
    const id window = found.stages[first].window;
    if (window == 0) return copier_.copy(code, found.stages[first], box);
    id has_work = g.truth(true);
    for (int axis = 0; axis < found.rank; ++axis) {
      if (!axes[axis].is_tiled) continue;
      box.along[axis] = common_part(g, box.along[axis], {found.axes[axis].begin, found.axes[axis].end});
      has_work = both(g, has_work, is_less(g, box.along[axis].begin, box.along[axis].end));
    }
    code.when(has_work, [&] {
      copier_.buffers = buffer_planner(g, found, box).declare_for(code, window);
      for (int own = first; own < end; ++own)
        copier_.copy(code, found.stages[own], copier_.widened(box, found.stages[own]));
    });
  }

  // Only the last pass may end in the middle of a cycle.
  constexpr void write_last_swaps(builder& code) {
    code.loop(act::loop, make(g, op::remainder, scalar::i64, steps_now_, number(cycle)), [&](id) {
      for (const id s : g.members(g.at(loop_).body))
        if (g.at(s).kind == act::swap) code.add(g.at(s));
    });
  }

  id loop_;
  stage_copier copier_;
  id first_step_ = 0, steps_now_ = 0;
  task_part parts_[max_stencil_axes]{};
  grid_part tile_, limits_;  // In the first step.
};

}  // namespace sdfgxx::detail
