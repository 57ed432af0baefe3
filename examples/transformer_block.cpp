// A pre-norm transformer block that updates its input in place. Its layers are ordinary functions.
#include "plain_loops.hpp"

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

constexpr int l = 120, f = 64;

struct weights {
  matrix gains = noise(1, 2, f), biases = noise(0.2F, 2, f);
  matrix qkv = noise(0.3F, f, 3 * f), out = noise(0.2F, f, f), up = noise(0.2F, f, 4 * f), down = noise(0.1F, 4 * f, f);
};

namespace plain {

matrix layer_norm(const matrix& x, const weights& w, int layer) {
  return tabulate(l, f, [&](int i, int j) {
    const double mean = sum(f, [&](int k) { return x(i, k); }) / f;
    const double variance = sum(f, [&](int k) { return (x(i, k) - mean) * (x(i, k) - mean); }) / f;
    return (x(i, j) - mean) / std::sqrt(variance + 1e-5) * w.gains(layer, j) + w.biases(layer, j);
  });
}

matrix transformer_block(matrix x, const weights& w) {
  const auto add = [&](const matrix& y) { x = tabulate(l, f, [&](int i, int j) { return x(i, j) + y(i, j); }); };
  const matrix qkv = product(layer_norm(x, w, 0), w.qkv);
  const auto third = [&](int which) { return tabulate(l, f, [&](int i, int j) { return qkv(i, which * f + j); }); };
  const auto causal = [](int, int query, int key) { return key <= query ? 0 : -HUGE_VAL; };
  add(product(attention(third(0), third(1), third(2), heads, causal), w.out));

  matrix wide = product(layer_norm(x, w, 1), w.up);
  for (float& cell : wide.cells) cell *= (1 + std::erf(cell / std::sqrt(2.F))) / 2;
  add(product(wide, w.down));
  return x;
}

}  // namespace plain

int main() {
  weights w;
  matrix x = noise(1, l, f);
  const matrix expected = plain::transformer_block(x, w);
  sx::run<transformer_block>(x.view(), w.gains.view(), w.biases.view(), w.qkv.view(), w.out.view(), w.up.view(),
                             w.down.view());
  return compare(x, expected);
}
