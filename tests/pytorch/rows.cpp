// Activations, normalisations, and the operators that move cells.
#include "exported.hpp"

constexpr void softmax_last(sx::graph& g) {
  const auto x = input(g, "x", "ABC");
  const auto out = output(g, "ABC");
  out = sx::softmax<-1>(x);
}
EXPORT(softmax_last, 3, 3)

constexpr void softmax_middle(sx::graph& g) {
  const auto x = input(g, "x", "ABC");
  const auto out = output(g, "ABC");
  out = sx::softmax<1>(x);
}
EXPORT(softmax_middle, 3, 3)

constexpr void log_softmax(sx::graph& g) {
  const auto x = input(g, "x", "ABC");
  const auto out = output(g, "ABC");
  out = sx::log_softmax<-1>(x);
}
EXPORT(log_softmax, 3, 3)

constexpr void relu(sx::graph& g) {
  const auto x = input(g, "x", "ABC");
  const auto out = output(g, "ABC");
  out = sx::relu(x);
}
EXPORT(relu, 3, 3)

constexpr void gelu(sx::graph& g) {
  const auto x = input(g, "x", "ABC");
  const auto out = output(g, "ABC");
  out = sx::gelu(x);
}
EXPORT(gelu, 3, 3)

constexpr void layer_norm(sx::graph& g) {
  const auto x = input(g, "x", "ABC");
  const auto weight = input(g, "weight", "C");
  const auto bias = input(g, "bias", "C");
  const auto out = output(g, "ABC");
  out = sx::layer_norm(x, weight, bias);
}
EXPORT(layer_norm, 3, 1, 1, 3)

constexpr void pad(sx::graph& g) {
  const auto x = input(g, "x", "ABC");
  const auto out = output(g, "AYZ");
  out = sx::pad<1>(sx::pad<-1>(x, 2, -1, 1.5), 0, 3);
}
EXPORT(pad, 3, 3)

constexpr void concat(sx::graph& g) {
  const auto x = input(g, "x", "ABC");
  const auto y = input(g, "y", "ADC");
  const auto out = output(g, "AZC");
  out = sx::concat<1>(x, 2 * y, x);
}
EXPORT(concat, 3, 3, 3)

constexpr void gather(sx::graph& g) {
  const auto x = input(g, "x", "ABC");
  const auto indices = input(g, "indices", "IJ");
  const auto out = output(g, "AIJC");
  out = sx::gather<1>(x, sx::cast<int>(indices));
}
EXPORT(gather, 3, 2, 4)
