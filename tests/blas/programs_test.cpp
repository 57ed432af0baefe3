// Which programs call the library, and that they give the same cells when it declines.
#include <sdfgxx/inspect.hpp>

#include "language/harness.hpp"

namespace {

struct operands {
  sx::graph& g;
  sx::index M = g.symbol("M"), K = g.symbol("K"), N = g.symbol("N");
  sx::array<float, 2> a = g.input<float>("a", M, K), b = g.input<float>("b", K, N), c = g.inout<float>("c", M, N);
};

constexpr void assigned(sx::graph& g) {
  const operands m{g};
  m.c = sx::matmul(m.a, m.b);
}

constexpr void added(sx::graph& g) {
  const operands m{g};
  g.map(m.K, m.N, m.M, [&](sx::index k, sx::index j, sx::index i) { m.c(i, j) += m.a(i, k) * m.b(k, j); });
}

constexpr void with_epilogue(sx::graph& g) {
  const operands m{g};
  m.c = sx::relu(sx::matmul(m.a, m.b));
}

// Only the built-in kernel has a workspace.
template <auto Program>
bool goes_to_the_library(int m, int k, int n, float kept, int step = 1) {
  const auto cell = [](int i) { return float(scrambled(i)); };
  const floats a = table_of(m * k * step, cell), b = table_of(k * n, cell);
  floats c = table_of(m * n, cell), expected = c;
  for (int i = 0; i < m * n; ++i) {
    expected[i] *= kept;
    for (int p = 0; p < k; ++p) expected[i] += a[(i / n * k + p) * step] * b[p * n + i % n];
  }
  auto run = sx::compile<Program>();
  run(sx::view<const float, 2>(a.data(), {m, k}, {k * step, step}), sx::view(b.data(), k, n), sx::view(c.data(), m, n));
  CHECK((c == expected));
  return run.workspace_bytes() == 0;
}

}  // namespace

TEST_CASE("only plain products are offered to the library") {
  static_assert(sx::stats<assigned>.library_calls == 1 && sx::stats<assigned>.kernels == 0);
  static_assert(sx::stats<added>.library_calls == 1);
  static_assert(sx::stats<with_epilogue>.library_calls == 0 && sx::stats<with_epilogue>.kernels == 1);
  static_assert(sx::stats<assigned, sx::cpu, sx::options{.libraries = false}>.library_calls == 0);
  static_assert(sx::stats<assigned, sx::cpu, sx::options{.reproducible = true}>.library_calls == 0);
  CHECK(sx::explain<assigned>().find("the call to BLAS") != std::string::npos);
}

TEST_CASE("the library takes large products, and the built-in kernel what it declines") {
  CHECK(goes_to_the_library<assigned>(90, 70, 80, 0));
  CHECK(goes_to_the_library<added>(90, 70, 80, 1));
  CHECK_FALSE(goes_to_the_library<assigned>(9, 7, 8, 0));
  CHECK_FALSE(goes_to_the_library<assigned>(90, 0, 80, 0));
  CHECK_FALSE(goes_to_the_library<added>(90, 70, 80, 1, 2));
}
