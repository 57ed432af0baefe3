// Seeded arguments for any random program.
#pragma once

#include <tuple>
#include <vector>

#include "formulas.hpp"

template <exact_number T>
struct random_arguments {
  std::int64_t rows, columns;
  std::vector<int> picks;
  std::vector<T> a, b, c, d, by_row, by_column, total;

  random_arguments(int h, int w) : rows(h + widest_margin), columns(w + widest_margin) {
    dice roll(h * 1000 + w);
    const auto fill = [&]<class Cell>(std::vector<Cell>& cells, std::int64_t count, int low, int high) {
      while (std::ssize(cells) < count) cells.push_back(static_cast<Cell>(roll.between(low, high)));
    };
    fill(picks, rows * columns, 0, 999);
    for (auto* cells : {&a, &b, &c, &d}) fill(*cells, rows * columns, -9, 9);
    fill(by_row, rows, -9, 9);
    fill(by_column, columns, -9, 9);
    fill(total, 1, -9, 9);
  }

  // The other layout makes kernels take their generic version.
  auto views(bool column_major = false) {
    const auto grid = [&](auto& cells, std::int64_t first, std::int64_t second) {
      const sx::view all(cells.data(), first, second);
      return column_major ? all.column_major() : all;
    };
    return std::tuple(grid(picks, rows, columns), grid(a, rows, columns), grid(b, columns, rows),
                      grid(c, rows, columns), grid(d, rows, columns), sx::view(by_row.data(), rows),
                      sx::view(by_column.data(), columns), sx::view(total.data()));
  }

  bool operator==(const random_arguments&) const = default;
};
