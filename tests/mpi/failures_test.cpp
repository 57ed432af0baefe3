// Whatever goes wrong on one rank, all throw, none hangs, and the next call works.
#include "ranks.hpp"

namespace {

constexpr void add_up(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto root = g.scalar<short>("root");
  auto x = g.input<int>("x", N), sum = g.output<int>("sum", N);
  sum = 0;
  world.reduce(sum, x, sx::plus, root);
}

constexpr void repeat(sx::graph& g) {
  auto world = g.communicator("world");
  auto turns = g.scalar<int>("turns");
  auto a = g.inout<int>("a", 1);
  g.loop(turns, [&](sx::index) { world.allreduce(a, a, sx::plus); });
}

// Long messages, so that a send too is still under way when its peer fails.
constexpr void fail_at_some_point(sx::graph& g) {
  auto N = g.symbol("N");
  auto line = g.cartesian<1>("line");
  auto passes = g.scalar<bool>("passes");
  auto a = g.inout<int>("a", 3, N);
  auto point = g.input<int>("point");
  line.distribute(a, 1);
  g.require(point() != 0, "the first point");
  line.allreduce(a[1], a[1], sx::max);
  g.require(point() != 1, "the second point");
  g.if_(passes, [&] { line.sendrecv(a[1], line.neighbor(0, -1), a[1], line.neighbor(0, 1)); });
  g.require(point() != 2, "the third point");
  a[1] = a[0];
  g.require(point() != 3, "the last point");
}

constexpr void pass_to_first(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto tag = g.scalar<int>("tag");
  auto a = g.inout<int>("a", N);
  g.if_(world.rank() == 1, [&] { world.send(a, 0, 5); });
  g.if_(world.rank() == 0 && tag >= 0, [&] { world.recv(a, 1, tag); });
}

constexpr void rows_and_columns(sx::graph& g) {
  auto row = g.communicator("row"), column = g.communicator("column");
  auto a = g.inout<int>("a", 1);
  row.allreduce(a, a, sx::plus);
  g.require(a(0) > 0, "a positive sum");
  column.allreduce(a, a, sx::plus);
}

constexpr void shift_field(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto line = g.cartesian<1>("line");
  auto steps = g.scalar<int>("steps");
  auto a = g.inout<int>("a", H + 4, W);
  line.distribute(a, 2);
  g.loop(steps, [&](sx::index) { a.slice({2, H + 2}) = a.slice({0, H}); });
}

const char* own_or_others(bool is_own, const char* words) { return is_own ? words : "failed"; }

}  // namespace

TEST_CASE("a refusal on one rank is thrown on all, before anything is written") {
  const team t;
  auto run = sx::compile<add_up, target>();
  std::vector<int> x{1, 2}, sum{7, 7}, longer(3);
  CHECK(fails_with([&] { t.call(run, 0, x, t.is_last() ? longer : sum); }, own_or_others(t.is_last(), "has extent 3")));
  CHECK(
      fails_with([&] { t.call(run, t.is_last() ? 1 << 20 : 0, x, sum); }, own_or_others(t.is_last(), "does not fit")));
  CHECK(fails_with([&] { t.call(run, t.size, x, sum); }, "there is no rank"));
  if (t.size > 1) {
    CHECK(fails_with([&] { t.call(run, t.rank, x, sum); }, "differ in the cells or the root of this reduce"));
    const int n = t.is_last() ? 1 : 2;
    CHECK(fails_with([&] { t.call(run, 0, sx::view(x.data(), n), sx::view(sum.data(), n)); }, "differ in the cells"));
  }
  CHECK(sum == std::vector{7, 7});
  t.call(run, 0, x, sum);
  CHECK(sum[1] == (t.rank == 0 ? 2 * t.size : 0));
  CHECK(fails_with([&] { run(MPI_COMM_NULL, 0, x, sum); }, "MPI_COMM_NULL"));
}

