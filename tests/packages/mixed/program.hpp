#pragma once

#include <sdfgxx/sdfgxx.hpp>
#include <vector>

namespace sx = sdfgxx;

constexpr void difference(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N + 1);
  auto y = g.output<float>("y", N);
  g.map(N, [&](sx::index i) { y(i) = x(i + 1) - x(i); });
}

using floats = std::vector<float>;

void with_avx2(const floats& x, floats& y);
void on_device_if_any(const floats& x, floats& y);
