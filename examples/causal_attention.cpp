// Causal attention with a position bias (ALiBi), from ordinary parts: any other mask or bias is written the same way.
#include "plain_loops.hpp"

constexpr float hidden = -std::numeric_limits<float>::infinity();

constexpr void causal_attention(sx::graph& g) {
  auto H = g.symbol("H"), L = g.symbol("L"), D = g.symbol("D");
  auto q = g.input<float>("q", H, L, D), k = g.input<float>("k", H, L, D), v = g.input<float>("v", H, L, D);
  auto slopes = g.input<float>("slopes", H);
  auto out = g.output<float>("out", H, L, D);

  auto query = sx::expand<1>(sx::iota(L));
  auto key = sx::iota(L);
  auto bias = sx::reshape(slopes, H, 1, 1) * (key - query);
  auto scores = sx::matmul(q, sx::transpose(k)) * sx::rsqrt(sx::cast<float>(D)) + bias;
  auto weights = sx::softmax<-1>(sx::select(key <= query, scores, hidden));
  out = sx::matmul(weights, v);
}

int main() {
  constexpr int h = 4, l = 300, d = 32;
  matrix q = noise(2, l, h * d), k = noise(2, l, h * d), v = noise(1, l, h * d), out = zeros(l, h * d);
  const std::array<float, h> slopes{1.F / 4, 1.F / 16, 1.F / 64, 1.F / 256};

  // The heads lie side by side in memory. Strides put their axis first, with no copy.
  const auto by_head = [](matrix& m) { return sx::view(m.cells.data(), h, l, d).strided(d, h * d, 1); };
  sx::run<causal_attention>(by_head(q), by_head(k), by_head(v), slopes, by_head(out));

  return compare(out, plain::attention(q, k, v, h, [&](int head, int query, int key) {
                   return key <= query ? slopes[std::size_t(head)] * float(key - query) : hidden;
                 }));
}
