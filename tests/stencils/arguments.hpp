// Seeded arguments for any random stencil program.
#pragma once

#include <tuple>
#include <vector>

#include "sweeps.hpp"

template <std::unsigned_integral T, int Rank>
struct stencil_arguments {
  std::array<std::int64_t, Rank> sides{};
  int steps;
  std::vector<T> a, b, c, coefficients, series, record, total;

  stencil_arguments(int seed, int longest_side, int most_steps) {
    dice roll(seed);
    std::int64_t cells = 1;
    for (std::int64_t& side : sides) cells *= side = roll.between(shortest_side, longest_side);
    steps = roll.between(-1, most_steps);
    const auto fill = [&](std::vector<T>& numbers, std::int64_t count) {
      while (std::ssize(numbers) < count) numbers.push_back(static_cast<T>(roll.below(1000)));
    };
    for (auto* field : {&a, &b, &c, &coefficients}) fill(*field, cells);
    for (auto* line : {&series, &record}) fill(*line, most_steps);
    fill(total, 1);
  }

  auto views(bool column_major) {
    const auto grid = [&](std::vector<T>& cells) {
      const auto all = std::apply([&](auto... extents) { return sx::view(cells.data(), extents...); }, sides);
      return column_major ? all.column_major() : all;
    };
    const auto line = [](std::vector<T>& cells) { return sx::view(cells.data(), std::ssize(cells)); };
    return std::tuple(grid(a), grid(b), grid(c), grid(coefficients), line(series), line(record), sx::view(total.data()),
                      steps);
  }

  bool operator==(const stencil_arguments&) const = default;
};
