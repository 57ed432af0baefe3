// Attention from ordinary parts: softmax(q k' / sqrt(D)) v, with masks and biases in between.
#include <algorithm>

#include "check.hpp"

constexpr float infinity = std::numeric_limits<float>::infinity();

// The arguments that every variant shares: L queries, and S keys with their values.
struct operands {
  sx::index L, S, D, E;
  sx::array<float, 2> q, k, v, out;
};

constexpr operands declare(sx::graph& g) {
  auto L = g.symbol("L"), S = g.symbol("S"), D = g.symbol("D"), E = g.symbol("E");
  auto q = g.input<float>("q", L, D), k = g.input<float>("k", S, D), v = g.input<float>("v", S, E);
  return {L, S, D, E, q, k, v, g.output<float>("out", L, E)};
}

constexpr auto scores(const operands& a) {
  return sx::matmul(a.q, sx::transpose(a.k)) / sx::sqrt(sx::cast<float>(a.D));
}

constexpr void plain(sx::graph& g) {
  auto a = declare(g);
  a.out = sx::matmul(sx::softmax<-1>(scores(a)), a.v);
}

// The library call means the same as the parts.
constexpr void from_library(sx::graph& g) {
  auto a = declare(g);
  a.out = sx::attention(a.q, a.k, a.v);
}

// Query i sees keys 0 to i.
constexpr void causal(sx::graph& g) {
  auto a = declare(g);
  auto mask = g.transient<float>("mask", a.L, a.S);
  g.map(a.L, a.S,
        [&](sx::index i, sx::index j) { g.if_(j <= i, [&] { mask(i, j) = 0; }, [&] { mask(i, j) = -infinity; }); });
  a.out = sx::matmul(sx::softmax<-1>(scores(a) + mask), a.v);
}

// The caller's bias is added to every score; -inf hides a key.
constexpr void biased(sx::graph& g) {
  auto a = declare(g);
  auto bias = g.input<float>("bias", a.L, a.S);
  a.out = sx::matmul(sx::softmax<-1>(scores(a) + bias), a.v);
}

// Random operands, and the answer for them by plain loops.
struct problem {
  long l, s, d, e;
  std::vector<float> q = check::random<float>(l * d, -2, 2), k = check::random<float>(s * d, -2, 2);
  std::vector<float> v = check::random<float>(s * e), bias = std::vector<float>(l * s);

  std::vector<double> answer() const {
    std::vector<double> out(l * e), score(s);
    for (long i = 0; i < l; ++i) {
      for (long j = 0; j < s; ++j) {
        score[j] = bias[i * s + j];
        for (long c = 0; c < d; ++c) score[j] += double(q[i * d + c]) * k[j * d + c] / std::sqrt(d);
      }
      const double peak = *std::max_element(score.begin(), score.end());
      if (peak == -infinity) continue;
      double total = 0;
      for (double& weight : score) total += weight = std::exp(weight - peak);
      for (long j = 0; j < s; ++j)
        for (long c = 0; c < e; ++c) out[i * e + c] += score[j] / total * v[j * e + c];
    }
    return out;
  }

  template <auto Program>
  void test(const std::string& what, auto... extra) const {
    auto out = check::poisoned<float>(l * e);
    sx::run<Program, check::target>(sx::view(q.data(), l, d), sx::view(k.data(), s, d), sx::view(v.data(), s, e),
                                    sx::view(out.data(), l, e), extra...);
    check::close(out, answer(), 1e-4, what + ", L=" + std::to_string(l) + ", S=" + std::to_string(s));
  }
};

void test_variants(problem p) {
  p.test<plain>("plain");
  p.test<from_library>("from the library");
  for (long i = 0; i < p.l * p.s; ++i) p.bias[i] = i % p.s <= i / p.s ? 0 : -infinity;
  p.test<causal>("causal");
  p.bias = check::random<float>(p.l * p.s, -4, 4);
  p.test<biased>("biased", sx::view(p.bias.data(), p.l, p.s));
}

// Query 0 sees no key and gives zeros. Query 1 sees only the last, so every earlier tile is empty for it.
void test_masked_rows(problem p) {
  std::fill_n(p.bias.begin(), std::min(2 * p.s - 1, p.l * p.s), -infinity);
  p.test<biased>("masked rows", sx::view(p.bias.data(), p.l, p.s));
}

// Scores up to 2^48, of either sign, select one key outright. Powers of two keep them exact.
void test_huge_logits(long s) {
  problem p{2, s, 1, 3};
  p.q = {0x1p40f, -0x1p40f};
  for (long j = 0; j < s; ++j) p.k[j] = static_cast<float>(j + 1);
  p.test<plain>("huge logits");
  p.test<from_library>("huge logits, from the library");
}

int main() {
  test_variants({1, 1, 1, 1});
  test_variants({7, 13, 5, 3});
  test_variants({13, 7, 3, 5});
  test_variants({65, 65, 16, 16});
  test_variants({257, 257, 8, 5});
  test_variants({3, 1'025, 8, 5});
  test_masked_rows({1, 3, 2, 2});
  test_masked_rows({5, 1'025, 4, 3});
  test_huge_logits(2);
  test_huge_logits(257);
  return check::report();
}
