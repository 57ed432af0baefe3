// A convolution with its activation, for compare.py to time.
#include "exported.hpp"

constexpr void conv_relu(sx::graph& g) {
  const auto N = g.symbol("N"), C = g.symbol("C"), H = g.symbol("H"), W = g.symbol("W"), O = g.symbol("O");
  const auto x = g.input<float>("x", N, C, H, W);
  const auto weights = g.input<float>("weights", O, C, 3, 3);
  const auto bias = g.input<float>("bias", O);
  const auto out = g.output<float>("out", N, O, H, W);
  out = sx::relu(sx::conv(x, weights, bias, {.padding = 1}));
}
EXPORT(conv_relu, 4, 4, 1, 4)
