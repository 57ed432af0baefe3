// Five-point Jacobi sweeps, back and forth between two fields.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void sweep(sx::graph& g, sx::array<double, 2> to, sx::array<double, 2> from) {
  g.map({1, from.extent(0) - 1}, {1, from.extent(1) - 1}, [&](sx::index y, sx::index x) {
    to(y, x) = 0.2 * (from(y, x) + from(y - 1, x) + from(y + 1, x) + from(y, x - 1) + from(y, x + 1));
  });
}

constexpr void jacobi(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto field = g.inout<double>("field", H, W);
  auto spare = g.inout<double>("spare", H, W);
  auto round_trips = g.scalar<int>("round_trips");
  g.loop(round_trips, [&](sx::index) {
    sweep(g, spare, field);
    sweep(g, field, spare);
  });
}