TEST_CASE("ranks that run different programs, or different numbers of collectives, all throw") {
  const team t;
  if (t.size == 1) return;
  std::vector<int> a{1}, sum{0};
  CHECK(fails_with([&] { t.is_last() ? t.run<repeat>(1, a) : t.run<add_up>(0, a, sum); }, "different programs"));
  CHECK(fails_with([&] { t.run<repeat>(t.is_last() ? 1 : 2, a); },
                   t.is_last() ? "that this one has not" : "do not all come"));
  t.run<repeat>(1, a);
  CHECK(a[0] == t.size * t.size);
}

TEST_CASE("a failure midway reaches the ranks that wait in a collective, a message or an exchange") {
  const grid_of_ranks t({1});
  auto run = sx::compile<fail_at_some_point, target>();
  const int n = 20'000;
  const bool passes = !is_over_nccl();  // There a rank that waits for a peer cannot be called back.
  for (int point = 0; point <= 4; ++point) {
    std::vector<int> a(3 * n, t.rank);
    const int own = t.is_last() ? point : -1;
    const auto call = [&] { t.call(run, passes, sx::view(a.data(), 3, n), sx::view(&own)); };
    if (point < 4) {
      CHECK(fails_with(call, own_or_others(t.is_last(), " point")));
      if (point == 3) CHECK(a[n] == t.size - 1);  // What came before the failure has arrived when the call throws.
    } else {
      call();
      CHECK(a == cells_from(3 * n, [&](int i) { return i < 2 * n ? t.size - 1 : t.rank; }));
    }
  }
}

TEST_CASE("a message of another length, or one that nobody receives, fails and is not left for the next call") {
  const team t;
  if (t.size == 1 || is_over_nccl()) return;
  auto run = sx::compile<pass_to_first, target>();
  std::vector<int> a(3, 1);
  for (const int n : {1, 3})
    CHECK(fails_with([&] { t.call(run, 5, sx::view(a.data(), t.rank == 0 ? n : 2)); },
                     own_or_others(t.rank == 0, "bytes that the receiving")));
  CHECK(fails_with([&] { t.call(run, -1, a); }, "do not match"));
  CHECK(fails_with([&] { t.call(run, 40'000, a); }, own_or_others(t.rank == 0, "a tag is from 0 to 32767")));
  a.assign(3, 10 + t.rank);
  t.call(run, 5, a);
  CHECK(a[0] == (t.rank == 0 ? 11 : 10 + t.rank));
}

TEST_CASE("a failure crosses from one communicator to another") {
  const team t;
  if (t.size % 2 != 0) return;
  MPI_Comm row = MPI_COMM_NULL, column = MPI_COMM_NULL;
  MPI_Comm_split(t.all, t.rank / 2, 0, &row);
  MPI_Comm_split(t.all, t.rank % 2, 0, &column);
  auto run = sx::compile<rows_and_columns, target>();
  std::vector<int> a{1, 1};
  CHECK(fails_with([&] { run(row, column, sx::view(a.data(), t.is_last() ? 2 : 1)); },
                   own_or_others(t.is_last(), "has extent 2")));
  a = {t.is_last() ? -9 : 1};
  CHECK(fails_with([&] { run(row, column, a); }, own_or_others(t.rank / 2 == (t.size - 1) / 2, "a positive sum")));
  a = {1};
  run(row, column, a);
  CHECK(a[0] == t.size);
  for (MPI_Comm* made : {&row, &column}) MPI_Comm_free(made);
}

TEST_CASE("blocks must be thick enough, have like faces, and take as many steps") {
  const grid_of_ranks t({1});
  std::vector<int> a(100);
  const auto run = [&](const team& on, int steps, int h, int w) {
    on.run<shift_field>(steps, sx::view(a.data(), h + 4, w));
  };
  CHECK(fails_with([&] { run(team(), 1, 2, 2); }, "must be a Cartesian communicator with 1 axes"));
  CHECK(
      fails_with([&] { run(t, 1, t.is_last() ? 1 : 2, 2); }, own_or_others(t.is_last(), "owns 1 cells along axis 0")));
  if (t.size == 1) return;
  CHECK(fails_with([&] { run(t, 1, 2, t.is_last() ? 3 : 2); }, "faces of different extents"));
  CHECK(fails_with([&] { run(t, t.rank, 2, 2); }, "decides whether ghost cells are exchanged"));
}
