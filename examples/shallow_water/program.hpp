// Shallow water in a walled basin, without advection of momentum. Depths belong to cells, and velocities to the faces
// between them. Lengths are in cells, and times in steps.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void flow(sx::graph& g) {
  constexpr double gravity = 0.3, damping = 0.9997;
  auto H = g.symbol("H"), W = g.symbol("W");
  auto bed = g.input<double>("bed", H, W);
  auto depth = g.inout<double>("depth", H, W);
  auto u = g.inout<double>("u", H, W + 1);
  auto v = g.inout<double>("v", H + 1, W);
  auto steps = g.scalar<int>("steps");
  auto flux_x = g.transient<double>("flux_x", H, W + 1);
  auto flux_y = g.transient<double>("flux_y", H + 1, W);
  auto surface = [&](sx::index y, sx::index x) { return bed(y, x) + depth(y, x); };

  g.loop(steps, [&](sx::index) {
    // The slope of the surface drives the water.
    g.map(H, {1, W}, [&](sx::index y, sx::index x) {
      u(y, x) = damping * u(y, x) - gravity * (surface(y, x) - surface(y, x - 1));
      flux_x(y, x) = u(y, x) * (depth(y, x - 1) + depth(y, x)) / 2;
    });
    g.map({1, H}, W, [&](sx::index y, sx::index x) {
      v(y, x) = damping * v(y, x) - gravity * (surface(y, x) - surface(y - 1, x));
      flux_y(y, x) = v(y, x) * (depth(y - 1, x) + depth(y, x)) / 2;
    });

    // Nothing crosses a wall, so waves reflect.
    g.map(H, [&](sx::index y) { flux_x(y, 0) = 0; });
    g.map(H, [&](sx::index y) { flux_x(y, W) = 0; });
    g.map(W, [&](sx::index x) { flux_y(0, x) = 0; });
    g.map(W, [&](sx::index x) { flux_y(H, x) = 0; });

    // What leaves one cell enters the next.
    g.map(H, W, [&](sx::index y, sx::index x) {
      depth(y, x) = depth(y, x) - (flux_x(y, x + 1) - flux_x(y, x) + flux_y(y + 1, x) - flux_y(y, x));
    });
  });
}
