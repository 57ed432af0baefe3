// The passes that simplify a program without fusing it.
#include "inspection.hpp"

using sx::detail::act;
using sx::detail::code;
using sx::detail::op;

TEST_CASE("constants fold, and take their branches with them") {
  const inspection found = inspect([](sx::graph& g, vectors& v) {
    const sx::value<float> two = g.local<float>(2);
    g.if_(two * 3 > 5, [&] { v.a(0) = two * 3; }, [&] { v.b(0) = 1; });
  });
  CHECK(found.count(act::branch) == 0);
  CHECK(found.count(act::store) == 1);
  CHECK(found.count(code::compute, op::multiply) == 0);
}

TEST_CASE("a common subexpression is computed once, but not across a store") {
  const auto with_store = [](bool stores) {
    return inspect([=](sx::graph&, vectors& v) {
      v.b(0) = sx::exp(v.a(0));
      if (stores) v.a(v.N - 1) = 0;
      v.c(0) = sx::exp(v.a(0));
    });
  };
  CHECK(with_store(false).count(code::compute, op::exp) == 1);
  CHECK(with_store(true).count(code::compute, op::exp) == 2);
}

TEST_CASE("what nobody reads is not computed") {
  const inspection found =
      inspect([](sx::graph& g, vectors& v) { g.map(v.N, [&](sx::index i) { v.t(i) = sx::exp(v.a(i)); }); });
  CHECK(found.stats.kernels == 0);
  CHECK(found.stats.transients == 0);
}

TEST_CASE("a transient that is only copied is computed in its destination") {
  const inspection found = inspect([](sx::graph& g, vectors& v) {
    v.t(0) = 0;
    g.loop({1, v.N}, [&](sx::index i) { v.t(i) = v.t(i - 1) + v.a(i); });
    v.b = v.t;
  });
  CHECK(found.stats.kernels == 1);
  CHECK(found.stats.transients == 0);
  CHECK(found.says("the copy of 't'"));
}

TEST_CASE("nested maps are one kernel with both ranges") {
  const inspection found([](sx::graph& g) {
    auto N = g.symbol("N");
    auto a = g.output<float>("a", N, N);
    g.map(N, [&](sx::index y) { g.map(N, [&](sx::index x) { a(y, x) = 1; }); });
  });
  CHECK(found.plan().kernels[0].axes == 2);
}

TEST_CASE("a loop becomes a map only if its iterations are independent") {
  const auto reaching = [](int back) {
    return inspect(
        [=](sx::graph& g, vectors& v) { g.loop({1, v.N}, [&](sx::index i) { v.a(i) = v.a(i - back) + v.b(i); }); });
  };
  CHECK(reaching(0).count(act::map) == 1);
  CHECK(reaching(0).says("becomes a map"));
  CHECK(reaching(1).count(act::map) == 0);
}

TEST_CASE("transients whose lives do not overlap share a block") {
  const auto chain = [](sx::graph& g, vectors& v) {
    auto u = g.transient<float>("u", v.N), w = g.transient<float>("w", v.N);
    v.t = v.a;
    u = v.t;
    w = u;
    v.b = w;
  };
  const inspection found = inspect(chain, false);
  CHECK(found.stats.transients == 3);
  CHECK(found.plan().host_blocks == 2);
}

TEST_CASE("a sum down each column is read along the rows") {
  const auto summing = [](bool columns) {
    return inspect([=](sx::graph& g, vectors& v) {
      auto matrix = g.input<float>("matrix", v.N, v.N);
      g.map(v.N, [&](sx::index i) {
        v.b(i) = g.sum(v.N, [&](sx::index k) { return columns ? matrix(k, i) : matrix(i, k); });
      });
    });
  };
  CHECK(summing(true).says("are reordered to follow the layouts"));
  CHECK(summing(true).stats.kernels == 1);
  CHECK(summing(false).is_silent_on("reordered"));
}

TEST_CASE("the innermost loop follows the declared layout") {
  const auto inner_axis_for = [](sx::layout stored) {
    const inspection found([=](sx::graph& g) {
      auto H = g.symbol("H"), W = g.symbol("W");
      auto a = g.output<float>("a", H, W).layout(stored);
      g.map(H, W, [&](sx::index y, sx::index x) { a(y, x) = 1; });
    });
    const sx::detail::sdfg& g = found.graph;
    const sx::detail::statement& store = g.at(g.everything(g.body).back());
    return g.level_of(g.item(store.index, 0)) == 1 ? 0 : 1;
  };
  CHECK(inner_axis_for(sx::layout::row_major) == 1);
  CHECK(inner_axis_for(sx::layout::column_major) == 0);
}
