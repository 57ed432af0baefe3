// What hints change in the plan, and how it resolves conflicts.
#include <algorithm>

#include "inspection.hpp"

using sx::detail::act;
using sx::detail::code;
using sx::detail::op;

namespace {

// A producer too dear to recompute unasked, and a consumer that reaches too far for a window.
inspection hinted(const std::invocable<sx::map_hints, sx::map_hints> auto& hint, int terms = 20) {
  return inspect([&](sx::graph& g, vectors& v) {
    const auto producer = g.map(v.N, [&](sx::index i) {
      sx::value<float> x = v.a(i);
      for (int term = 0; term < terms; ++term) x = sx::tanh(x);
      v.t(i) = x;
    });
    hint(producer, g.map({1, v.N - 1}, [&](sx::index i) { v.b(i) = v.t(i - 1) + v.t(v.N - i); }));
  });
}

constexpr auto no_hint = [](sx::map_hints, sx::map_hints) {};

sx::detail::reduction reduction_in(const std::invocable<sx::graph&, vectors&> auto& body) {
  const sx::detail::plan made = inspect(body).plan();
  REQUIRE(made.reductions.size() == 1);
  return made.reductions[0];
}

}  // namespace

TEST_CASE("no_fusion keeps maps apart") {
  CHECK(hinted(no_hint, 1).stats.kernels == 1);
  for (const bool on_producer : {true, false}) {
    const inspection found = hinted([=](auto first, auto second) { (on_producer ? first : second).no_fusion(); }, 1);
    CHECK(found.stats.kernels == 2);
    CHECK(found.says("a hint keeps them apart"));
  }
}

TEST_CASE("compute_at fuses whatever it costs") {
  CHECK(hinted(no_hint).stats.kernels == 2);
  CHECK(hinted([](auto first, auto second) { first.compute_at(second, 1); }).stats.kernels == 1);
}

TEST_CASE("tile adds a loop") {
  const inspection found = hinted([](auto, auto second) { second.tile(256); });
  CHECK(found.count(act::map) == hinted(no_hint).count(act::map) + 1);
  CHECK(found.says("is tiled"));
}

TEST_CASE("schedule and named reach the kernel and the report") {
  const inspection found = hinted([](auto first, auto) { first.schedule(sx::schedule::sequential).named("squash"); });
  CHECK(found.plan().kernels[0].schedule == sx::schedule::sequential);
  CHECK(found.plan().kernels[1].schedule == sx::schedule::automatic);
  CHECK(found.says("the map 'squash'"));
}

TEST_CASE("a kernel has a vector version for the declared layout, and a scalar one for the others") {
  const inspection found = inspect([](sx::graph& g, vectors& v) { g.map(v.N, [&](sx::index i) { v.b(i) = v.a(i); }); });
  CHECK(found.plan().kernels[0].fast != found.plan().kernels[0].generic);
  CHECK(found.count(code::vector_loop) == 1);
  CHECK(found.count(code::loop) == 1);
}

TEST_CASE("only a target that data chooses may be atomic") {
  const auto sum = reduction_in([](sx::graph& g, vectors& v) { g.map(v.N, [&](sx::index i) { v.b(0) += v.a(i); }); });
  CHECK(sum.merge >= 0);
  CHECK_FALSE(sum.may_be_atomic);

  const auto histogram =
      reduction_in([](sx::graph& g, vectors& v) { g.map(v.N, [&](sx::index i) { v.b(sx::cast<int>(v.a(i))) += 1; }); });
  CHECK(histogram.merge >= 0);
  CHECK(histogram.may_be_atomic);
}

TEST_CASE("a histogram stays scalar, and its fast version has no atomics") {
  const inspection found =
      inspect([](sx::graph& g, vectors& v) { g.map(v.N, [&](sx::index i) { v.b(sx::cast<int>(v.a(i))) += 1; }); });
  CHECK(found.count(code::vector_loop) == 0);
  CHECK(found.count(code::streaming_loop) == 1);
  CHECK(found.count(code::atomic_update) == 1);
}

TEST_CASE("the workers of a row sum own their rows") {
  const auto rows = reduction_in([](sx::graph& g, vectors& v) {
    auto matrix = g.input<float>("matrix", v.N, v.N);
    g.map(v.N, v.N, [&](sx::index y, sx::index x) { v.b(y) += matrix(y, x); });
  });
  CHECK(rows.owned_axes == 0b01);
}

TEST_CASE("the interior of a row has no clamp, wrap or guard, and the map stays one that threads share") {
  const auto has_clean_interior = [](const std::invocable<vectors&, sx::index> auto& cell) {
    const inspection found = inspect([&](sx::graph& g, vectors& v) { g.map(v.N, [&](sx::index i) { cell(v, i); }); });
    const sx::detail::plan made = found.plan();
    const auto& loop = *std::ranges::find(made.instructions, code::vector_loop, &sx::detail::instruction::kind);
    for (int step = 0; step < loop.count; ++step) {
      const sx::detail::instruction& i = made.instructions[loop.first + step];
      if (i.guarded || i.count != 0 || i.operation == op::select || i.operation >= op::remainder) return false;
    }
    return found.says("is split") && found.stats.kernels == 1 && made.kernels[0].vector_axis == 0;
  };
  CHECK(has_clean_interior([](vectors& v, sx::index i) { v.b(i) = v.a(sx::clamp(i - 2, 0, v.N - 1)); }));
  CHECK(has_clean_interior(
      [](vectors& v, sx::index i) { v.b(i) = v.a((i + v.N - 1) % v.N) + v.a(sx::mod(i + 3, v.N)); }));
  CHECK(has_clean_interior([](vectors& v, sx::index i) { v.b(i) = v.a(sx::abs(i - 1)); }));
  CHECK(has_clean_interior([](vectors& v, sx::index i) { v.b(i) = v.a(sx::select(i == 0, v.N - 1, i - 1)); }));
  CHECK(has_clean_interior([](vectors& v, sx::index i) {
    v.g.if_(i == 0 || i == v.N - 1, [&] { v.b(i) = 0; }, [&] { v.b(i) = v.a(i - 1) + v.a(i + 1); });
  }));
}

TEST_CASE("a condition that is no thin boundary splits nothing") {
  const inspection found = inspect([](sx::graph& g, vectors& v) {
    g.map(v.N, [&](sx::index i) { g.if_(2 * i < v.N || i % 3 == 0, [&] { v.b(i) = v.a(i); }); });
  });
  CHECK(found.is_silent_on("is split"));
}

TEST_CASE("only a transient whose columns are walked, and whose rows would alias, is padded") {
  const auto pitch_of = [](int side, bool is_transposed) {
    const inspection found([=](sx::graph& g) {
      const auto a = g.inout<float>("a", side, side);
      const auto t = g.transient<float>("t", side, side);
      g.map(side, side, [&](sx::index y, sx::index x) { t(y, x) = 2 * a(y, x); }).no_fusion();
      g.map(side, side, [&](sx::index y, sx::index x) { a(y, x) = t(y, x) + (is_transposed ? t(x, y) : t(0, x)); });
    });
    return found.graph[found.graph.extent(2, 1)].immediate;
  };
  CHECK(pitch_of(1024, true) == 1040);
  CHECK(pitch_of(1024, false) == 1024);
  CHECK(pitch_of(1000, true) == 1000);
}
