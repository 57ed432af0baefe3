// The tutorial's stencil on many ranks.
// [program]
#include <sdfgxx/mpi.hpp>
namespace sx = sdfgxx;

constexpr void smooth(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto u = g.inout<double>("u", H + 2, W + 2);  // This rank's block, and one layer of ghost cells.
  // [two_lines]
  auto grid = g.cartesian<2>("grid");
  grid.distribute(u, 1);
  // [/two_lines]
  auto at = [&](int y, int x) { return u.slice({1 + y, H + 1 + y}, {1 + x, W + 1 + x}); };
  g.loop(100, [&](sx::index) { at(0, 0) = 0.25 * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)); });
}
// [/program]

#include <cmath>
#include <vector>

// Smoothing on a torus keeps the sum of all cells, and spreads the first rank's to the others.
int main() {
  // [call]
  int threading = 0, ranks = 0, extents[2]{}, periodic[2]{1, 1};
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, extents);
  MPI_Comm grid = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_WORLD, 2, extents, periodic, 0, &grid);

  int rank = 0;
  MPI_Comm_rank(grid, &rank);
  std::vector<double> block(10 * 10, rank == 0 ? 1 : 0);
  sx::run<smooth>(sx::view(block.data(), 10, 10), grid);
  // [/call]

  double own = 0, total = 0;
  for (int y = 1; y < 9; ++y)
    for (int x = 1; x < 9; ++x) own += sx::view(block.data(), 10, 10)(y, x);
  MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, grid);
  MPI_Comm_free(&grid);
  MPI_Finalize();
  return std::abs(total - 64) < 1e-9 && own > 32.0 / ranks ? 0 : 1;
}
