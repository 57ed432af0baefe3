// Convolution and pooling. The spatial extents of each output are symbols, so the call checks them.
#include "exported.hpp"

constexpr void conv1d(sx::graph& g) {
  const auto x = input(g, "x", "NCW");
  const auto w = input(g, "w", "OCK");
  const auto out = output(g, "NOX");
  out = sx::conv(x, w, {.stride = 2, .padding = 3, .dilation = 2});
}
EXPORT(conv1d, 3, 3, 3)

constexpr void conv2d(sx::graph& g) {
  const auto x = input(g, "x", "NCHW");
  const auto w = input(g, "w", "OCJK");
  const auto bias = input(g, "bias", "O");
  const auto out = output(g, "NOYX");
  out = sx::relu(sx::conv(x, w, bias, {.padding = 1}));
}
EXPORT(conv2d, 4, 4, 1, 4)

constexpr void conv2d_grouped(sx::graph& g) {
  const auto x = input(g, "x", "NCHW");
  const auto w = input(g, "w", "OIJK");
  const auto out = output(g, "NOYX");
  out = sx::conv(x, w, {.stride = {2, 3}, .padding = {0, 2}, .dilation = {2, 1}, .groups = 3});
}
EXPORT(conv2d_grouped, 4, 4, 4)

constexpr void conv3d(sx::graph& g) {
  const auto x = input(g, "x", "NCDHW");
  const auto w = input(g, "w", "OCIJK");
  const auto out = output(g, "NOZYX");
  out = sx::conv(x, w);
}
EXPORT(conv3d, 5, 5, 5)

constexpr void max_pool2d(sx::graph& g) {
  const auto x = input(g, "x", "NCHW");
  const auto out = output(g, "NCYX");
  out = sx::max_pool(x, {.window = {3, 2}, .stride = {2, 1}, .padding = 1});
}
EXPORT(max_pool2d, 4, 4)

constexpr void max_pool1d(sx::graph& g) {
  const auto x = input(g, "x", "NCW");
  const auto out = output(g, "NCX");
  out = sx::max_pool(x, {.window = 3});
}
EXPORT(max_pool1d, 3, 3)

constexpr void avg_pool2d(sx::graph& g) {
  const auto x = input(g, "x", "NCHW");
  const auto out = output(g, "NCYX");
  out = sx::avg_pool(x, {.window = 3, .stride = 2, .padding = 1});
}
EXPORT(avg_pool2d, 4, 4)

constexpr void avg_pool3d(sx::graph& g) {
  const auto x = input(g, "x", "NCDHW");
  const auto out = output(g, "NCZYX");
  out = sx::avg_pool(x, {.window = {1, 2, 3}});
}
EXPORT(avg_pool3d, 5, 5)
