// Models whose gradients compare.py checks. Each takes its output's gradient, and gives one for each input.
#include "exported.hpp"

constexpr void perceptron(sx::graph& g) {
  const auto x = input(g, "x", "NI");
  const auto w = input(g, "w", "IH");
  const auto b = input(g, "b", "H");
  const auto v = input(g, "v", "HO");
  const auto out = output(g, "NO");
  out = sx::log_softmax<-1>(sx::matmul(sx::relu(sx::matmul(x, w) + b), v));
}
constexpr auto d_perceptron = sx::gradient<perceptron, "x", "w", "b", "v">;
EXPORT(d_perceptron, 2, 2, 1, 2, 2, 2, 2, 2, 1, 2)

constexpr void convolutions(sx::graph& g) {
  const auto x = input(g, "x", "NCHW");
  const auto w = input(g, "w", "OIJK");
  const auto b = input(g, "b", "O");
  const auto out = output(g, "NO");
  const auto features = sx::relu(sx::conv(x, w, b, {.stride = {2, 1}, .padding = {1, 2}, .groups = 3}));
  const auto peaks = sx::max_pool(features, {.window = 3, .stride = 2, .padding = 1});
  out = sx::amax<2, 3>(sx::avg_pool(peaks, {.window = 2, .stride = 1}));
}
constexpr auto d_convolutions = sx::gradient<convolutions, "x", "w", "b">;
EXPORT(d_convolutions, 4, 4, 1, 2, 2, 4, 4, 1)

// The tokens are whole numbers, so their gradient is zero.
constexpr void embedding(sx::graph& g) {
  const auto table = input(g, "table", "VF");
  const auto tokens = input(g, "tokens", "NL");
  const auto out = output(g, "NF");
  out = sx::mean<1>(sx::tanh(sx::gather<0>(table, sx::cast<int>(tokens))));
}
constexpr auto d_embedding = sx::gradient<embedding, "table", "tokens">;
EXPORT(d_embedding, 2, 2, 2, 2, 2, 2)
