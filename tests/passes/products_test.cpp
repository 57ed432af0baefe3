// Which sums become matrix products, and what is fused to them.
#include <algorithm>

#include "passes/inspection.hpp"

namespace {

using sx::detail::code;
using sx::detail::verdict;

struct operands {
  sx::graph& g;
  sx::index M = g.symbol("M"), N = g.symbol("N"), K = g.symbol("K");
  sx::array<float, 2> a = g.input<float>("a", M, K), b = g.input<float>("b", K, N),
                      other = g.input<float>("other", K, N);
  sx::array<float, 1> bias = g.input<float>("bias", N);
  sx::array<float, 2> c = g.inout<float>("c", M, N), t = g.transient<float>("t", M, N);
};

inspection of_product(const std::invocable<sx::graph&, operands&> auto& body, bool optimize = true) {
  const auto program = [&](sx::graph& g) {
    operands m{g};
    body(g, m);
  };
  return inspection(program, optimize);
}

void check_one_kernel(const inspection& found, int products = 1) {
  INFO(found.explanation);
  CHECK(found.count(verdict::product_lifted) == products);
  CHECK(found.count(code::product) >= products);
  CHECK(found.stats.kernels == 1);
  CHECK(found.stats.transients == 0);
}

// One loop runs along the rows both of each computed factor and of the matrix that it is computed from.
void check_reads_rows(const inspection& found) {
  check_one_kernel(found);
  const sx::detail::sdfg& g = found.graph;
  sx::detail::level_mask along_source = 0;
  int factors = 0;
  for (const sx::detail::id s : g.everything(g.body)) {
    const sx::detail::statement& own = g.at(s);
    if (!own.is_access() || g.containers[own.container].rank != 2) continue;
    const sx::detail::level_mask along = g[g.item(own.index, 1)].varies;
    if (!own.is_write()) along_source = along;
    if (!own.is_write() || std::string(g.text_of(g.containers[own.container].name)) != "factor") continue;
    ++factors;
    CHECK((along & along_source) != 0);
  }
  CHECK(factors > 0);
}

}  // namespace

TEST_CASE("a product is found in any order of its ranges") {
  int order[] = {0, 1, 2};
  do {
    const inspection found = of_product([&](sx::graph& g, operands& m) {
      const sx::index extents[] = {m.M, m.N, m.K};
      m.c = 0;
      g.map(extents[order[0]], extents[order[1]], extents[order[2]], [&](sx::index x, sx::index y, sx::index z) {
        const auto at = [&](int range) { return order[0] == range ? x : order[1] == range ? y : z; };
        m.c(at(0), at(1)) += m.a(at(0), at(2)) * m.b(at(2), at(1));
      });
    });
    check_one_kernel(found);
    CHECK(found.plan().reductions.empty());
  } while (std::next_permutation(order, order + 3));
}

TEST_CASE("a product is found in any spelling") {
  check_one_kernel(of_product([](sx::graph&, operands& m) { m.c = sx::matmul(m.a, m.b); }));
  check_one_kernel(of_product([](sx::graph&, operands& m) { sx::transpose(m.c) = sx::einsum<"ik,kj->ji">(m.a, m.b); }));
  check_one_kernel(of_product([](sx::graph&, operands& m) { m.c = sx::sum<1>(sx::expand<2>(m.a) * m.b); }));
  check_one_kernel(of_product([](sx::graph& g, operands& m) {
    g.map(m.M, m.N, [&](sx::index i, sx::index j) {
      m.c(i, j) = g.sum(m.K, [&](sx::index k) { return m.a(i, k) * m.b(k, j); });
    });
  }));
  check_one_kernel(of_product([](sx::graph& g, operands& m) {
    g.loop(m.M, [&](sx::index i) {
      g.loop(m.K,
             [&](sx::index k) { g.loop(m.N, [&](sx::index j) { m.c(i, j) = m.c(i, j) - m.a(i, k) * m.b(k, j); }); });
    });
  }));
  check_one_kernel(of_product([](sx::graph& g, operands& m) {
    g.map(m.M, m.N, m.K,
          [&](sx::index i, sx::index j, sx::index k) { m.c(i, j) += 2 * m.a(i, k) * (m.b(k, j) / m.bias(j)); });
  }));
}

TEST_CASE("two products share one nest, or one epilogue") {
  check_one_kernel(
      of_product([](sx::graph&, operands& m) { m.c = sx::relu(sx::matmul(m.a, m.b)) * sx::matmul(m.a, m.other); }), 2);
  const inspection shared = of_product([](sx::graph& g, operands& m) {
    const auto second = g.inout<float>("second", m.M, m.N);
    g.map(m.M, m.N, m.K, [&](sx::index i, sx::index j, sx::index k) {
      m.c(i, j) += m.a(i, k) * m.b(k, j);
      second(i, j) += m.a(i, k) * m.other(k, j);
    });
  });
  CHECK(shared.count(verdict::product_lifted) == 2);
}

TEST_CASE("element-wise producers and consumers run on the tiles of a product") {
  const inspection found = of_product([](sx::graph& g, operands& m) {
    const auto left = g.transient<float>("left", m.M, m.K);
    left = sx::relu(m.a);
    m.t = sx::matmul(left, m.b);
    m.c += sx::gelu(m.t + m.bias);
  });
  check_one_kernel(found);
  CHECK(found.says("which computes a factor as it goes"));

  check_one_kernel(of_product([](sx::graph& g, operands& m) {
    m.t = sx::matmul(m.a, m.b);
    g.map(m.M, m.N, [&](sx::index i, sx::index j) { g.if_(m.t(i, j) > 0, [&] { m.c(i, j) = m.t(i, j); }); });
  }));
}

