// A transformer block, against plain loops.
#include "plain_loops.hpp"
#include "transformer_program.hpp"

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
