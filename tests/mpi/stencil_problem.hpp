// A recipe's fields, cut unevenly over the ranks, and what plain loops make of the whole.
#pragma once

#include <array>

#include "ranks.hpp"
#include "stencil_recipe.hpp"

class stencil_problem {
  using point = std::array<int, 3>;
  using three_fields = std::array<std::vector<unsigned>, 3>;

 public:
  const stencil_recipe r;
  dice roll;
  const std::vector<int> periodic = cells_from(r.grid_axes, [&](int) { return roll.below(2); });
  const grid_of_ranks ranks{periodic};
  const int steps = roll.between(1, 6);

  stencil_problem(int recipe, int seed, int extra_row = 0) : r(recipe), roll(seed + 1000) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const int d = r.cut_by[axis], parts = d < 0 ? 1 : ranks.extent[std::size_t(d)];
      const int least = std::max({r.low[axis], r.high[axis], 1}) - (r.low[axis] > 2 && roll.one_in(6) ? 1 : 0);
      for (int part = 0; part < parts; ++part) {
        const int length = least + roll.below(3) + (axis == 2 ? extra_row : 0);
        if (d < 0 || part == ranks.coord[std::size_t(d)]) start_[axis] = whole_[axis], own_[axis] = length;
        whole_[axis] += length;
      }
    }
    for (auto& cells : serial_)
      cells = cells_from(count_of(framed(whole_)), [&](int) { return unsigned(roll.below(1 << 30)); });
    for (auto& cells : block_) cells.assign(std::size_t(count_of(framed(own_))), 0xDEAD'0000U + unsigned(ranks.rank));
    for_each_known_cell([](unsigned& mine, unsigned wanted) { mine = wanted; });
  }

  // `call` gets all the arguments but the grid.
  template <std::destructible Call>
  bool agrees_after(const Call& call) {
    const point shape = framed(own_);
    const auto view = [&](std::size_t field) { return sx::view(block_[field].data(), shape[0], shape[1], shape[2]); };
    call(steps, start_[0], view(0), view(1), view(2));
    run_serially();
    int wrong = 0;
    for_each_known_cell([&](unsigned mine, unsigned wanted) { wrong += mine != wanted ? 1 : 0; });
    return wrong == 0;
  }

 private:
  point framed(point size) const {
    for (std::size_t axis = 0; axis < 3; ++axis) size[axis] += r.low[axis] + r.high[axis];
    return size;
  }

  static int count_of(point shape) { return shape[0] * shape[1] * shape[2]; }

  int position(point at, point shape) const {
    return ((at[0] + r.low[0]) * shape[1] + at[1] + r.low[1]) * shape[2] + at[2] + r.low[2];
  }

  bool wraps(std::size_t axis) const { return r.cut_by[axis] >= 0 && periodic[std::size_t(r.cut_by[axis])] != 0; }

  unsigned& serial(three_fields& fields, int field, point at) const {
    for (std::size_t axis = 0; axis < 3; ++axis)
      if (wraps(axis)) at[axis] = (at[axis] + 4 * whole_[axis]) % whole_[axis];
    return fields[std::size_t(field)][std::size_t(position(at, framed(whole_)))];
  }

  static void for_each_point(point size, const std::invocable<point> auto& visit) {
    for (int i = 0; i < size[0]; ++i)
      for (int j = 0; j < size[1]; ++j)
        for (int k = 0; k < size[2]; ++k) visit(point{i, j, k});
  }

  // The rank's own cells, and its share of the boundary.
  void for_each_known_cell(const std::invocable<unsigned&, unsigned> auto& visit) {
    for_each_point(framed(own_), [&](point at) {
      point global{};
      bool is_own = true, is_boundary = false;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        global[axis] = start_[axis] + (at[axis] -= r.low[axis]);
        is_own = is_own && 0 <= at[axis] && at[axis] < own_[axis];
        is_boundary = is_boundary || (!wraps(axis) && (global[axis] < 0 || global[axis] >= whole_[axis]));
      }
      for (int field = 0; field < 3 && (is_own || is_boundary); ++field)
        visit(block_[std::size_t(field)][std::size_t(position(at, framed(own_)))], serial(serial_, field, global));
    });
  }

  void run_serially() {
    for (int step = 0; step < steps; ++step) {
      const auto now = [&](int field) { return r.swaps && step % 2 == 1 && field < 2 ? 1 - field : field; };
      for (const stencil_recipe::sweep& own : std::span(r.sweeps, std::size_t(r.sweep_count))) {
        if (own.on_even_steps && step % 2 == 1) continue;
        three_fields old = serial_;
        for_each_point(whole_, [&](point at) {
          auto sum = unsigned(own.adds_position ? at[0] : 0);
          for (const stencil_recipe::tap& t : std::span(own.taps, std::size_t(own.tap_count)))
            sum +=
                t.weight * serial(old, now(t.field), {at[0] + t.offset[0], at[1] + t.offset[1], at[2] + t.offset[2]});
          if (!own.is_masked || sum % 3 != 0) serial(serial_, now(own.field), at) = sum;
        });
      }
    }
  }

  point whole_{}, own_{}, start_{};
  three_fields serial_, block_;
};
