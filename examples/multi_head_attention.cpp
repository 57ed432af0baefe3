// Multi-head attention of L positions to S others, with its four projections.
#include "plain_loops.hpp"

constexpr void multi_head_attention(sx::graph& g) {
  auto L = g.symbol("L"), S = g.symbol("S"), F = g.symbol("F"), H = g.symbol("H"), D = g.symbol("D");
  auto x = g.input<float>("x", L, F), memory = g.input<float>("memory", S, F);
  auto wq = g.input<float>("wq", F, H, D), wk = g.input<float>("wk", F, H, D), wv = g.input<float>("wv", F, H, D);
  auto wo = g.input<float>("wo", H, D, F);
  auto out = g.output<float>("out", L, F);

  auto q = sx::einsum<"lf,fhd->hld">(x, wq);
  auto k = sx::einsum<"sf,fhd->hsd">(memory, wk);
  auto v = sx::einsum<"sf,fhd->hsd">(memory, wv);
  out = sx::einsum<"hld,hdf->lf">(sx::attention(q, k, v), wo);
}

int main() {
  constexpr int l = 100, s = 150, f = 96, h = 4, d = 32;
  matrix x = noise(1, l, f), memory = noise(1, s, f), out = zeros(l, f);
  matrix wq = noise(0.3F, f, h * d), wk = noise(0.3F, f, h * d), wv = noise(0.3F, f, h * d), wo = noise(0.3F, h * d, f);

  const auto by_head = [](matrix& w) { return sx::view(w.cells.data(), f, h, d); };
  sx::run<multi_head_attention>(x.view(), memory.view(), by_head(wq), by_head(wk), by_head(wv),
                                sx::view(wo.cells.data(), h, d, f), out.view());

  const matrix q = plain::product(x, wq), k = plain::product(memory, wk), v = plain::product(memory, wv);
  return compare(out, plain::product(plain::attention(q, k, v, h, [](int, int, int) { return 0; }), wo));
}
