#include <sdfgxx/sdfgxx.hpp>
#include <vector>

#ifdef WITH_MPI
#include <sdfgxx/mpi.hpp>
#endif

#ifdef ON_SIMT
#include <sdfgxx/simt.hpp>
using target = sdfgxx::simt;
#else
using target = sdfgxx::cpu;
#endif

namespace sx = sdfgxx;

// Deeper than either compiler allows by default, so this compiles only if the target passes its limits on.
constexpr int depth(int levels) { return levels == 0 ? 0 : 1 + depth(levels - 1); }
static_assert(depth(600) == 600);

constexpr void twice(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.inout<int>("x", N);
  g.map(N, [&](sx::index i) { x(i) = 2 * x(i); });
}

int main() {
  std::vector<int> x{1, 2, 3};
  sx::run<twice, target>(x);
  return x == std::vector<int>{2, 4, 6} ? 0 : 1;
}
