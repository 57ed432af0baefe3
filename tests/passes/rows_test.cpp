// Chains of reductions and broadcasts over a row, and how their loops are lowered.
#include "passes/inspection.hpp"

namespace {

using sx::detail::code;
using sx::detail::instruction;
using sx::detail::op;

struct matrices {
  sx::graph& g;
  sx::index R = g.symbol("R"), C = g.symbol("C");
  sx::array<float, 2> x = g.input<float>("x", R, C), dy = g.input<float>("dy", R, C);
  sx::array<float, 1> weight = g.input<float>("weight", C);
  sx::array<float, 2> out = g.output<float>("out", R, C);
};

inspection of_rows(const std::invocable<const matrices&> auto& formula) {
  return inspection([&](sx::graph& g) {
    const matrices m{g};
    m.out = formula(m);
  });
}

// The instructions directly inside the vector loops.
int count_in_vector_loops(const inspection& found, const std::predicate<const instruction&> auto& is_wanted) {
  const sx::detail::plan made = found.plan();
  int count = 0;
  for (const instruction& loop : made.instructions)
    for (int i = 0; i < loop.count && loop.kind == code::vector_loop; ++i)
      count += is_wanted(made.instructions[loop.first + i]) ? 1 : 0;
  return count;
}

int count_in_vector_loops(const inspection& found, op operation) {
  return count_in_vector_loops(found, [&](const instruction& i) { return i.operation == operation; });
}

bool has_wide_lanes(const inspection& found) {
  const sx::detail::plan made = found.plan();
  return made.routines[made.kernels[0].fast].lane_bytes > 4;
}

void check_one_pass_over_memory(const inspection& found, int inputs) {
  CHECK(found.stats.kernels == 1);
  CHECK(found.stats.transients == 0);
  CHECK(found.count(code::prefetch) == inputs);
  CHECK(found.count(code::plan_stream) == 1);
}

constexpr auto row_mean = [](const auto& x) { return sx::mean<-1>(x, sx::keepdims); };

}  // namespace

TEST_CASE("softmax is one kernel with one exponential, however it is spelled") {
  const auto spelled_out = [](const matrices& m) {
    const auto weights = sx::exp(m.x - sx::amax<-1>(m.x, sx::keepdims));
    return weights / sx::sum<-1>(weights, sx::keepdims);
  };
  for (const inspection& found : {of_rows([](const matrices& m) { return sx::softmax<-1>(m.x); }), of_rows(spelled_out),
                                  of_rows([](const matrices& m) { return sx::log_softmax<-1>(m.x); })}) {
    check_one_pass_over_memory(found, 1);
    CHECK(count_in_vector_loops(found, op::exp) == 1);
  }
}

TEST_CASE("layer norm is one kernel, which takes its root once a row") {
  const inspection found = of_rows([](const matrices& m) { return sx::layer_norm(m.x, m.weight, m.weight); });
  check_one_pass_over_memory(found, 1);
  CHECK(count_in_vector_loops(found, op::sqrt) == 0);
  CHECK(count_in_vector_loops(found, op::divide) == 0);
}

TEST_CASE("the backward form of softmax is one kernel") {
  check_one_pass_over_memory(
      of_rows([](const matrices& m) { return m.x * (m.dy - sx::sum<-1>(m.x * m.dy, sx::keepdims)); }), 2);
}

TEST_CASE("the backward form of layer norm is one kernel") {
  const auto gradient = [](const matrices& m) {
    const auto centred = m.x - row_mean(m.x);
    const auto scale = sx::rsqrt(row_mean(centred * centred) + 1e-5f);
    const auto normal = centred * scale, weighted = m.dy * m.weight;
    return scale * (weighted - row_mean(weighted) - normal * row_mean(weighted * normal));
  };
  check_one_pass_over_memory(of_rows(gradient), 2);
}

TEST_CASE("a row is not kept if its source changes between the loops") {
  const auto program = [](bool changes) {
    return inspection([=](sx::graph& g) {
      const auto R = g.symbol("R"), C = g.symbol("C");
      const auto x = g.inout<float>("x", R, C), out = g.output<float>("out", R, C);
      g.map(R, [&](sx::index i) {
        const sx::value<float> total = g.sum(C, [&](sx::index j) { return sx::exp(x(i, j)); });
        if (changes) x(i, 0) = total;
        g.map(C, [&](sx::index j) { out(i, j) = sx::exp(x(i, j)) / total; });
      });
    });
  };
  CHECK(count_in_vector_loops(program(false), op::exp) == 1);
  CHECK(count_in_vector_loops(program(true), op::exp) == 2);
}

TEST_CASE("only a short reduction is unrolled over several registers") {
  const auto unrolled_loops = [](const inspection& found) {
    int count = 0;
    for (const instruction& i : found.plan().instructions)
      count += i.kind == code::vector_loop && i.immediate > 1 ? 1 : 0;
    return count;
  };
  CHECK(unrolled_loops(of_rows([](const matrices& m) { return m.x - row_mean(m.x); })) == 1);
  CHECK(unrolled_loops(of_rows([](const matrices& m) { return m.x - row_mean(sx::tanh(m.x)); })) == 0);
}

TEST_CASE("distances and windows between positions need no 64-bit lanes") {
  const inspection found = of_rows([](const matrices& m) {
    const auto gap = sx::expand<1>(sx::iota(m.R)) - sx::iota(m.C);
    return sx::select(sx::abs(gap) <= 5, m.x - sx::cast<float>(sx::abs(gap)), sx::cast<float>(sx::max(gap, 3)));
  });
  CHECK(found.count(code::vector_loop) == 1);
  CHECK(!has_wide_lanes(found));
}

TEST_CASE("a result that the kernel reads again is not streamed") {
  const inspection found =
      inspect([](sx::graph& g, vectors& v) { g.map(v.N, [&](sx::index i) { v.a(i) *= v.b(i); }); });
  CHECK(found.count(code::plan_stream) == 0);
}

TEST_CASE("a result that is read later is streamed only beyond the caches, in tiles too") {
  const auto streams = [](int rows, bool is_read, bool is_tiled) {
    const inspection found([=](sx::graph& g) {
      const auto x = g.input<float>("x", rows, 1024);
      const auto out = g.output<float>("out", rows, 1024);
      const auto copy = g.map(rows, 1024, [&](sx::index i, sx::index j) { out(i, j) = x(i, j); });
      if (is_tiled) copy.tile(100, 300);
      if (is_read) g.output<float>("corner")() = out(0, 0);
    });
    return found.count(code::plan_stream) == 1;
  };
  for (const bool is_tiled : {false, true}) {
    CHECK(!streams(1024, false, is_tiled));
    CHECK(streams(4096, false, is_tiled));
    CHECK(!streams(4096, true, is_tiled));
    CHECK(streams(16'384, true, is_tiled));
  }
}

TEST_CASE("a store is aligned unless that would move the terms of a floating sum to other lanes") {
  const auto aligned_with_sum = [](auto zero) {
    return inspection([=](sx::graph& g) {
      const matrices m{g};
      const auto sums = g.output<decltype(zero)>("sums", m.R);
      g.map(m.R, [&](sx::index i) {
        auto sum = g.local<decltype(zero)>(zero);
        g.map(m.C, [&](sx::index j) {
          m.out(i, j) = m.x(i, j);
          sum += m.x(i, j);
        });
        sums(i) = sum;
      });
    });
  };
  CHECK(aligned_with_sum(0).count(code::align) == 1);
  CHECK(aligned_with_sum(0.0f).count(code::align) == 0);
}