TEST_CASE("a computed factor is read along its rows, whichever way the product takes it") {
  check_reads_rows(of_product([](sx::graph&, operands& m) { m.c = sx::matmul(sx::relu(m.a), sx::abs(m.b)); }));
  check_reads_rows(of_product([](sx::graph& g, operands& m) {
    const auto scaled = g.input<float>("left", m.K, m.M) * sx::expand<1>(g.input<float>("scales", m.K));
    m.c = sx::matmul(sx::transpose(scaled), m.b);
  }));
  check_reads_rows(of_product([](sx::graph& g, operands& m) {
    m.c = sx::matmul(m.a, sx::transpose(sx::abs(g.input<float>("right", m.N, m.K))));
  }));
}

TEST_CASE("an epilogue that reads other cells follows the product, and the explanation says why") {
  const inspection found = of_product([](sx::graph& g, operands& m) {
    m.t = sx::matmul(m.a, m.b);
    g.map(m.M, m.N, [&](sx::index i, sx::index j) { m.c(i, j) = m.t(i, j) - m.t(i, 0); });
  });
  CHECK(found.count(verdict::product_lifted) == 1);
  CHECK(found.stats.kernels == 2);
  CHECK(found.stats.transients == 1);
  CHECK(found.says("they do not pair up cell by cell"));
}

TEST_CASE("convolutions write their part of a concatenation, with bias and activation") {
  const inspection found([](sx::graph& g) {
    const sx::index N = g.symbol("N"), C = g.symbol("C"), H = g.symbol("H"), W = g.symbol("W"), F = g.symbol("F");
    const auto x = g.input<float>("x", N, C, H, W), wide = g.input<float>("wide", F, C, 3, 3);
    const auto narrow = g.input<float>("narrow", F, C, 1, 1);
    const auto bias = g.input<float>("bias", F);
    g.output<float>("y", N, 2 * F, H, W) =
        sx::concat<1>(sx::relu(sx::conv(x, wide, bias, {.padding = 1})), sx::relu(sx::conv(x, narrow, bias)));
  });
  CHECK(found.count(verdict::product_lifted) == 2);
  CHECK(found.is_silent_on("'conv' from"));
  CHECK(found.is_silent_on("'concat' from"));
}

TEST_CASE("a matrix and a vector have the kernel too, unless another sum shares the pass") {
  check_one_kernel(of_product([](sx::graph&, operands& m) { m.c[0] = sx::matmul(m.a[0], m.b) + m.bias; }));
  check_one_kernel(of_product([](sx::graph&, operands& m) { sx::at<1>(m.c, 0) = sx::matmul(m.a, m.a[0]); }));
  check_one_kernel(
      of_product([](sx::graph&, operands& m) { sx::at<1>(m.c, 0) = sx::matmul(m.a, m.a[0]) * sx::sum<1>(m.a); }), 0);
}

TEST_CASE("what no kernel would speed up stays in loops") {
  const auto products_in = [](const inspection& found) { return found.count(verdict::product_lifted); };
  CHECK(products_in(of_product([](sx::graph&, operands& m) { m.c = sx::matmul(m.a, m.b); }, false)) == 0);
  CHECK(products_in(of_product([](sx::graph& g, operands& m) {
          g.map(m.N - m.K, m.K, [&](sx::index j, sx::index k) { m.c(0, j) += m.a(0, k) * m.bias(j + k); });
        })) == 0);
  CHECK(products_in(inspection([](sx::graph& g) {
          const sx::index N = g.symbol("N");
          const auto a = g.input<float>("a", N, 3, 3);
          g.output<float>("c", N, 3, 3) = sx::matmul(a, a);
        })) == 0);
}

TEST_CASE("the factors of a term are not regrouped, since that could overflow") {
  const inspection found = of_product([](sx::graph& g, operands& m) {
    g.map(m.M, m.N, m.K, [&](sx::index i, sx::index j, sx::index k) { m.c(i, j) += m.a(i, k) * m.b(k, j) * 1e30F; });
  });
  CHECK(found.count(verdict::product_lifted) == 0);
}

TEST_CASE("a loop that feeds its sums back into a factor is no product") {
  const inspection found([](sx::graph& g) {
    const sx::index N = g.symbol("N");
    const auto a = g.inout<float>("a", N, N);
    g.loop(N, [&](sx::index k) {
      g.map({k + 1, N}, {k + 1, N}, [&](sx::index i, sx::index j) { a(i, j) -= a(i, k) * a(k, j); });
    });
  });
  CHECK(found.count(verdict::product_lifted) == 0);
}

TEST_CASE("a product inside a map may have the threads that the map leaves idle") {
  const inspection found = of_product([](sx::graph& g, operands& m) {
    const auto stack = g.output<float>("stack", 2, m.M, m.N);
    g.map(2, [&](sx::index item) {
      const auto inner = g.transient<float>("inner", m.M, m.N);
      inner = sx::matmul(m.a, m.b);
      stack[item] = sx::softmax<-1>(inner);
    });
  });
  const sx::detail::plan made = found.plan();
  REQUIRE(made.kernels.size() == 2);
  CHECK(made.kernels[1].launches);
}
