// Seeded arguments for any random attention, and their comparison within rounding.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <sdfgxx/sdfgxx.hpp>
#include <tuple>
#include <vector>

#include "dice.hpp"

namespace sx = sdfgxx;

struct attention_sizes {
  int batch, heads, queries, keys, depth, width;
};

template <std::floating_point T>
struct attention_arguments {
  attention_sizes n;
  std::vector<T> q, k, v, out, side, bias;
  std::vector<int> is_kept;

  explicit attention_arguments(const attention_sizes& sizes) : n(sizes) {
    dice roll(n.queries * 1000 + n.keys);
    const auto fill = [&](std::vector<T>& cells, int count) {
      while (std::ssize(cells) < count) cells.push_back(static_cast<T>(roll.between(-6, 6)) / 4);
    };
    const int rows = n.batch * n.heads * n.queries, columns = n.batch * n.heads * n.keys;
    fill(q, rows * n.depth);
    fill(k, columns * n.depth);
    fill(v, columns * n.width);
    fill(out, rows * n.width);
    fill(side, rows * n.keys);
    fill(bias, n.queries * n.keys);
    // The first query sees no key, and the second only the last.
    if (n.queries > 2 && n.keys > 0) std::fill_n(bias.begin(), 2 * n.keys - 1, -std::numeric_limits<T>::infinity());
    while (std::ssize(is_kept) < n.keys) is_kept.push_back(roll.below(3));
  }

  auto views(bool column_major = false) {
    const auto by_head = [&](std::vector<T>& cells, int rows, int columns) {
      const sx::view all(cells.data(), n.batch, n.heads, rows, columns);
      return column_major ? all.column_major() : all;
    };
    return std::tuple(by_head(q, n.queries, n.depth), by_head(k, n.keys, n.depth), by_head(v, n.keys, n.width),
                      by_head(out, n.queries, n.width), by_head(side, n.queries, n.keys),
                      sx::view(bias.data(), n.queries, n.keys), sx::view(is_kept.data(), n.keys));
  }

  bool is_close_to(const attention_arguments& expected) const {
    return are_close(out, expected.out) && are_close(side, expected.side);
  }

 private:
  // NaN and infinities must match. A sum's rounding follows its terms, for which the largest cell stands in.
  static bool are_close(const std::vector<T>& found, const std::vector<T>& expected) {
    T largest = 1;
    for (const T cell : expected) largest = std::isfinite(cell) ? std::max(largest, std::abs(cell)) : largest;
    const T tolerance = 256 * std::numeric_limits<T>::epsilon() * largest;
    return std::ranges::equal(found, expected, [&](T x, T y) {
      return x == y || (std::isnan(x) && std::isnan(y)) || std::abs(x - y) <= tolerance;
    });
  }
};
