// How a time loop's grid is shared among threads, how large its tiles are, and how many steps one pass takes.
#pragma once

#include "sdfgxx/analysis/stencil/skews.hpp"
#include "sdfgxx/passes/stencil/tile_arithmetic.hpp"

namespace sdfgxx::detail {

struct time_axis {
  skew upper, lower;
  bool is_tiled = false;
  bool is_shared = false;  // Threads take chunks of it.
  id ring = 0;             // Its length. The seam after the last chunk goes round to the first.
  id chunks = 0;
  id has_seams = 0;
  id tile = 0;

  // How much wider a seam grows with each step.
  constexpr int64_t spread() const { return upper.per_step + lower.per_step; }
};

class time_tile_sizes : protected tile_arithmetic {
 protected:
  constexpr time_tile_sizes(sdfg& graph, const stencil& stages, id loop, int swap_cycle)
      : tile_arithmetic(graph, stages), steps(graph.count_of(graph.at(loop).value)), cycle(swap_cycle) {}

  constexpr void choose_sizes() {
    for (int axis = 0; axis < found.rank; ++axis) describe(axis);
    share_out();
    id most = cycles_in_cache();
    for (const time_axis& own : axes) {
      if (!own.is_shared || own.spread() == 0) continue;
      const id in_chunk = over(over(own.ring, own.chunks), number(own.spread() * cycle));
      most = up_to(most, choice(own.has_seams, in_chunk, most));
    }
    const id cycles = shifted(g, quotient_of(g, shifted(g, steps, -1), number(cycle)), 1);
    passes = shifted(g, quotient_of(g, shifted(g, cycles, -1), most), 1);
    steps_per_pass = tile_size(g, scaled(g, parts(cycles, tile_size(g, passes)), cycle));
  }

  const id steps;
  const int cycle;
  time_axis axes[max_stencil_axes]{};
  id passes = 0, steps_per_pass = 0;

 private:
  static constexpr int64_t least_work_per_thread = 60'000, longest_pass = 64;

  // A seam across the rows would be a strip of a few cells, so rows that wrap around stay whole.
  constexpr void describe(int axis) {
    time_axis& own = axes[axis];
    const grid_axis& line = found.axes[axis];
    const bool may_be_ring = axis == 0 || (axis == 1 && found.rank > 2);
    own.ring = length(axis);
    own.is_tiled = !stays_whole(axis) && (may_be_ring || !line.wraps);
    if (!own.is_tiled) return;
    own.upper = skew_finder(found, axis, true).find();
    own.lower = skew_finder(found, axis, false).find();
    own.is_shared = axis < 2;
    own.has_seams = g.truth(false);
    own.chunks = number(1);
    if (!line.wraps) return;
    const id fits = is_at_most(g, greater_of(g, own.ring, number(own.spread() * cycle)), line.period);
    own.has_seams = fits;
    own.ring = tile_size(g, choice(fits, line.period, own.ring));
  }

  // Short chunks allow few steps in a pass, so the second axis helps out where the first would need them.
  constexpr void share_out() {
    const id threads = threads_worth_having();
    id left = threads;
    if (axes[1].is_shared) {
      const int steps_wanted = g.tile_limit != 0 ? cycle : found.rank == 2 ? 2 * cycle : 8;
      cut(1, parts(threads, most_chunks(0, steps_wanted)));
      left = over(threads, axes[1].chunks);
    }
    cut(0, left);
  }

  constexpr id most_chunks(int axis, int64_t steps_in_pass) const {
    const int64_t shortest = axis + 1 == found.rank && g.tile_limit == 0 ? 64 : 1;
    return over(axes[axis].ring, number(larger(axes[axis].spread() * steps_in_pass, shortest)));
  }

  constexpr void cut(int axis, id wanted) {
    time_axis& own = axes[axis];
    own.chunks = up_to(wanted, most_chunks(axis, cycle));
    if (found.axes[axis].wraps) {
      own.chunks = tile_size(g, choice(own.has_seams, own.chunks, number(1)));
    } else if (own.spread() != 0) {
      own.has_seams = is_less(g, number(1), own.chunks);
    }
  }

  constexpr id threads_worth_having() const {
    const id threads = thread_count(g);
    if (g.tile_limit != 0) return threads;
    id work = up_to(steps, number(8));
    for (int axis = 0; axis < found.rank; ++axis) work = up_to(product_of(g, work, length(axis)), number(INT32_MAX));
    return up_to(threads, over(work, number(larger(1, least_work_per_thread / work_per_position()))));
  }

  // In the launcher's measure, where a vector counts as a quarter of its lanes.
  constexpr int64_t work_per_position() const {
    double work = 0;
    for (const stencil_stage& own : found.stages) {
      cost_meter meter(g);
      work += work_of(own.maps.empty() ? own.write : own.maps[0], own, meter);
    }
    return work < least_work_per_thread ? static_cast<int64_t>(work) / 4 + 1 : least_work_per_thread;
  }

  constexpr double work_of(id s, const stencil_stage& own, cost_meter& meter) const {
    if (!own.statements.contains(s)) return 0;
    double inner = 0;
    for (const id first : {g.at(s).body, g.at(s).otherwise})
      for (id member = first; member != 0; member = g.at(member).next) inner += work_of(member, own, meter);
    bool repeats = g.at(s).is_loop();
    for (const placement& at : own.along) repeats = repeats && at.map != s;
    return (repeats ? trips_of(g, g.at(s).value, 1000) : 1) * inner + meter.of(g.at(s)).total + 1;
  }

  // Also chooses the tiles. One step's cells stay in the near cache, and those of all its steps in the far one.
  constexpr id cycles_in_cache() {
    const id bytes = number(bytes_per_position());
    id near = over(near_cache(g), bytes);
    id far = over(far_cache(g), bytes);
    for (int axis = found.rank - 1; axis > 0; --axis) {
      const bool is_row = axis + 1 == found.rank;
      const id most = is_row ? at_least(g, over(near, number(16 * (found.rank - 1))), 512) : middle_side(far);
      axes[axis].tile = limited(most);
      const id side = axes[axis].is_tiled ? evened(length(axis), most) : length(axis);
      near = over(near, side);
      far = over(far, side);
    }
    // The steps of a tile pass through `far` slices in all.
    const int64_t least = found.rank == 2 ? 4 : 2, slope = larger(axes[0].upper.per_step, 1) * cycle;
    const id thickness = at_least(g, over(near, number(found.rank == 1 ? 16 : 4)), larger(least, 4 * widest_halo()));
    axes[0].tile = limited(tile_size(g, scaled(g, over(thickness, number(2)), 2)));  // Rows go in pairs.
    const id slices = found.rank == 1 ? over(thickness, number(4)) : difference_of(g, far, axes[0].tile);
    return g.tile_limit != 0 ? number(g.tile_limit) : up_to(over(slices, number(slope)), number(longest_pass));
  }

  // A pass loads the least for each step if it is about as deep as its tiles are wide.
  constexpr id middle_side(id rows) const {
    const id depth = up_to(shifted(g, over(rows, number(32)), 8), number(48));
    return tile_size(g, at_least(g, over(rows, depth), larger(4, 4 * widest_halo())));
  }

  constexpr int64_t widest_halo() const {
    int64_t widest = 0;
    for (const stencil_stage& own : found.stages) widest = larger(widest, own.halo[0].high - own.halo[0].low);
    return widest;
  }
};

}  // namespace sdfgxx::detail
