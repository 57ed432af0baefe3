// Writes a random program of sweeps along columns, in any of the ways to spell one. It runs at compile time too.
#pragma once

#include <sdfgxx/sdfgxx.hpp>
#include <tuple>
#include <vector>

#include "dice.hpp"

namespace sx = sdfgxx;

// Whether the levels are the first axis or the last, and which end is contiguous.
struct column_layout {
  bool levels_first, column_major;

  constexpr explicit column_layout(int seed) : levels_first(seed % 2 == 1), column_major(seed % 8 >= 6) {}
};

// Every field has one row more than the sweeps cover.
template <std::unsigned_integral T>
struct column_arguments {
  std::int64_t rows, columns, levels;
  bool levels_first, column_major;
  std::vector<T> source, x, y, plane;

  column_arguments(int seed, int i, int j, int k)
      : rows(i + 1),
        columns(j),
        levels(k),
        levels_first(column_layout(seed).levels_first),
        column_major(column_layout(seed).column_major),
        plane(static_cast<std::size_t>(rows * columns)) {
    dice roll(seed);
    for (std::vector<T>* cells : {&source, &x, &y})
      while (std::ssize(*cells) < rows * columns * levels) cells->push_back(static_cast<T>(roll.below(1000)));
  }

  auto views(bool other_layout = false) {
    const auto field = [&](std::vector<T>& cells) {
      const sx::view all =
          levels_first ? sx::view(cells.data(), levels, rows, columns) : sx::view(cells.data(), rows, columns, levels);
      return column_major != other_layout ? all.column_major() : all;
    };
    return std::tuple(field(source), field(x), field(y), sx::view(plane.data(), rows, columns));
  }

  bool operator==(const column_arguments&) const = default;
};

template <std::unsigned_integral T>
class column_writer {
 public:
  constexpr column_writer(sx::graph& graph, int seed) : g(graph), roll(seed), layout_(seed) {}

  constexpr void write() {
    add_field([&](auto... extents) { return g.template input<T>("source", extents...); });
    for (const char* name : {"x", "y"})
      add_field([&](auto... extents) { return g.template inout<T>(name, extents...); });
    const auto plane = g.template inout<T>("plane", I + 1, J);
    add_field([&](auto... extents) { return g.template transient<T>("scratch", extents...); });
    // Scratch that is filled beforehand may be read anywhere, and so may pass values from step to step.
    is_filled_ = roll.one_in(3);
    if (is_filled_) fields_[scratch] = fields_[0];
    if (roll.one_in(3)) return g.loop(2, [&](sx::index) { write_step(plane); });
    write_step(plane);
  }

 private:
  static constexpr int scratch = 3;

  // How far a turn may reach along its column.
  struct reach {
    int below = 0, above = 0;
  };

  constexpr void add_field(const auto& declare) {
    const sx::layout stored = layout_.column_major ? sx::layout::column_major : sx::layout::row_major;
    if (layout_.levels_first) return fields_.push_back(sx::permute<1, 2, 0>(declare(K, I + 1, J).layout(stored)));
    fields_.push_back(declare(I + 1, J, K).layout(stored));
  }

  constexpr const sx::array<T, 3>& field(int number) const { return fields_[static_cast<std::size_t>(number)]; }

  constexpr void write_step(const sx::array<T, 2>& plane) {
    const int sweeps = roll.between(2, 3), spelling = roll.below(3);
    if (spelling == 0) {
      g.map(I, J, [&](sx::index i, sx::index j) {
        auto carried = g.template local<T>(1);
        for (int n = 0; n < sweeps; ++n)
          sweep(n, [&](sx::index k, reach limits, int target) {
            carried = carried + update(i, j, k, limits, target, carried);
          });
        plane(i, j) = carried;
      });
      return;
    }
    for (int n = 0; n < sweeps; ++n) {
      if (spelling == 1) {
        g.map(I, J, [&](sx::index i, sx::index j) {
          sweep(n, [&](sx::index k, reach limits, int target) { update(i, j, k, limits, target, plane(i, j)); });
        });
        continue;
      }
      sweep(n, [&](sx::index k, reach limits, int target) {
        g.map(I, J, [&](sx::index i, sx::index j) { plane(i, j) = update(i, j, k, limits, target, plane(i, j)); });
        if (n > 0 && roll.one_in(6))  // This one reaches into the next column.
          g.map(I, J, [&](sx::index i, sx::index j) { plane(i, j) += field(1)(i + 1, j, k); });
      });
    }
    if (roll.one_in(2)) use_all_scratch();
  }

