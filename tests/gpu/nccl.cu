// Every call that the library makes to NCCL, on one rank. It needs no MPI.
#include <cmath>
#include <cstdio>
#include <sdfgxx/nccl.hpp>
#include <vector>

namespace sx = sdfgxx;

#ifdef __HIP__
using target = sx::hip;
#else
using target = sx::cuda;
#endif

constexpr void every_message(sx::graph& g) {
  auto N = g.symbol("N");
  auto ring = g.cartesian<1>("ring");
  auto a = g.inout<float>("a", 9, N);
  ring.allreduce(a[1], a[0], sx::max);
  ring.reduce(a[2], a[1], sx::average, 0);
  ring.reduce_scatter(a[3], a[2], sx::plus);
  ring.allgather(a[4], a[3]);
  ring.barrier();
  ring.alltoall(a[5], a[4].slice({N - 1, -1, -1}));
  ring.broadcast(a[5], 0);
  ring.sendrecv(a[6], ring.neighbor(0, -1), a[5].slice({N - 1, -1, -1}), ring.neighbor(0, 1));
  ring.allreduce(a[7], a[6], [](auto x, auto y) { return x - y; });
  ring.distribute(a, 1);
  a[1] = a[0];
}

int main() try {
  constexpr int n = 1000;
  sx::nccl_communicator ring(sx::nccl_communicator::make_id(), 0, 1);
  ring.set_grid({{1, true}});
  std::vector<float> a(9 * n);
  for (int i = 0; i < n; ++i) a[i] = float(i - 500);
  sx::run<every_message, target>(ring, sx::view(a.data(), 9, n));
  int wrong = 0;
  for (int i = 0; i < 8 * n; ++i) wrong += a[i] == float(i % n - 500) ? 0 : 1;
  std::printf("Over NCCL on one rank, %d cells are wrong.\n", wrong);
  return wrong == 0 ? 0 : 1;
} catch (const sx::error& failure) {
  std::puts(failure.what());
  return 1;
}
