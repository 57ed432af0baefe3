// The fixed cost of a call: binding and checking the arguments of a program on 16 cells.
#include <benchmark/benchmark.h>

#include <numeric>
#include <sdfgxx/sdfgxx.hpp>
#include <vector>

#include "allocation_count.hpp"

namespace sx = sdfgxx;

namespace {

constexpr void scale_and_add(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto y = g.input<float>("y", N);
  auto out = g.output<float>("out", N);
  auto scaled = g.transient<float>("scaled", N);
  g.map(N, [&](sx::index i) { scaled(i) = 2 * x(i); });
  g.map(N, [&](sx::index i) { out(i) = scaled(i) + y(i); });
}

void small_call(benchmark::State& state) {
  const std::size_t at_start = allocation_count();
  std::vector<float> x(16), y(16, 1), out(16);
  if (allocation_count() == at_start) return state.SkipWithError("operator new is not being counted");
  std::iota(x.begin(), x.end(), 0.0f);

  auto run = sx::compile<scale_and_add>();
  run(x, y, out);
  for (std::size_t i = 0; i < out.size(); ++i)
    if (out[i] != 2 * x[i] + y[i]) return state.SkipWithError("the result is wrong");

  const std::size_t before_repeats = allocation_count();
  for ([[maybe_unused]] auto iteration : state) {
    // Otherwise the compiler could check the shapes once, outside the loop.
    benchmark::DoNotOptimize(x);
    benchmark::DoNotOptimize(y);
    benchmark::DoNotOptimize(out);
    run(x, y, out);
    benchmark::ClobberMemory();
  }
  if (allocation_count() != before_repeats) state.SkipWithError("a repeat call allocates");
}

BENCHMARK(small_call)->UseRealTime()->Unit(benchmark::kNanosecond);

}  // namespace
