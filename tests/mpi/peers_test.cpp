// Sends and receives, and how an executable gets on with the application's communicators.
#include "ranks.hpp"

namespace {

// The halo of a line, by hand. The interior is computed while the ends are in flight.
constexpr void smooth_by_hand(sx::graph& g) {
  auto N = g.symbol("N");
  auto line = g.cartesian<1>("line");
  auto u = g.inout<int>("u", N + 2), out = g.output<int>("out", N);
  const auto smooth = [&](sx::index i) { out(i) = u(i) + u(i + 1) + u(i + 2); };
  const auto low = line.neighbor(0, -1), high = line.neighbor(0, +1);
  const auto first = line.irecv(u[0], low, 1), second = line.irecv(u[N + 1], high, 2);
  const auto third = line.isend(u[1], low, 2), fourth = line.isend(u[N], high, 1);
  g.map({1, N - 1}, smooth);
  for (const sx::request* own : {&first, &second, &third, &fourth, &first}) own->wait();
  smooth(0);
  smooth(N - 1);
}

constexpr void ring_of_references(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto a = g.inout<int>("a", N), sum = g.inout<int>("sum", N);
  auto b = g.transient<int>("b", N);
  auto held = g.reference<int, 1>("held"), arriving = g.reference<int, 1>("arriving");
  held.bind(a);
  arriving.bind(b);
  g.loop(world.size(), [&](sx::index) {
    const auto receiving = world.irecv(arriving, sx::mod(world.rank() - 1, world.size()), 0);
    const auto sending = world.isend(held, sx::mod(world.rank() + 1, world.size()), 0);
    sum = 10 * sum + held;
    g.swap(held, arriving);
    receiving.wait();
    sending.wait();
  });
}

constexpr void places(sx::graph& g) {
  auto grid = g.cartesian<2>("grid");
  auto out = g.output<long>("out", 2, 4);
  for (int d = 0; d < 2; ++d) {
    out(d, 0) = grid.coord(d);
    out(d, 1) = grid.extent(d);
    out(d, 2) = grid.neighbor(d, -1);
    out(d, 3) = grid.neighbor(d, +1);
  }
}

constexpr void rotate(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto a = g.inout<int>("a", N);
  world.sendrecv(a, sx::mod(world.rank() - 1, world.size()), a, sx::mod(world.rank() + 1, world.size()));
}

// Each side of the branch has a collective of its own.
constexpr void root_chooses(sx::graph& g) {
  auto world = g.communicator("world");
  auto a = g.inout<int>("a", 2);
  g.if_(world.rank() == 0, [&] { world.broadcast(a[0], 0); }, [&] { world.broadcast(a[1], 0); });
}

}  // namespace

TEST_CASE("cells beside a buffer may be used in flight, tags are matched, and a negative peer is nobody") {
  for (const int periodic : {0, 1}) {
    const grid_of_ranks t({periodic});
    const int n = 5, length = n * t.size;
    const auto cell = [&](int at) { return periodic == 0 && (at < 0 || at >= length) ? -7 : (at + length) % length; };
    auto u = cells_from(n + 2, [&](int i) { return i == 0 || i > n ? -7 : n * t.rank + i - 1; });
    std::vector<int> out(n);
    t.run<smooth_by_hand>(u, out);
    CHECK(out ==
          cells_from(n, [&](int i) { return cell(n * t.rank + i - 1) + n * t.rank + i + cell(n * t.rank + i + 1); }));
  }
}

TEST_CASE("a message keeps to the cells that its reference had when it started") {
  const team t;
  std::vector<int> a(3000, t.rank), sum(3000);
  t.run<ring_of_references>(a, sum);
  int wanted = 0;
  for (int turn = 0; turn < t.size; ++turn) wanted = 10 * wanted + (t.rank - turn + t.size) % t.size;
  CHECK(sum == std::vector<int>(3000, wanted));
}

TEST_CASE("a grid's places are MPI's") {
  const grid_of_ranks t({0, 1});
  std::vector<long> out(8), wanted;
  t.run<places>(sx::view(out.data(), 2, 4));
  for (std::size_t d = 0; d < 2; ++d) {
    int low = 0, high = 0;
    MPI_Cart_shift(t.all, int(d), 1, &low, &high);
    for (const int number : {t.coord[d], t.extent[d], low, high})
      wanted.push_back(number == MPI_PROC_NULL ? -1 : number);
  }
  CHECK(out == wanted);
}

TEST_CASE("the application's own messages are never matched") {
  const team t;
  int own = -1, is_done = 0;
  MPI_Request waiting = MPI_REQUEST_NULL;
  MPI_Irecv(&own, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, t.all, &waiting);
  std::vector<int> a{t.rank};
  t.run<rotate>(a);
  CHECK(a[0] == t.left());
  MPI_Test(&waiting, &is_done, MPI_STATUS_IGNORE);
  CHECK(is_done == 0);
  MPI_Cancel(&waiting);
  MPI_Wait(&waiting, MPI_STATUS_IGNORE);
}

TEST_CASE("an executable may be copied, and called with any communicator, by name too") {
  const team t;
  auto run = sx::compile<rotate, target>();
  std::vector<int> a(1000, t.rank);
  run(sx::arg<"a">(a), sx::arg<"world">(t.all));
  const std::size_t bytes = run.workspace_bytes();
  CHECK(bytes >= 4000);
  auto copy = run;
  copy(MPI_COMM_SELF, a);
  run(MPI_COMM_SELF, a);
  CHECK(a == std::vector<int>(1000, t.left()));
  CHECK(run.workspace_bytes() == bytes);
}

TEST_CASE("ranks may come to one collective by different ways") {
  const team t;
  std::vector<int> a{10 + t.rank, -1};
  t.run<root_chooses>(a);
  CHECK(a == std::vector{10 + t.rank, t.rank == 0 ? -1 : 10});
}

#ifdef ON_SIMT
TEST_CASE("an NCCL communicator is made from an id's bytes, and may be passed bare or as a grid") {
  const team t;
  sx::nccl_communicator::id_bytes id = sx::nccl_communicator::make_id();
  MPI_Bcast(id.data(), sizeof id, MPI_BYTE, 0, t.all);
  CHECK(fails_with([&] { sx::nccl_communicator(std::span(id).first(5), 0, 1); }, "has 128 bytes, not 5"));
  sx::nccl_communicator made(id, t.rank, t.size);
  std::vector<int> a{t.rank};
  sx::run<rotate, target>(made.get(), a);
  CHECK(a[0] == t.left());
  CHECK(fails_with([&] { made.set_grid({{t.size}, {2}}); }, "places, but there are"));
  made.set_grid({{1}, {t.size, true}});
  std::vector<long> out(8);
  sx::run<places, target>(made, sx::view(out.data(), 2, 4));
  CHECK(out == std::vector<long>{0, 1, -1, -1, t.rank, t.size, t.left(), (t.rank + 1) % t.size});
}
#endif
