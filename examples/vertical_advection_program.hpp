// Vertical advection, from weather models. Each column of air is a tridiagonal system, solved by the Thomas algorithm:
// a sweep up that eliminates, and a sweep down that substitutes.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

inline constexpr double inverse_time_step = 3.0 / 20;

// The levels are contiguous in a row-major array, and outermost in a column-major one.
template <sx::layout Layout>
constexpr void advect(sx::graph& g) {
  auto I = g.symbol("I"), J = g.symbol("J"), K = g.symbol("K");
  auto wind = g.input<double>("wind", I + 1, J, K).layout(Layout);
  auto u_stage = g.input<double>("u_stage", I, J, K).layout(Layout);
  auto u = g.input<double>("u", I, J, K).layout(Layout);
  auto tendency = g.input<double>("tendency", I, J, K).layout(Layout);
  auto stage_tendency = g.inout<double>("stage_tendency", I, J, K).layout(Layout);

  g.map(I, J, [&](sx::index i, sx::index j) {
    auto upper = g.transient<double>("upper", K);
    auto right = g.transient<double>("right", K);
    auto flow = [&](sx::index k) { return 0.125 * (wind(i + 1, j, k) + wind(i, j, k)); };

    g.loop(K, [&](sx::index k) {
      auto below = g.local<double>(0), above = g.local<double>(0);
      auto pivot = g.local<double>(inverse_time_step);
      auto source = g.local<double>(inverse_time_step * u(i, j, k) + tendency(i, j, k) + stage_tendency(i, j, k));
      g.if_(k < K - 1, [&] {
        above = flow(k + 1);
        pivot -= above;
        source -= above * (u_stage(i, j, k + 1) - u_stage(i, j, k));
      });
      g.if_(k > 0, [&] {
        below = -flow(k);
        pivot = pivot - below - upper(k - 1) * below;
        source = source - below * (u_stage(i, j, k - 1) - u_stage(i, j, k)) - right(k - 1) * below;
      });
      auto scale = 1 / pivot;
      upper(k) = above * scale;
      right(k) = source * scale;
    });

    auto solution = g.local<double>(0);
    g.loop({K - 1, -1, -1}, [&](sx::index k) {
      solution = right(k) - upper(k) * solution;
      stage_tendency(i, j, k) = inverse_time_step * (solution - u(i, j, k));
    });
  });
}
