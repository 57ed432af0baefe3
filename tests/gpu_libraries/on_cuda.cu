// Each kind of library call on sx::cuda, against the interpreter. It needs both libraries, and to run, a GPU.
#include <cmath>
#include <cstdio>
#include <sdfgxx/sdfgxx.hpp>
#include <vector>

namespace sx = sdfgxx;

// All programs take the same arguments, so that one function can run each.
struct operands {
  sx::index N;
  sx::array<sx::half, 3> x, w, y;

  constexpr explicit operands(sx::graph& g)
      : N(g.symbol("N")),
        x(g.input<sx::half>("x", 2, N, N)),
        w(g.input<sx::half>("w", N, N, N)),
        y(g.output<sx::half>("y", 2, N, N)) {}
};

constexpr void batched_product(sx::graph& g) {
  operands m{g};
  m.y = sx::gelu(sx::matmul(m.x, sx::transpose(m.w.slice({0, 2}))));
}

constexpr void linear_layer(sx::graph& g) {
  operands m{g};
  m.y = sx::relu(sx::matmul(m.x, m.w[0]) + m.w[1][0]);
}

constexpr void convolution(sx::graph& g) {
  operands m{g};
  m.y = sx::relu(sx::conv(m.x, m.w.slice(sx::all, sx::all, {0, 3}), m.w[3][0], {.padding = 1}));
}

constexpr void attention(sx::graph& g) {
  operands m{g};
  m.y = sx::attention(m.x, m.w.slice({0, 2}), m.w.slice({2, 4}), {.causal = true});
}

constexpr int side = 64;

std::vector<sx::half> result_of(auto&& run) {
  std::vector<sx::half> w(side * side * side), x(2 * side * side), y(x.size());
  for (std::size_t i = 0; i < w.size(); ++i) w[i] = x[i % x.size()] = sx::half(static_cast<float>(i * i % 17) / 8 - 1);
  x[5] = sx::half(NAN);
  run(sx::view(x.data(), 2, side, side), sx::view(w.data(), side, side, side), sx::view(y.data(), 2, side, side));
  return y;
}

template <auto Program, sx::options Options = sx::options{}>
bool agrees(const char* name) {
  static_assert(sx::stats<Program, sx::cuda, Options>.library_calls == 1);
  const std::vector<sx::half> found = result_of(sx::compile<Program, sx::cuda, Options>());
  const std::vector<sx::half> expected = result_of(sx::compile<Program, sx::interpreter>());
  int wrong = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const float got = found[i], want = expected[i];
    wrong += (std::isnan(want) ? std::isnan(got) : std::abs(got - want) <= 0.004F * (1 + std::abs(want))) ? 0 : 1;
  }
  if (wrong != 0) std::printf("%s: %d cells differ from the interpreter's\n", name, wrong);
  return wrong == 0;
}

int main() try {
  const bool results[]{agrees<batched_product>("batched product"), agrees<linear_layer>("linear layer"),
                       agrees<convolution>("convolution"), agrees<attention, sx::options{.tf32 = true}>("attention")};
  for (const bool is_right : results)
    if (!is_right) return 1;
} catch (const sx::error& failure) {
  std::puts(failure.what());
  return 1;
}
