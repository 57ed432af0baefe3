// Solves Poisson's equation on a square by conjugate gradients, with a band of rows on each rank. The loop's condition
// comes from an all-reduce, so the exchange may stand inside it.
#include <cmath>
#include <cstdio>
#include <sdfgxx/mpi.hpp>

namespace sx = sdfgxx;

namespace {

constexpr void solve(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto bands = g.cartesian<1>("bands");
  auto b = g.input<double>("b", H, W);
  auto x = g.output<double>("x", H, W);
  auto tolerance = g.scalar<double>("tolerance");
  auto iterations = g.output<int>("iterations");
  auto r = g.transient<double>("r", H, W), q = g.transient<double>("q", H, W);
  auto framed = g.transient<double>("p", H + 2, W + 2);
  bands.distribute(framed, 1);

  auto p = [&](int dy = 0, int dx = 0) { return framed.slice({1 + dy, H + 1 + dy}, {1 + dx, W + 1 + dx}); };
  auto dot = [&](const auto& left, const auto& right) -> sx::value<double> {
    auto total = g.local<double>(0);
    bands.allreduce(total, sx::sum(left * right), sx::plus);
    return total;
  };

  framed = 0;
  x = 0;
  r = b;
  p() = b;
  auto residual = g.local<double>(dot(r, r));
  auto count = g.local<int>(0);
  g.while_([&] { return residual > tolerance * tolerance && count < 10'000; },
           [&] {
             q = 4 * p() - p(-1, 0) - p(1, 0) - p(0, -1) - p(0, 1);
             auto step = residual / dot(p(), q);
             x += step * p();
             r -= step * q;
             auto next = dot(r, r);
             p() = r + next / residual * p();
             residual = next;
             count += 1;
           });
  iterations() = count;
}

constexpr int side = 150;

// Zero on the boundary.
double solution(int y, int x) { return y < 0 || y == side || x < 0 || x == side ? 0 : std::sin(0.1 * y * x); }

}  // namespace

int main(int argc, char** argv) {
  int threading = 0, ranks = 0, rank = 0, periodic = 0, iterations = 0, wrong = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm bands = MPI_COMM_NULL;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &bands);
  MPI_Comm_rank(bands, &rank);

  const int top = side * rank / ranks, rows = side * (rank + 1) / ranks - top;
  sx::buffer<double, 2> b(rows, side), found(rows, side);
  for (int y = top; y < top + rows; ++y)
    for (int x = 0; x < side; ++x)
      b.view()(y - top, x) =
          4 * solution(y, x) - solution(y - 1, x) - solution(y + 1, x) - solution(y, x - 1) - solution(y, x + 1);

  sx::run<solve>(bands, b, found, 1e-10, sx::view(&iterations));

  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < side; ++x) wrong += std::abs(found.view()(y, x) - solution(top + y, x)) < 1e-8 ? 0 : 1;
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, bands);
  if (rank == 0) std::printf("After %d iterations, %d cells differ from the solution.\n", iterations, wrong);
  MPI_Comm_free(&bands);
  MPI_Finalize();
  return wrong == 0 ? 0 : 1;
}
