// Two maps and a tasklet, fused, as one GPU kernel. Its body comes from the evaluator that the CPU uses.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

struct soften {
  constexpr float operator()(float x) const { return x / (1 + x * x); }
};

constexpr void scale_and_soften(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto y = g.output<float>("y", N);
  auto scaled = g.transient<float>("scaled", N);
  g.map(N, [&](sx::index i) { scaled(i) = 2 * x(i); });
  g.map(N, [&](sx::index i) { y(i) = sx::tasklet(soften{}, scaled(i)); });
}

using program = sx::detail::planned_program<sx::detail::final_stage<&scale_and_soften, sx::cpu, sx::options{}>, false>;
static_assert(program::code.kernels.size == 1);
constexpr int routine = program::code.kernels[0].generic;

// The passes on stencils must be constant expressions to this compiler too.
constexpr void smooth_in_time(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<float>("a", N);
  auto b = g.inout<float>("b", N);
  auto t = g.transient<float>("t", N);
  g.loop(N, [&](sx::index) {
    g.map(N, [&](sx::index i) { t(i) = sx::exp(a(i)); });
    g.map(N, [&](sx::index i) { b(i) = t(i) + t(sx::max(i - 1, 0)); });
    g.map(N, [&](sx::index i) { a(i) = b(sx::mod(i + 1, N)); });
  });
}
static_assert(sx::stats<smooth_in_time>.transients == 0);

// Each thread's share of the box is one cell.
struct gpu_thread {
  sx::detail::array_state* table;
  std::int64_t cell;

  SDFGXX_PORTABLE sx::detail::array_state* arrays() const { return table; }
  SDFGXX_PORTABLE std::int64_t box_begin(std::int64_t) const { return cell; }
  SDFGXX_PORTABLE std::int64_t box_end(std::int64_t) const { return cell + 1; }
};

__global__ void probe(sx::detail::array_state* table, std::int64_t cells) {
  const std::int64_t cell = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (cell < cells) sx::detail::run_routine<program, routine>(gpu_thread{table, cell});
}
