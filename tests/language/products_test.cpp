// Products and attention on tiles: every way that the work is cut up must give the same cells.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>

#include "harness.hpp"
#include "threads.hpp"

namespace {

template <class T>
constexpr void product(sx::graph& g) {
  const sx::index M = g.symbol("M"), K = g.symbol("K"), N = g.symbol("N");
  const auto a = g.input<T>("a", M, K), b = g.input<T>("b", K, N);
  const auto c = g.inout<T>("c", M, N);
  g.map(K, M, N, [&](sx::index k, sx::index i, sx::index j) { c(i, j) -= a(i, k) * b(k, j); });
}

// The map has fewer iterations than there are threads.
constexpr void products_in_a_map(sx::graph& g) {
  const sx::index B = g.symbol("B"), N = g.symbol("N");
  const auto a = g.input<float>("a", B, N, N);
  const auto rows = g.output<float>("rows", B, N);
  g.map(B, [&](sx::index item) {
    const auto square = g.transient<float>("square", N, N);
    square = sx::matmul(sx::abs(a[item]), a[item]);
    rows[item] = sx::amax<1>(square);
  });
}

constexpr void transposed_formulas(sx::graph& g) {
  const sx::index M = g.symbol("M"), K = g.symbol("K"), N = g.symbol("N");
  const auto a = g.input<float>("a", K, M), b = g.input<float>("b", N, K);
  g.output<float>("c", M, N) = sx::matmul(sx::transpose(sx::abs(a)), sx::transpose(b + 1));
}

constexpr long window = 100;

constexpr void sliding_attention(sx::graph& g) {
  const sx::index L = g.symbol("L"), S = g.symbol("S"), D = g.symbol("D");
  const auto q = g.input<float>("q", L, D), k = g.input<float>("k", S, D), v = g.input<float>("v", S, D);
  const auto reach = g.scalar<std::int64_t>("reach");
  const auto distance = sx::expand<1>(sx::iota(L)) + (S - L) - sx::iota(S);
  const auto is_seen = 0 <= distance && distance < reach;
  const auto scores =
      sx::select(is_seen, sx::matmul(q, sx::transpose(k)) / 64, -std::numeric_limits<float>::infinity());
  g.output<float>("out", L, D) = sx::matmul(sx::softmax<-1>(scores), v);
}

floats scrambled_floats(long size, int first = 0) {
  return table_of(int(size), [&](int i) { return float(scrambled(first + i)); });
}

struct attention_problem {
  static constexpr long features = 5;
  long queries, keys, reach;
  floats q = scrambled_floats(queries * features), k = scrambled_floats(keys * features, 3);
  floats v = scrambled_floats(keys * features, 9);

  floats solved_by(auto& run) const {
    floats out(q.size(), std::nanf(""));
    run(sx::view(q.data(), queries, features), sx::view(k.data(), keys, features), sx::view(v.data(), keys, features),
        reach, sx::view(out.data(), queries, features));
    return out;
  }

  double expected(long i, long feature) const {
    double total = 0, sum = 0;
    for (long j = std::max(0L, i + keys - queries - reach + 1); j <= i + keys - queries; ++j) {
      double score = 0;
      for (long d = 0; d < features; ++d) score += double(q[i * features + d]) * k[j * features + d] / 64;
      total += std::exp(score);
      sum += std::exp(score) * v[j * features + feature];
    }
    return total == 0 ? 0 : sum / total;
  }

  int errors_in(const floats& out) const {
    int errors = 0;
    for (long cell = 0; cell < queries * features; ++cell)
      errors += std::abs(out[cell] - expected(cell / features, cell % features)) < 1e-3 ? 0 : 1;
    return errors;
  }
};

}  // namespace

TEST_CASE_TEMPLATE("a tiled product is exact on any number of threads", T, std::int64_t, std::complex<float>) {
  static_assert(sx::stats<product<T>>.kernels == 1);
  const auto cell = [](int i) { return T(std::conditional_t<std::integral<T>, T, float>(scrambled(i))); };
  auto run = sx::compile<product<T>>();
  for (const auto [threads, m, k, n] :
       {std::array{1, 530, 9, 200}, {3, 101, 70, 389}, {8, 1, 300, 777}, {2, 7, 0, 7}}) {
    const thread_count limit(threads);
    const auto a = table_of(m * k, cell), b = table_of(k * n, [&](int i) { return cell(i + 5); });
    auto c = table_of(m * n, cell), expected = c;
    for (int i = 0; i < m * n; ++i)
      for (int step = 0; step < k; ++step) expected[i] -= a[i / n * k + step] * b[step * n + i % n];
    run(sx::view(a.data(), m, k), sx::view(b.data(), k, n), sx::view(c.data(), m, n));
    CHECK((c == expected));
  }
}

