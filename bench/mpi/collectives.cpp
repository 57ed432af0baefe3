// A whole call that holds one collective, against the bare MPI call, at 1 MB.
#include <sdfgxx/mpi.hpp>

#include "timing.hpp"

namespace sx = sdfgxx;

namespace {

constexpr int cells = (1 << 20) / sizeof(double), half = cells / 2;

enum kind { allreduce, allreduce_max, reduce, reduce_scatter, broadcast, allgather, alltoall };

template <kind Kind>
constexpr void collective(sx::graph& g) {
  auto N = g.symbol("N"), M = g.symbol("M");
  auto world = g.communicator("world");
  auto from = g.input<double>("from", N), to = g.inout<double>("to", M);
  if (Kind == allreduce) world.allreduce(to, from, sx::plus);
  if (Kind == allreduce_max) world.allreduce(to, from, sx::max);
  if (Kind == reduce) world.reduce(to, from, sx::plus, 0);
  if (Kind == reduce_scatter) world.reduce_scatter(to, from, sx::plus);
  if (Kind == broadcast) world.broadcast(to, 0);
  if (Kind == allgather) world.allgather(to, from);
  if (Kind == alltoall) world.alltoall(to, from);
}

template <kind Kind>
void compare(const char* name, int sent, int received, const std::invocable<const double*, double*> auto& bare) {
  sx::buffer<double, 1> from(sent), to(received);
  for (int i = 0; i < sent; ++i) from.data()[i] = i % 13 * (1 + own_rank());
  auto run = sx::compile<collective<Kind>>();
  const std::vector<std::function<void()>> both{[&] { bare(from.data(), to.data()); },
                                                [&] { run(MPI_COMM_WORLD, from, to); }};
  std::vector<std::vector<double>> results;
  for (const auto& work : both) {
    std::fill_n(to.data(), received, 1 + own_rank());
    work();
    results.emplace_back(to.data(), to.data() + received);
  }
  require_agreement(results[0] == results[1], name);
  const std::vector<double> seconds = seconds_of(1001, both);
  if (own_rank() == 0)
    std::printf("| %s | %.1f | %.1f | %.3f |\n", name, 1e6 * seconds[0], 1e6 * seconds[1], seconds[1] / seconds[0]);
}

}  // namespace

void time_collectives() {
  if (own_rank() == 0) std::puts("\n| Collective at 1 MB | MPI, us | sdfgxx | Ratio |\n|---|--:|--:|--:|");
  MPI_Comm all = MPI_COMM_WORLD;
  MPI_Datatype type = MPI_DOUBLE;
  compare<allreduce>("allreduce, sum", cells, cells,
                     [&](auto from, auto to) { MPI_Allreduce(from, to, cells, type, MPI_SUM, all); });
  compare<allreduce_max>("allreduce, maximum", cells, cells,
                         [&](auto from, auto to) { MPI_Allreduce(from, to, cells, type, MPI_MAX, all); });
  compare<reduce>("reduce", cells, cells,
                  [&](auto from, auto to) { MPI_Reduce(from, to, cells, type, MPI_SUM, 0, all); });
  compare<reduce_scatter>("reduce_scatter", cells, half,
                          [&](auto from, auto to) { MPI_Reduce_scatter_block(from, to, half, type, MPI_SUM, all); });
  compare<broadcast>("broadcast", cells, cells, [&](auto, auto to) { MPI_Bcast(to, cells, type, 0, all); });
  compare<allgather>("allgather", cells, 2 * cells,
                     [&](auto from, auto to) { MPI_Allgather(from, cells, type, to, cells, type, all); });
  compare<alltoall>("alltoall", cells, cells,
                    [&](auto from, auto to) { MPI_Alltoall(from, half, type, to, half, type, all); });
}
