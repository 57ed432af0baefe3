// The adjoints of messages and of exchanges. The loss is the sum over all ranks.
#include "gradient/differences.hpp"
#include "ranks.hpp"

namespace {

std::unique_ptr<detail::post_office> office_for(MPI_Comm ranks, const detail::sdfg_view& g, detail::workspace& memory) {
  auto office = std::make_unique<detail::post_office>(g, 0, false);
  office->cells = std::make_unique<detail::carrier>();
  detail::group& own = office->groups[0];
  own.way = detail::transport_for<MPI_Comm>::make<sx::cpu>(nullptr);
  own.enter(&ranks);
  describe_group(g, memory.arrays.begin(), own);
  return office;
}

void check_on(const team& ranks, const any_program& program, const std::vector<int>& sizes = {5, 3}) {
  const auto describe = [&](const detail::sdfg& g, detail::workspace& memory) {
    office_for(ranks.all, view_of(g), memory);
  };
  const auto run = [&](const detail::sdfg& g, detail::workspace& memory) {
    const detail::sdfg_view view = view_of(g);
    const auto office = office_for(ranks.all, view, memory);
    office->open(memory.arrays.begin(), nullptr);
    detail::graph_interpreter(g, memory, nullptr, office.get()).run();
    office->close();
  };
  const auto add_up = [&](double own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, ranks.all);
    return own;
  };
  check_against_differences(program, sizes, 1, {describe, run, add_up, ranks.rank});
}

struct buffers {
  sx::graph& g;
  sx::communicator world = g.communicator("world");
  sx::index N = g.symbol("N"), left = sx::mod(world.rank() - 1, world.size()),
            right = sx::mod(world.rank() + 1, world.size());
  sx::array<double, 1> a = g.inout<double>("a", N), b = g.inout<double>("b", N);
  sx::array<double, 2> all = g.inout<double>("all", N, world.size());
};

// Twice, in a loop, between statements that need the values.
void check_message(const std::function<void(sx::graph&, const buffers&)>& message) {
  check_on(team(), [&](sx::graph& g) {
    const buffers own{g};
    g.loop(2, [&](sx::index) {
      message(g, own);
      own.a = sx::sin(own.a * own.b + sx::sum<1>(own.all * own.all));
    });
  });
}

constexpr void squared_norm(sx::graph& g) {
  auto world = g.communicator("world");
  auto x = g.input<double>("x", g.symbol("N"));
  auto norm = g.output<double>("norm");
  world.allreduce(norm, sx::sum(x * x), sx::plus);
}

}  // namespace

TEST_CASE("collectives have adjoints") {
  check_message([](sx::graph&, const buffers& m) { m.world.allreduce(m.b, m.a * m.b, sx::average); });
  check_message([](sx::graph&, const buffers& m) { m.world.allreduce(m.a, m.a, sx::max); });
  check_message(
      [](sx::graph&, const buffers& m) { m.world.allreduce(m.b, m.a, [](auto x, auto y) { return x + y + x * y; }); });
  check_message([](sx::graph&, const buffers& m) { m.world.reduce(m.b, m.a, sx::plus, m.world.size() - 1); });
  check_message([](sx::graph&, const buffers& m) { m.world.reduce(m.b, m.a, sx::times, 0); });
  check_message([](sx::graph&, const buffers& m) { m.world.broadcast(m.b, m.world.size() - 1); });
  check_message([](sx::graph&, const buffers& m) { m.world.allgather(sx::transpose(m.all), m.a); });
  check_message([](sx::graph&, const buffers& m) { m.world.reduce_scatter(m.b, m.all, sx::plus); });
  check_message([](sx::graph&, const buffers& m) { m.world.reduce_scatter(m.b, m.all, sx::min); });
  check_message([](sx::graph&, const buffers& m) { m.world.alltoall(m.all, sx::transpose(m.all) + m.a); });
  check_message([](sx::graph&, const buffers& m) {
    const auto others = sx::iota(m.world.size());
    m.world.barrier();
    m.world.alltoallv(m.all, others * 0 + m.world.rank() % 3, m.all + sx::expand<1>(m.a), others % 3);
  });
}

TEST_CASE("sends and receives have adjoints") {
  check_message([](sx::graph&, const buffers& m) {
    m.world.sendrecv(m.b, m.world.rank() - 1, m.a, sx::select(m.right > 0, m.right, -1));
  });
  check_message([](sx::graph& g, const buffers& m) {
    g.if_(m.world.rank() > 0, [&] { m.world.recv(m.b, m.left); });
    g.if_(m.right > 0, [&] { m.world.send(m.a * m.b, m.right); });
  });
  check_message([](sx::graph&, const buffers& m) {
    const auto first = m.world.irecv(m.b, m.left);
    const auto second = m.world.irecv(sx::at<1>(m.all, 0), m.left);
    const auto third = m.world.isend(m.a * 2, m.right);
    m.world.send(m.a * m.a, m.right);
    third.wait();
    second.wait();
    first.wait();
  });
}

TEST_CASE("a message may go through a reference that a branch has swapped") {
  check_message([](sx::graph& g, const buffers& m) {
    auto first = g.reference<double, 1>("first");
    auto second = g.reference<double, 1>("second");
    first.bind(m.a);
    second.bind(m.b);
    g.if_(m.world.rank() % 2 == 0, [&] { g.swap(first, second); });
    g.loop(2, [&](sx::index) { m.world.allreduce(first, first * second, sx::average); });
  });
}

TEST_CASE("a loop that an all-reduce ends has an adjoint") {
  check_message([](sx::graph& g, const buffers& m) {
    auto size = g.local<double>(1);
    g.while_([&] { return size > 0.01; },
             [&] {
               m.b = sx::sin(m.b) * 0.5;
               m.world.allreduce(size, sx::sum(m.b * m.b), sx::plus);
               m.a *= 1 + size;
             });
  });
}

TEST_CASE("exchanges of ghost cells have adjoints") {
  for (const std::vector<int>& periodic : {std::vector{0, 0}, std::vector{1, 0}, std::vector{1, 1}}) {
    check_on(grid_of_ranks(periodic), [](sx::graph& g) {
      auto grid = g.cartesian<2>("grid");
      auto H = g.symbol("H");
      auto W = g.symbol("W");
      auto u = g.inout<double>("u", H + 4, W + 4);
      auto spare = g.inout<double>("spare", H + 4, W + 4);
      auto from = g.reference<double, 2>("from");
      auto to = g.reference<double, 2>("to");
      from.bind(u);
      to.bind(spare);
      grid.distribute(from, 2);
      g.loop(3, [&](sx::index) {
        g.map({2, H + 2}, {2, W + 2}, [&](sx::index y, sx::index x) {
          to(y, x) = sx::sin(from(y - 2, x) + from(y + 1, x - 1) * from(y, x + 1));
        });
        g.swap(from, to);
      });
    });
  }
}

TEST_CASE("a compiled gradient sends its adjoints") {
  const team world;
  std::vector<double> x = {1.0 + world.rank, 2}, d_x(2);
  double norm = 0, d_norm = 1;
  world.run<sx::gradient<squared_norm, "x">>(x, sx::view(&norm), sx::view(&d_norm), d_x);
  CHECK(d_x == std::vector{2 * x[0] * world.size, 4.0 * world.size});
}
