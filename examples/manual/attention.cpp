// The tutorial's attention.
#include <sdfgxx/sdfgxx.hpp>
#include <vector>

namespace sx = sdfgxx;

// [program]
constexpr void causal_attention(sx::graph& g) {
  auto L = g.symbol("L"), D = g.symbol("D");
  auto q = g.input<float>("q", L, D), k = g.input<float>("k", L, D), v = g.input<float>("v", L, D);
  auto out = g.output<float>("out", L, D);
  // [formula]
  auto scores = sx::matmul(q, sx::transpose(k)) / sx::sqrt(sx::cast<float>(D));
  auto is_seen = sx::iota(L) <= sx::expand<1>(sx::iota(L));
  out = sx::matmul(sx::softmax<-1>(sx::select(is_seen, scores, -INFINITY)), v);
  // [/formula]
}
static_assert(sx::stats<causal_attention>.transients == 0);  // The scores are never stored.
// [/program]

constexpr void too_late(sx::graph& g) {
  auto a = g.inout<float>("a", 4), b = g.output<float>("b", 4);
  // [stale]
  auto doubled = 2 * a;
  a = 0;
  b = doubled;  // An error: an expression is used after its operand is written.
  // [/stale]
}

// With equal scores, each position gets the mean of the values up to it.
int main() {
  std::vector<float> zeros(2), values{2, 6}, out(2);
  const auto column = [](std::vector<float>& cells) { return sx::view(cells.data(), 2, 1); };
  sx::run<causal_attention>(column(zeros), column(zeros), column(values), column(out));
  return out == std::vector<float>{2, 4} && !sx::diagnose<too_late>().empty() ? 0 : 1;
}
