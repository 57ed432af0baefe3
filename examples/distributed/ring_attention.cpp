// Attention over a sequence that is too long for one rank. Each keeps its queries, and the keys and values go round the
// ring. The program reads as if it passed them on after using them; the overlap pass sends them first.
#include <cmath>
#include <cstdio>
#include <sdfgxx/mpi.hpp>
#include <vector>

namespace sx = sdfgxx;

namespace {

constexpr void ring_attention(sx::graph& g) {
  auto N = g.symbol("N"), D = g.symbol("D");
  auto ring = g.communicator("ring");
  auto queries = g.input<float>("queries", N, D);
  auto keys_and_values = g.input<float>("keys_and_values", 2, N, D);
  auto out = g.output<float>("out", N, D);
  auto held = g.transient<float>("held", 2, N, D), arriving = g.transient<float>("arriving", 2, N, D);
  auto peak = g.transient<float>("peak", N, 1), total = g.transient<float>("total", N, 1);
  auto higher = g.transient<float>("higher", N, 1), fading = g.transient<float>("fading", N, 1);
  auto weights = g.transient<float>("weights", N, N);

  held = keys_and_values;
  peak = -INFINITY;
  total = 0;
  out = 0;
  g.loop(ring.size(), [&](sx::index turn) {
    weights = sx::matmul(queries, sx::transpose(held[0])) / sx::sqrt(sx::cast<float>(D));
    higher = sx::max(peak, sx::amax<1>(weights, sx::keepdims));
    fading = sx::exp(peak - higher);
    weights = sx::exp(weights - higher);
    total = fading * total + sx::sum<1>(weights, sx::keepdims);
    out = fading * out + sx::matmul(weights, held[1]);
    peak = higher;

    auto goes_on = turn + 1 < ring.size();
    auto beside = [&](int steps) { return sx::select(goes_on, sx::mod(ring.rank() + steps, ring.size()), -1); };
    ring.sendrecv(arriving, beside(-1), held, beside(1));
    g.if_(goes_on, [&] { held = arriving; });
  });
  out /= total;
}

constexpr int rows = 96, depth = 32;

float cell(int which, int position, int d) {
  return std::sin(float(1 + which) * 0.37F * float(position) + float(d * d));
}

double expected(int query, int d, int length) {
  double sum = 0, total = 0;
  for (int key = 0; key < length; ++key) {
    double score = 0;
    for (int e = 0; e < depth; ++e) score += cell(2, query, e) * cell(0, key, e);
    const double weight = std::exp(score / std::sqrt(depth));
    sum += weight * cell(1, key, d);
    total += weight;
  }
  return sum / total;
}

}  // namespace

int main(int argc, char** argv) {
  int threading = 0, ranks = 0, rank = 0, wrong = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  sx::buffer<float, 2> queries(rows, depth), out(rows, depth);
  sx::buffer<float, 3> keys_and_values(2, rows, depth);
  for (int i = 0; i < rows; ++i)
    for (int d = 0; d < depth; ++d) {
      queries.view()(i, d) = cell(2, rows * rank + i, d);
      for (const int which : {0, 1}) keys_and_values.view()(which, i, d) = cell(which, rows * rank + i, d);
    }

  sx::run<ring_attention>(MPI_COMM_WORLD, queries, keys_and_values, out);

  for (int i = 0; i < rows; ++i)
    for (int d = 0; d < depth; ++d)
      wrong += std::abs(out.view()(i, d) - expected(rows * rank + i, d, rows * ranks)) < 1e-4 ? 0 : 1;
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) std::printf("Over %d positions, %d cells differ from plain attention.\n", rows * ranks, wrong);
  MPI_Finalize();
  return wrong == 0 ? 0 : 1;
}
