// Tiles a time loop, in place. A pass takes several steps. Each thread takes a chunk of the grid, whose edges draw back
// from step to step; then the seams between the chunks are filled in. Within either, tiles lean back in time, so that
// each needs only those before it.
//
//   step 2    \ seam / \  \  \  \ seam /
//   step 1     \    /   \  \  \  \    /
//   step 0      \  /     \  \  \  \  /
#pragma once

#include "sdfgxx/passes/stencil/tile_buffers.hpp"
#include "sdfgxx/passes/stencil/time_tasks.hpp"

namespace sdfgxx::detail {

class time_tiler : time_tasks {
 public:
  constexpr time_tiler(sdfg& graph, const stencil& stages, id loop, int swap_cycle)
      : time_tasks(graph, stages, loop, swap_cycle), loop_(loop), copier_(graph, stages, loop) {}

  constexpr void tile() {
    choose_sizes();
    const statement old = g.at(loop_);
    builder code(g, g.level_of(old.value), old.where);
    code.loop(act::loop, passes, [&](id pass) {
      first_step_ = product_of(g, pass, steps_per_pass);
      steps_now = up_to(difference_of(g, steps, first_step_), steps_per_pass);
      for (const id s : found.arrays) code.add({.kind = act::declare, .container = g.at(s).container});
      code.when(has_cells(), [&] { write_phases(code); });
      if (cycle > 1) write_last_swaps(code);
    });
    code.replace(loop_);
    const id untiled = g.add(old);
    g.at(loop_).other = untiled;
  }

 private:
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
            task[axis] = axes[axis].is_shared ? share(axis, phase[axis], chunk[axis]) : all(axis);
        for_each_piece(code, false, [&](const id* turned) { write_tiles(code, turned); });
      });
      g.at(tasks).heads = purpose::time_tiles;
      g.at(tasks).hint.schedule = schedule::multicore;
    });
  }

  constexpr stretch moved_down(stretch cells, id by) const {
    return cells.begin == 0 ? cells : stretch{difference_of(g, cells.begin, by), difference_of(g, cells.end, by)};
  }

  // The first axis comes last, so that each tile starts on cells that the one before left in the cache.
  constexpr void write_tiles(builder& code, const id* turned) {
    list<id> counts;
    for (int axis = found.rank - 1; axis >= 0; --axis)
      if (axes[axis].is_tiled) counts.push(tile_size(g, task[axis].tiles));
    code.nest(act::loop, counts, [&](const list<id>& tiles) {
      for (int axis = found.rank - 1, next = 0; axis >= 0; --axis) {
        if (!axes[axis].is_tiled) continue;
        const stretch cells = moved_down(task[axis].cells, turned[axis]);
        id size = parts(difference_of(g, cells.end, cells.begin), counts[next]);
        if (axis == 0) size = tile_size(g, greater_of(g, size, axes[0].tile));
        const id begin =
            sealed_extreme(g, op::min, sum_of(g, cells.begin, product_of(g, tiles[next++], size)), cells.end);
        tile_.along[axis] = {begin, sealed_extreme(g, op::min, sum_of(g, begin, size), cells.end)};
        limits_.along[axis] = moved_down(task[axis].limits, turned[axis]);
      }
      const id turns = code.loop(act::loop, parts(steps_now, number(cycle)), [&](id turn) { write_cycle(code, turn); });
      g.at(turns).heads = purpose::tile_steps;
    });
  }

  // No task swaps references. Each step of a cycle names those that it would have by then.
  constexpr void write_cycle(builder& code, id turn) {
    for (int in_cycle = 0; in_cycle < cycle; ++in_cycle) {
      const id step = shifted(g, scaled(g, turn, cycle), in_cycle);
      copier_.step = sum_of(g, first_step_, step);
      code.when(in_cycle == 0 ? g.truth(true) : is_less(g, step, steps_now), [&] {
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
    code.loop(act::loop, make(g, op::remainder, scalar::i64, steps_now, number(cycle)), [&](id) {
      for (const id s : g.members(g.at(loop_).body))
        if (g.at(s).kind == act::swap) code.add(g.at(s));
    });
  }

  id loop_;
  stage_copier copier_;
  id first_step_ = 0;
  grid_part tile_, limits_;  // In the first step.
};

}  // namespace sdfgxx::detail
