// Row kernels, for compare.py to time.
#include "exported.hpp"

constexpr void softmax(sx::graph& g) {
  const auto x = input(g, "x", "RC");
  const auto out = output(g, "RC");
  out = sx::softmax<-1>(x);
}
EXPORT(softmax, 2, 2)

constexpr void layer_norm(sx::graph& g) {
  const auto x = input(g, "x", "RC");
  const auto weight = input(g, "weight", "C");
  const auto bias = input(g, "bias", "C");
  const auto out = output(g, "RC");
  out = sx::layer_norm(x, weight, bias);
}
EXPORT(layer_norm, 2, 1, 1, 2)
