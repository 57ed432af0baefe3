// A pre-norm transformer block that updates its input in place. Its layers are ordinary functions.
#pragma once

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

using rows = sx::array<float, 2>;
constexpr int heads = 4;

constexpr rows self_attention(const rows& x, const rows& w_qkv, const rows& w_out) {
  auto L = x.extent(0), F = x.extent(1);
  auto qkv = sx::permute<1, 2, 0, 3>(sx::reshape(sx::matmul(x, w_qkv), L, 3, heads, F / heads));
  auto mixed = sx::attention(qkv[0], qkv[1], qkv[2], {.causal = true});
  return sx::matmul(sx::reshape(sx::permute<1, 0, 2>(mixed), L, F), w_out);
}

constexpr rows feed_forward(const rows& x, const rows& w_up, const rows& w_down) {
  return sx::matmul(sx::gelu(sx::matmul(x, w_up)), w_down);
}

constexpr void transformer_block(sx::graph& g) {
  auto L = g.symbol("L"), F = heads * g.symbol("D");
  auto x = g.inout<float>("x", L, F);
  auto gains = g.input<float>("gains", 2, F), biases = g.input<float>("biases", 2, F);
  auto w_qkv = g.input<float>("w_qkv", F, 3 * F), w_out = g.input<float>("w_out", F, F);
  auto w_up = g.input<float>("w_up", F, 4 * F), w_down = g.input<float>("w_down", 4 * F, F);

  x += self_attention(sx::layer_norm(x, gains[0], biases[0]), w_qkv, w_out);
  x += feed_forward(sx::layer_norm(x, gains[1], biases[1]), w_up, w_down);
}
