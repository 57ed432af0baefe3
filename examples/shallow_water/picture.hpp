// The basin from above: a tiled bed seen through the waves, and the sun on them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "basin.hpp"
#include "png.hpp"

// From 0 on a tile to 1 on a joint. The position is a fraction of the basin's side.
inline double joint(double position) { return std::pow(std::cos(12 * std::numbers::pi * position), 200); }

inline pixel water_at(const basin& water, int y, int x) {
  constexpr std::array deep = {0.02, 0.37, 0.60}, shallow = {0.26, 0.74, 0.74}, sunlight = {1.0, 0.98, 0.90};
  const int size = water.size;
  auto height = [&](int row, int column) {
    return water.surface(std::clamp(row, 0, size - 1), std::clamp(column, 0, size - 1));
  };
  const double slope_y = size * (height(y + 1, x) - height(y - 1, x)) / 2;
  const double slope_x = size * (height(y, x + 1) - height(y, x - 1)) / 2;
  const double towards_sun = std::tanh(4.5 * (slope_y + slope_x));
  const double depth = std::clamp(water.depth.view()(y, x), 0.0, 1.0);

  // A slope bends the line of sight, and a crest gathers light.
  auto seen = [&](int cell, double slope) { return (cell + 0.5) / size + 0.03 * depth * slope; };
  const double joints = std::max(joint(seen(y, slope_y)), joint(seen(x, slope_x)));
  const double brightness = 1 - 0.2 * joints + 0.3 * towards_sun + 0.2 * std::tanh(500 * height(y, x));
  const double glint = 0.8 * std::pow(std::max(towards_sun, 0.0), 3);

  pixel colour{};
  for (std::size_t channel = 0; channel < colour.size(); ++channel) {
    const double lit = brightness * std::lerp(shallow[channel], deep[channel], (depth - 0.3) / 0.7);
    colour[channel] = static_cast<std::uint8_t>(255 * std::clamp(std::lerp(lit, sunlight[channel], glint), 0.0, 1.0));
  }
  return colour;
}

inline std::string picture_of(const basin& water) {
  return encode_png(water.size, water.size, [&](int y, int x) { return water_at(water, y, x); });
}
