// A seeded time loop of stencils on three fields, as data, so that a program and plain loops can both follow it.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

#include "random/dice.hpp"

struct stencil_recipe {
  struct tap {
    int field = 0, offset[3]{};
    unsigned weight = 1;
  };

  struct sweep {
    int field = 0, tap_count = 0;
    tap taps[4]{};
    bool on_even_steps = false, adds_position = false, is_masked = false;
  };

  int grid_axes = 0;
  int cut_by[3]{-1, -1, -1};  // For each axis of the arrays, that of the grid.
  int low[3]{}, high[3]{};
  int sweep_count = 0;
  sweep sweeps[3]{};
  bool swaps = false, is_column_major = false;

  constexpr explicit stencil_recipe(int seed) {
    dice roll(seed);
    grid_axes = 1 + seed % 3;
    const bool is_deep = roll.one_in(2);
    const int first = roll.below(3), layers = roll.between(2, 4);
    for (int d = 0; d < grid_axes; ++d) {
      const int axis = (first + d) % 3;
      cut_by[axis] = d;
      low[axis] = is_deep ? layers : roll.below(3);
      high[axis] = is_deep ? layers : roll.below(3);
    }
    swaps = roll.one_in(3);
    is_column_major = roll.one_in(5);
    sweep_count = roll.between(1, is_deep ? 2 : 3);
    for (int i = 0; i < sweep_count; ++i) sweeps[i] = roll_sweep(roll, is_deep);
  }

 private:
  constexpr sweep roll_sweep(dice& roll, bool is_deep) const {
    sweep made{roll.below(3)};
    made.tap_count = roll.between(1, 4);
    made.on_even_steps = roll.one_in(is_deep ? 12 : 4);
    made.adds_position = roll.one_in(is_deep ? 12 : 4);
    made.is_masked = roll.one_in(4);
    for (tap& next : made.taps) {
      next.field = roll.below(3);
      next.weight = unsigned(2 * roll.below(500) + 1);
      for (int axis = 0; axis < 3; ++axis)
        if (cut_by[axis] >= 0 && roll.one_in(2))
          next.offset[axis] = is_deep ? roll.between(-1, 1) : roll.between(-low[axis], high[axis]);
    }
    return made;
  }
};

// Its arguments are the grid, the steps, the block's first position along axis 0, and the fields.
template <int Axes>
constexpr void write_stencils(sdfgxx::graph& g, const stencil_recipe& r) {
  namespace sx = sdfgxx;
  using array = sx::array<unsigned, 3>;
  const auto grid = g.cartesian<Axes>("grid");
  const auto steps = g.scalar<int>("steps");
  const auto start = g.scalar<int>("start");
  const sx::index I = g.symbol("I"), J = g.symbol("J"), K = g.symbol("K");
  const auto declare = [&](const char* name) {
    const array made =
        g.inout<unsigned>(name, I + r.low[0] + r.high[0], J + r.low[1] + r.high[1], K + r.low[2] + r.high[2]);
    if (r.is_column_major) made.layout(sx::layout::column_major);
    sx::halo cuts[3];
    for (int axis = 0; axis < 3; ++axis)
      if (r.cut_by[axis] >= 0) cuts[r.cut_by[axis]] = {axis, r.low[axis], r.high[axis]};
    if constexpr (Axes == 1) grid.distribute(made, cuts[0]);
    if constexpr (Axes == 2) grid.distribute(made, cuts[0], cuts[1]);
    if constexpr (Axes == 3) grid.distribute(made, cuts[0], cuts[1], cuts[2]);
    return made;
  };
  const array a = declare("a"), b = declare("b"), c = declare("c");
  const auto first = g.reference<unsigned, 3>("first"), second = g.reference<unsigned, 3>("second");
  if (r.swaps) first.bind(a), second.bind(b);
  const array* const fields[] = {r.swaps ? &first : &a, r.swaps ? &second : &b, &c};

  const auto run_sweep = [&](const stencil_recipe::sweep& own) {
    const auto write = [&](const array& to, const int* shift, bool is_masked) {
      g.map(I, J, K, [&](sx::index i, sx::index j, sx::index k) {
        sx::value<unsigned> sum = sx::cast<unsigned>(own.adds_position ? start + i : 0 * i);
        for (const stencil_recipe::tap* t = own.taps; t != own.taps + own.tap_count; ++t)
          sum = sum + t->weight * (*fields[t->field])(i + r.low[0] + t->offset[0], j + r.low[1] + t->offset[1],
                                                      k + r.low[2] + t->offset[2]);
        g.if_(!is_masked || sum % 3U != 0U, [&] { to(i + shift[0], j + shift[1], k + shift[2]) = sum; });
      });
    };
    bool reads_itself = false;
    for (int i = 0; i < own.tap_count; ++i) reads_itself = reads_itself || own.taps[i].field == own.field;
    if (!reads_itself) return write(*fields[own.field], r.low, own.is_masked);
    const array next = g.transient<unsigned>("next", I, J, K);
    const int none[3]{};
    write(next, none, false);
    g.map(I, J, K, [&](sx::index i, sx::index j, sx::index k) {
      const sx::value<unsigned> sum = next(i, j, k);
      g.if_(!own.is_masked || sum % 3U != 0U,
            [&] { (*fields[own.field])(i + r.low[0], j + r.low[1], k + r.low[2]) = sum; });
    });
  };
  g.loop(steps, [&](sx::index step) {
    for (int i = 0; i < r.sweep_count; ++i)
      r.sweeps[i].on_even_steps ? g.if_(step % 2 == 0, [&] { run_sweep(r.sweeps[i]); }) : run_sweep(r.sweeps[i]);
    if (r.swaps) g.swap(first, second);
  });
}

constexpr void write_stencils(sdfgxx::graph& g, const stencil_recipe& r) {
  r.grid_axes == 1 ? write_stencils<1>(g, r) : r.grid_axes == 2 ? write_stencils<2>(g, r) : write_stencils<3>(g, r);
}
