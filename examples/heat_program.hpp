// The heat equation in a box whose faces keep their temperatures, as PolyBench's heat-3d has it.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void conduct(sx::graph& g, sx::array<double, 3> to, sx::array<double, 3> from) {
  auto I = from.extent(0), J = from.extent(1), K = from.extent(2);
  g.map({1, I - 1}, {1, J - 1}, {1, K - 1}, [&](sx::index i, sx::index j, sx::index k) {
    auto here = from(i, j, k);
    to(i, j, k) = 0.125 * (from(i + 1, j, k) - 2 * here + from(i - 1, j, k)) +
                  0.125 * (from(i, j + 1, k) - 2 * here + from(i, j - 1, k)) +
                  0.125 * (from(i, j, k + 1) - 2 * here + from(i, j, k - 1)) + here;
  });
}

// The two arrays have the same faces. Each round trip is two steps in time.
constexpr void heat(sx::graph& g) {
  auto I = g.symbol("I"), J = g.symbol("J"), K = g.symbol("K");
  auto temperature = g.inout<double>("temperature", I, J, K);
  auto spare = g.inout<double>("spare", I, J, K);
  auto round_trips = g.scalar<int>("round_trips");
  g.loop(round_trips, [&](sx::index) {
    conduct(g, spare, temperature);
    conduct(g, temperature, spare);
  });
}
