// The part of the grid that one task of a tiled time loop has: a chunk, or the seam after it.
#pragma once

#include "sdfgxx/passes/stencil/stage_copier.hpp"
#include "sdfgxx/passes/stencil/time_tile_sizes.hpp"

namespace sdfgxx::detail {

// One task's part of an axis, as it is in the first step.
struct task_part {
  stretch cells;             // What its tiles cover. They move down, by the upper skew.
  stretch limits;            // What they are cut off at. These move up, by the lower skew.
  id tiles = 0, pieces = 0;  // A seam that goes round the end has two pieces.
};

class time_tasks : protected time_tile_sizes {
 protected:
  using time_tile_sizes::time_tile_sizes;

  constexpr id one_or_two(id condition) const { return choice(condition, number(2), number(1)); }

  constexpr task_part all(int axis) const {
    const id begin = found.axes[axis].begin, end = sum_of(g, begin, axes[axis].ring);
    return {{begin, sum_of(g, end, steps_now, axes[axis].upper.per_step)}, {}, parts(axes[axis].ring, axes[axis].tile)};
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
    const id begin = choice(is_seam, last, first), end = sum_of(g, last, product_of(g, lean, steps_now));
    task_part part{
        {begin, end}, {}, parts(difference_of(g, axis == 0 ? end : choice(is_seam, end, last), begin), own.tile)};
    if (found.axes[axis].wraps) part.tiles = choice(own.has_seams, part.tiles, number(1));
    if (own.spread() == 0) return part;
    const id far_below = sum_of(g, first, steps_now, -own.spread());
    part.limits = {choice(both(g, own.has_seams, negation(g, is_seam)), first, far_below), choice(is_seam, last, end)};
    part.pieces = one_or_two(both(g, is_seam, is_equal(g, next, own.chunks)));
    return part;
  }

  // The two pieces take turns within each stage only on an axis where they depend on each other. The body gets how far
  // its piece is turned back on each axis.
  template <callable<const id*> Body>
  constexpr void for_each_piece(builder& code, bool wrapping, const Body& body) {
    const auto has_pieces = [&](int axis) { return task[axis].pieces != 0 && found.axes[axis].wraps == wrapping; };
    list<id> counts;
    for (int axis = 0; axis < found.rank; ++axis)
      if (has_pieces(axis)) counts.push(task[axis].pieces);
    code.nest(act::loop, counts, [&](const list<id>& pieces) {
      id turned[max_stencil_axes]{};
      for (int axis = 0, next = 0; axis < found.rank; ++axis)
        turned[axis] = has_pieces(axis) ? product_of(g, pieces[next++], axes[axis].ring) : number(0);
      body(turned);
    });
  }

  id steps_now = 0;  // In this pass.
  task_part task[max_stencil_axes]{};
};

}  // namespace sdfgxx::detail