  // From its own column, or from the one opposite.
  constexpr void use_all_scratch() {
    g.map(I, J, K, [&](sx::index i, sx::index j, sx::index k) {
      const sx::index column = sx::select(roll.one_in(4), J - 1 - j, j);
      field(2)(i, j, k) = field(2)(i, j, k) * 3 + field(scratch)(i, column, sx::select(roll.one_in(3), K - 1 - k, k));
    });
  }

  // The first sweep of a step defines the scratch, unless that is filled.
  constexpr void sweep(int number, const auto& turn) {
    const bool defines = number == 0 && !is_filled_, upwards = !roll.one_in(3);
    const int target = number == 0 ? scratch : roll.between(1, defines ? 2 : 3);
    behind_ = defines ? (upwards ? -1 : 1) : 0;
    const reach first{upwards ? 0 : 1, upwards ? 1 : 0}, last{first.above, first.below};
    const auto level = [&](sx::index step) { return sx::select(upwards, step, K - 1 - step); };
    const int ends = roll.below(defines ? 3 : 4);
    if (ends == 0) {
      g.loop(K, [&](sx::index step) {
        g.if_(step == 0, [&] { turn(level(step), reach{}, target); }, [&] { turn(level(step), last, target); });
      });
    } else if (ends == 1) {
      g.loop(K, [&](sx::index step) {
        g.if_(
            step > 0 && step < K - 1, [&] { turn(level(step), reach{1, 1}, target); },
            [&] { turn(level(step), reach{}, target); });
      });
    } else if (ends == 2) {
      g.if_(K > 0, [&] { turn(level(0), reach{}, target); });
      g.loop({1, K}, [&](sx::index step) { turn(level(step), last, target); });
    } else {
      g.loop({2, K - 2}, [&](sx::index step) { turn(level(step), reach{2, 2}, target); });
    }
  }

  constexpr sx::value<T> some_cell(sx::index i, sx::index j, sx::index k, reach limits) {
    const int number = roll.below(4), offset = roll.between(-limits.below, limits.above);
    if (number == 0 || (number == scratch && behind_ != 0 && offset != behind_))
      return field(0)(i + roll.below(2), j, k + offset);
    return field(number)(i, j, k + offset);
  }

  constexpr sx::value<T> update(sx::index i, sx::index j, sx::index k, reach limits, int target, sx::value<T> seed) {
    sx::value<T> total = seed * 3;
    for (int terms = roll.between(2, 4); terms > 0; --terms) total = total * 5 + some_cell(i, j, k, limits);
    const int way = behind_ != 0 ? 0 : roll.below(8);
    const sx::index at = k + (way == 7 ? roll.between(-limits.below, limits.above) : 0);
    if (way == 5) {
      field(target)(i, j, at) += total;
    } else if (way == 6) {
      g.if_(total % 3 == 0, [&] { field(target)(i, j, at) = total; });
    } else {
      field(target)(i, j, at) = total;
    }
    if (roll.one_in(4)) field(1)(i, j, k) = total + some_cell(i, j, k, limits);
    return total;
  }

  sx::graph& g;
  dice roll;
  column_layout layout_;
  sx::index I = g.symbol("I"), J = g.symbol("J"), K = g.symbol("K");
  std::vector<sx::array<T, 3>> fields_;  // The input, two inouts and the scratch.
  bool is_filled_ = false;
  int behind_ = 0;  // While the scratch is being defined, the offset of the one cell of it that may be read.
};

template <std::unsigned_integral T, int Seed>
constexpr void random_columns(sx::graph& g) {
  column_writer<T>(g, Seed).write();
}
