#include <sdfgxx/sdfgxx.hpp>
#include <vector>

#ifdef WITH_MPI
#include <sdfgxx/mpi.hpp>
#endif

#ifdef WITH_SIMT
#include <sdfgxx/simt.hpp>
using target = sdfgxx::simt;
#else
using target = sdfgxx::cpu;
#endif

namespace sx = sdfgxx;

// Deeper than either compiler allows by default, so this compiles only if the target passes its limits on.
constexpr int depth(int levels) { return levels == 0 ? 0 : 1 + depth(levels - 1); }
static_assert(depth(600) == 600);

constexpr void square(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N, N);
  g.output<float>("y", N, N) = sx::matmul(x, x);
}

#if defined(WITH_BLAS) && !defined(WITH_SIMT)
static_assert(sx::stats<square>.library_calls == 1);
#endif
#ifdef WITH_HIP
[[maybe_unused]] sx::executable<square, sx::hip> on_device;
#endif

int main() {
#ifdef WITH_MPI
  if (int is_up = 1; MPI_Initialized(&is_up) != MPI_SUCCESS || is_up != 0) return 1;
#endif
  std::vector<float> x{1, 2, 3, 4}, y(4);
  sx::run<square, target>(sx::view(x.data(), 2, 2), sx::view(y.data(), 2, 2));
  return y == std::vector<float>{7, 10, 15, 22} ? 0 : 1;
}
