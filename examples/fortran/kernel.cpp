// A kernel with a C interface, for Fortran to call on its own arrays.
#include <cstdio>
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

// [kernel]
constexpr void laplacian(sx::graph& g) {
  auto M = g.symbol("M"), N = g.symbol("N");
  auto u = g.input<double>("u", M + 2, N + 2).layout(sx::layout::column_major);
  auto out = g.output<double>("out", M, N).layout(sx::layout::column_major);
  g.map(M, N, [&](sx::index i, sx::index j) {
    out(i, j) = u(i, j + 1) + u(i + 2, j + 1) + u(i + 1, j) + u(i + 1, j + 2) - 4 * u(i + 1, j + 1);
  });
}

// No exception may reach Fortran.
extern "C" int laplacian_of(const double* u, double* out, int m, int n) noexcept try {
  thread_local auto run = sx::compile<laplacian>();
  run(sx::view(u, m + 2, n + 2).column_major(), sx::view(out, m, n).column_major());
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
// [/kernel]
