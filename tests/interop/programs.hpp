// What every library's arrays are passed to.
#pragma once

#include "language/harness.hpp"

// Its result shows where each cell was taken from.
constexpr void number_cells(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto in = g.input<double>("in", H, W), out = g.output<double>("out", H, W);
  g.map(H, W, [&](sx::index y, sx::index x) { out(y, x) = 100 * in(y, x) + 10 * y + x; });
}

constexpr void add_positions(sx::graph& g) {
  auto line = g.inout<double>("line", g.symbol("N"));
  line += sx::iota(line.extent(0));
}

inline void fill_in(const auto& cell, int height, int width) {
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) cell(y, x) = 1 + y * width + x;
}

inline bool is_numbered(const auto& out, const auto& in, int height, int width) {
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      if (out(y, x) != 100 * in(y, x) + 10 * y + x) return false;
  return true;
}
