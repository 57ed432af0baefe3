// Messages among the rest of the language.
#include "language/threads.hpp"
#include "ranks.hpp"

namespace {

// The loop ends by a sum over another communicator than the one that exchanges.
constexpr void spread_until_even(sx::graph& g) {
  auto N = g.symbol("N");
  auto line = g.cartesian<1>("line");
  auto world = g.communicator("world");
  auto u = g.inout<int>("u", N + 2);
  auto changes = g.transient<int>("changes"), total = g.transient<int>("total");
  auto next = g.transient<int>("next", N);
  line.distribute(u, 1);
  g.do_while(
      [&] {
        changes = 0;
        g.map(N, [&](sx::index i) {
          next(i) = sx::max(u(i), sx::max(u(i + 1), u(i + 2)));
          changes() += sx::select(next(i) != u(i + 1), 1, 0);
        });
        u.slice({1, N + 1}) = next;
        world.allreduce(total, changes, sx::plus);
      },
      [&] { return total() > 0; });
}

// A chain of stencils through a transient that is not distributed, and an index that data chooses.
constexpr void twice_and_gather(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto line = g.cartesian<1>("line");
  auto u = g.inout<int>("u", H + 4, W), v = g.inout<int>("v", H + 4, W);
  auto rows = g.input<int>("rows", H);
  auto out = g.output<int>("out", H, W);
  auto slope = g.transient<int>("slope", H + 2, W);
  line.distribute(u, 2);
  line.distribute(v, 2);
  g.map(H + 2, W, [&](sx::index y, sx::index x) { slope(y, x) = u(y + 2, x) * u(y + 2, x) - u(y, x); });
  g.map(H, W, [&](sx::index y, sx::index x) { out(y, x) = slope(y + 2, x) - 3 * slope(y, x); });
  g.map(H, W, [&](sx::index y, sx::index x) { out(y, x) += v(rows(y), x); });
}

constexpr void sum_behind_work(sx::graph& g) {
  auto N = g.symbol("N");
  auto world = g.communicator("world");
  auto x = g.inout<long>("x", N), sums = g.output<long>("sums", N);
  auto own = g.output<long>("own");
  world.allreduce(sums, sx::iota(N) + world.rank(), sx::plus);
  own() = sx::sum(x);
  x += 1;
  g.call([](sx::view<long, 1> cells) { cells(0) = -cells(0); }, sx::writes(sums));
}

template <sx::options Options>
void check_chain() {
  const grid_of_ranks t({1});
  const int h = 5, w = 40, length = h * t.size;
  const auto cell = [&](int y, int x) { return (h * t.rank + y - 2 + length) % length * 7 + x; };
  auto u = cells_from((h + 4) * w, [&](int i) { return i / w < 2 || i / w >= h + 2 ? -1 : cell(i / w, i % w); }), v = u;
  const std::vector<int> rows{0, 8, 1, 7, 4};
  std::vector<int> out(h * w);
  t.run<twice_and_gather, Options>(sx::view(u.data(), h + 4, w), sx::view(v.data(), h + 4, w), rows,
                                   sx::view(out.data(), h, w));
  const auto slope = [&](int y, int x) { return cell(y + 2, x) * cell(y + 2, x) - cell(y, x); };
  CHECK(out == cells_from(h * w, [&](int i) {
          return slope(i / w + 2, i % w) - 3 * slope(i / w, i % w) + cell(rows[std::size_t(i / w)], i % w);
        }));
}

}  // namespace

TEST_CASE("another communicator may decide on an exchange, if it holds all the grid's ranks") {
  const grid_of_ranks t({0});
  auto run = sx::compile<spread_until_even, target>();
  std::vector<int> u{0, 0, 0, t.is_last() ? 9 : 0, 0};
  if (t.size > 1) CHECK(fails_with([&] { run(t.all, MPI_COMM_SELF, u); }, "decides whether ghost cells are exchanged"));
  run(t.all, MPI_COMM_WORLD, u);
  CHECK(std::vector(u.begin() + 1, u.end() - 1) == std::vector{9, 9, 9});
}

TEST_CASE("a halo is as deep as a chain of stencils reaches, and whole for an index that data chooses") {
  check_chain<sx::options{}>();
#ifndef QUICK
  check_chain<sx::options{.optimize = false, .checked = true}>();
#endif
}

TEST_CASE("kernels on several threads run while a collective is in flight, and a host call sees its result") {
  const team t;
  const thread_count threads(3);
  const int n = std::same_as<target, sx::cpu> ? 400'001 : 1001;
  std::vector<long> x(n, 2), sums(n);
  long own = 0;
  t.run<sum_behind_work>(x, sums, sx::view(&own));
  CHECK(own == 2L * n);
  CHECK(x == std::vector<long>(n, 3));
  CHECK(sums ==
        cells_from(n, [&](int i) { return (i == 0 ? -1 : 1) * (long{i} * t.size + t.size * (t.size - 1) / 2); }));
}

#ifdef ON_SIMT
TEST_CASE("calls with messages may be enqueued one after another, on a device's buffers") {
  const grid_of_ranks t({1});
  const int h = 2, w = 3;
  std::vector<int> own((h + 4) * w, t.rank), out(h * w), rows{0, 0};
  sx::buffer<int, 2, target> u(h + 4, w), v(h + 4, w), result(h, w);
  for (auto* field : {&u, &v}) field->copy_from(sx::view(own.data(), h + 4, w));
  auto run = sx::compile<twice_and_gather, target>();
  for (int i = 0; i < 3; ++i) run.on({})(t.all, u, v, rows, result);
  run.wait();
  result.copy_to(sx::view(out.data(), h, w));
  const int right = (t.rank + 1) % t.size;
  CHECK(out[0] == right * right - t.rank - 3 * (t.rank * t.rank - t.left()) + t.left());
}
#endif
