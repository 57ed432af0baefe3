// A warm box cools through its faces, cut into a block for each rank. Two lines make the stencil a distributed one.
#include <cmath>
#include <cstdio>
#include <numbers>
#include <sdfgxx/mpi.hpp>

namespace sx = sdfgxx;

namespace {

constexpr void heat(sx::graph& g) {
  auto I = g.symbol("I"), J = g.symbol("J"), K = g.symbol("K");
  auto grid = g.cartesian<3>("grid");
  auto u = g.inout<double>("u", I, J, K);
  auto steps = g.scalar<int>("steps");
  grid.distribute(u, 1);

  auto at = [&](int i, int j, int k) { return u.slice({1 + i, I - 1 + i}, {1 + j, J - 1 + j}, {1 + k, K - 1 + k}); };
  g.loop(steps, [&](sx::index) {
    auto around = at(-1, 0, 0) + at(1, 0, 0) + at(0, -1, 0) + at(0, 1, 0) + at(0, 0, -1) + at(0, 0, 1);
    at(0, 0, 0) = 0.25 * at(0, 0, 0) + 0.125 * around;
  });
}

constexpr int whole[] = {61, 70, 83}, steps = 100;

double angle_per_cell(int axis) { return std::numbers::pi / (whole[axis] + 1); }

struct block {
  MPI_Comm grid = MPI_COMM_NULL;
  int first[3]{}, cells[3]{};

  block() {
    int ranks = 0, shape[3]{}, periodic[3]{}, place[3]{};
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 3, shape);
    MPI_Cart_create(MPI_COMM_WORLD, 3, shape, periodic, 0, &grid);
    MPI_Cart_get(grid, 3, shape, periodic, place);
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = whole[axis] * place[axis] / shape[axis];
      cells[axis] = whole[axis] * (place[axis] + 1) / shape[axis] - first[axis];
    }
  }

  // With a sine along each axis, the box keeps its shape and fades by a known factor in each step.
  void for_each_cell(const std::invocable<int, int, int, double> auto& visit) const {
    auto sine = [&](int axis, int at) { return std::sin((first[axis] + at) * angle_per_cell(axis)); };
    for (int i = 1; i <= cells[0]; ++i)
      for (int j = 1; j <= cells[1]; ++j)
        for (int k = 1; k <= cells[2]; ++k) visit(i, j, k, sine(0, i) * sine(1, j) * sine(2, k));
  }
};

}  // namespace

int main(int argc, char** argv) {
  int threading = 0, rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  block own;
  sx::buffer<double, 3> u(own.cells[0] + 2, own.cells[1] + 2, own.cells[2] + 2);
  own.for_each_cell([&](int i, int j, int k, double shape) { u.view()(i, j, k) = shape; });

  sx::run<heat>(own.grid, u, steps);

  double fading = 1;
  for (int axis = 0; axis < 3; ++axis) fading -= 0.25 * (1 - std::cos(angle_per_cell(axis)));
  fading = std::pow(fading, steps);
  int wrong = 0;
  own.for_each_cell([&](int i, int j, int k, double shape) {
    wrong += std::abs(u.view()(i, j, k) - fading * shape) < 1e-12 ? 0 : 1;
  });
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, own.grid);
  MPI_Comm_rank(own.grid, &rank);
  if (rank == 0) std::printf("After %d steps, %d cells differ from the exact solution.\n", steps, wrong);
  MPI_Comm_free(&own.grid);
  MPI_Finalize();
  return wrong == 0 ? 0 : 1;
}