TEST_CASE("a product of transposed formulas is exact") {
  auto run = sx::compile<transposed_formulas>();
  for (const auto [m, k, n] : {std::array{270, 9, 400}, {37, 530, 29}, {1, 300, 77}, {77, 300, 2}, {7, 0, 7}}) {
    const floats a = scrambled_floats(long{k} * m), b = scrambled_floats(long{n} * k, 5);
    floats c(m * n, std::nanf("")), expected(m * n);
    for (int i = 0; i < m * n; ++i)
      for (int step = 0; step < k; ++step) expected[i] += std::abs(a[step * m + i / n]) * (b[i % n * k + step] + 1);
    run(sx::view(a.data(), k, m), sx::view(b.data(), n, k), sx::view(c.data(), m, n));
    CHECK((c == expected));
  }
}

TEST_CASE("a tiled product honours signed zeros") {
  constexpr int n = 8;
  const floats ones(n * n, 1), zeros(n * n, 0),
      cancelling = table_of(n * n, [](int i) { return i % 2 == 0 ? 1.0F : -1.0F; });
  const auto sign_after = [&](const floats& a) {
    floats c(n * n, -0.0F);
    sx::run<product<float>>(sx::view(a.data(), n, n), sx::view(ones.data(), n, n), sx::view(c.data(), n, n));
    return std::signbit(c[n + 1]);
  };
  CHECK(sign_after(zeros));
  CHECK_FALSE(sign_after(cancelling));
}

TEST_CASE("products inside a map agree whichever of the two has the threads") {
  constexpr int n = 210;
  auto run = sx::compile<products_in_a_map>();
  for (const auto [threads, batch] : {std::array{8, 1}, {8, 2}, {2, 3}, {4, 1}}) {
    const thread_count limit(threads);
    const floats a = scrambled_floats(long{batch} * n * n);
    floats rows(batch * n), expected(batch * n);
    for (int row = 0; row < batch * n; ++row) {
      floats sums(n);
      for (int k = 0; k < n; ++k)
        for (int j = 0; j < n; ++j) sums[j] += std::abs(a[row * n + k]) * a[(row / n * n + k) * n + j];
      expected[row] = *std::max_element(sums.begin(), sums.end());
    }
    run(sx::view(a.data(), batch, n, n), sx::view(rows.data(), batch, n));
    CHECK(rows == expected);
  }
}

TEST_CASE("attention in a sliding window") {
  auto run = sx::compile<sliding_attention>();

  SUBCASE("agrees with its formula, whether threads share the queries or the keys") {
    for (const int threads : {1, 2, 7}) {
      const thread_count limit(threads);
      for (const attention_problem& problem :
           {attention_problem{900, 900, window}, {1, 9000, 8000}, {130, 2000, 5}, {200, 50, window}, {3, 0, 1}})
        CHECK(problem.errors_in(problem.solved_by(run)) == 0);
    }
  }

  SUBCASE("does not look at the keys that no query of a tile sees") {
    attention_problem problem{40, 2000, window};
    std::fill_n(problem.v.begin(), 1700 * problem.features, std::nanf(""));
    CHECK(problem.errors_in(problem.solved_by(run)) == 0);
  }

  SUBCASE("holds a small part of the scores, also on many threads") {
    const thread_count limit(32);
    attention_problem{1500, 1500, 1500}.solved_by(run);
    CHECK(run.workspace_bytes() < sizeof(float) * 1500 * 1500 / 8);
  }

  SUBCASE("needs no more memory for a longer sequence") {
    const thread_count limit(2);
    attention_problem{1500, 1500, 1000}.solved_by(run);
    const std::size_t bytes = run.workspace_bytes();
    attention_problem{4000, 4000, 1000}.solved_by(run);
    CHECK(run.workspace_bytes() == bytes);
  }
}

TEST_CASE("reproducible attention splits its keys in the same way on any number of threads") {
  auto run = sx::compile<sliding_attention, sx::cpu, sx::options{.reproducible = true}>();
  const attention_problem problem{2, 9000, 9000};
  const auto on = [&](int threads) {
    const thread_count limit(threads);
    return problem.solved_by(run);
  };
  CHECK(problem.errors_in(on(1)) == 0);
  CHECK(on(1) == on(3));
}
