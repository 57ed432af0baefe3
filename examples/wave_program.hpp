// A wave on a membrane whose speed varies from place to place, and how far it ends from what was observed.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

// [program]
constexpr void wave_misfit(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto speed = g.input<double>("speed", H, W);
  auto start = g.input<double>("start", H, W);
  auto observed = g.input<double>("observed", H, W);
  auto steps = g.scalar<int>("steps");
  auto u = g.output<double>("u", H, W);
  auto misfit = g.output<double>("misfit");
  auto velocity = g.transient<double>("velocity", H, W);
  u = start;
  velocity = 0;
  g.loop(steps, [&](sx::index) {
    g.map({1, H - 1}, {1, W - 1}, [&](sx::index y, sx::index x) {
      auto curvature = u(y - 1, x) + u(y + 1, x) + u(y, x - 1) + u(y, x + 1) - 4 * u(y, x);
      velocity(y, x) += speed(y, x) * speed(y, x) * curvature;
    });
    g.map({1, H - 1}, {1, W - 1}, [&](sx::index y, sx::index x) { u(y, x) += velocity(y, x); });
  });
  misfit() = sx::sum((u - observed) * (u - observed));
}
// [/program]
