// It needs 4.3 GB on two ranks, so it runs only when it is asked for.
#include "ranks.hpp"

namespace {

constexpr void pass_on_and_back(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto a = g.inout<char>("a", N);
  g.if_(world.rank() == 0, [&] { world.send(a, 1, 0); }, [&] { world.recv(a, 0, 0); });
  g.if_(world.rank() == 1, [&] { a(N - 2) = a(N - 1); });
  world.broadcast(a, 1);
}

}  // namespace

TEST_CASE("a message may have more than 2^31 cells" * doctest::skip()) {
  const team t;
  std::vector<char> a((std::size_t{1} << 31) + 5);
  if (t.rank == 0) a.front() = a[a.size() / 2] = a.back() = 7;
  t.run<pass_on_and_back>(a);
  CHECK((a.front() == 7 && a[a.size() / 2] == 7 && a.back() == 7 && a[a.size() - 2] == 7 && a[a.size() - 3] == 0));
}
