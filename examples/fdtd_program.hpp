// Maxwell's equations on a staggered 2-D grid, as PolyBench's fdtd-2d has them. A source drives the first row.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void fdtd(sx::graph& g) {
  auto I = g.symbol("I"), J = g.symbol("J"), steps = g.symbol("steps");
  auto ex = g.inout<double>("ex", I, J);
  auto ey = g.inout<double>("ey", I, J);
  auto hz = g.inout<double>("hz", I, J);
  auto source = g.input<double>("source", steps);
  g.loop(steps, [&](sx::index t) {
    g.map(J, [&](sx::index j) { ey(0, j) = source(t); });
    g.map({1, I}, J, [&](sx::index i, sx::index j) { ey(i, j) = ey(i, j) - 0.5 * (hz(i, j) - hz(i - 1, j)); });
    g.map(I, {1, J}, [&](sx::index i, sx::index j) { ex(i, j) = ex(i, j) - 0.5 * (hz(i, j) - hz(i, j - 1)); });
    g.map(I - 1, J - 1, [&](sx::index i, sx::index j) {
      hz(i, j) = hz(i, j) - 0.7 * (ex(i, j + 1) - ex(i, j) + ey(i + 1, j) - ey(i, j));
    });
  });
}
