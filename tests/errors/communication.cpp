// Faults in messages and halos.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void communicate(sx::graph& g) {
  auto N = g.symbol("N");
  auto line = g.cartesian<1>("line");
  auto a = g.inout<float>("a", N), b = g.inout<float>("b", N);
  line.distribute(a, 1);
  auto receiving = line.irecv(b, 0, 0);
#if FAULT == 1
  a(0) = b(0);  // error 1: a receive buffer read, in flight
#elif FAULT == 2
  [[maybe_unused]] auto sending = line.isend(a, 0, 0);  // error 2: may never be waited for
#endif
  receiving.wait();
#if FAULT == 3
  g.map(N, [&](sx::index) { line.barrier(); });  // error 3: a message stands in a map
#elif FAULT == 4
  g.while_([&] { return a(1) > 0; }, [&] { a(1) = a(0); });  // error 4: a condition that may differ between ranks
#elif FAULT == 5
  line.allreduce(a, sx::cast<double>(b), sx::plus);  // error 5: different element types
#elif FAULT == 6
  line.allreduce(a.slice({0, 3}), b.slice({0, 4}), sx::plus);  // error 6: these shapes can never agree
#elif FAULT == 7
  line.distribute(b, sx::halo{1, 1, 1});  // error 7: no such axis
#endif
}

static_assert(sx::stats<communicate>.messages == 1);

#if FAULT == 8
void run(sx::view<float, 1> a, sx::view<float, 1> b) {
  sx::run<communicate>(0, a, b);  // error 8: a communicator needs <sdfgxx/mpi.hpp>
}
#endif
