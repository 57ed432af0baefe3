// Horizontal diffusion, from weather models: a Laplacian, its two limited fluxes, and their divergence.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

// [program]
constexpr void diffuse(sx::graph& g) {
  auto I = g.symbol("I"), J = g.symbol("J"), K = g.symbol("K");
  auto u = g.input<double>("u", I + 4, J + 4, K);
  auto rate = g.input<double>("rate", I, J, K);
  auto out = g.output<double>("out", I, J, K);
  auto lap = g.transient<double>("lap", I + 2, J + 2, K);
  auto flux_i = g.transient<double>("flux_i", I + 1, J, K);
  auto flux_j = g.transient<double>("flux_j", I, J + 1, K);
  auto limited = [](auto flux, auto slope) { return sx::select(flux * slope > 0, 0, flux); };

  g.map(I + 2, J + 2, K, [&](sx::index i, sx::index j, sx::index k) {
    lap(i, j, k) = 4 * u(i + 1, j + 1, k) - (u(i, j + 1, k) + u(i + 2, j + 1, k) + u(i + 1, j, k) + u(i + 1, j + 2, k));
  });
  g.map(I + 1, J, K, [&](sx::index i, sx::index j, sx::index k) {
    flux_i(i, j, k) = limited(lap(i + 1, j + 1, k) - lap(i, j + 1, k), u(i + 2, j + 2, k) - u(i + 1, j + 2, k));
  });
  g.map(I, J + 1, K, [&](sx::index i, sx::index j, sx::index k) {
    flux_j(i, j, k) = limited(lap(i + 1, j + 1, k) - lap(i + 1, j, k), u(i + 2, j + 2, k) - u(i + 2, j + 1, k));
  });
  g.map(I, J, K, [&](sx::index i, sx::index j, sx::index k) {
    auto divergence = flux_i(i + 1, j, k) - flux_i(i, j, k) + flux_j(i, j + 1, k) - flux_j(i, j, k);
    out(i, j, k) = u(i + 2, j + 2, k) - rate(i, j, k) * divergence;
  });
}
// [/program]
