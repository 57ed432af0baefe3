// What exchanges send, as MPI's profiling interface counts it. These are the figures of the manual's model.
#include "ranks.hpp"

namespace {

constexpr long H = 6, W = 9, cell = sizeof(int);

template <int Layers>
struct plane {
  sx::index h, w;
  sx::cartesian<2> grid;
  sx::value<int> steps;
  sx::array<int, 2> u, k;

  constexpr explicit plane(sx::graph& g)
      : h(g.symbol("h")),
        w(g.symbol("w")),
        grid(g.cartesian<2>("grid")),
        steps(g.scalar<int>("steps")),
        u(g.inout<int>("u", h + 2 * Layers, w + 2 * Layers)),
        k(g.inout<int>("k", h + 2 * Layers, w + 2 * Layers)) {
    grid.distribute(u, Layers);
    grid.distribute(k, Layers);
  }

  constexpr sx::array<int, 2> at(const sx::array<int, 2>& a, int dy, int dx) const {
    return a.slice({Layers + dy, h + Layers + dy}, {Layers + dx, w + Layers + dx});
  }

  constexpr sx::array<int, 2> star(const sx::array<int, 2>& a) const {
    return at(a, -1, 0) + at(a, 1, 0) + at(a, 0, -1) + at(a, 0, 1);
  }
};

template <int Layers>
constexpr void five_points(sx::graph& g) {
  const plane<Layers> p(g);
  g.loop(p.steps, [&](sx::index) { p.at(p.u, 0, 0) = p.star(p.u) % 7; });
}

constexpr void with_coefficients(sx::graph& g) {
  const plane<1> p(g);
  g.loop(p.steps, [&](sx::index) { p.at(p.u, 0, 0) = (p.star(p.u) + p.star(p.k)) % 7; });
}

constexpr void upwind_and_one_corner(sx::graph& g) {
  const plane<3> p(g);
  p.at(p.k, 0, 0) = p.at(p.u, -2, 0) + p.at(p.u, 1, 3);
}

constexpr void by_request(sx::graph& g) {
  const plane<1> p(g);
  p.grid.assume_fresh(p.u);
  p.at(p.k, 0, 0) = p.star(p.u);
  g.loop(p.steps, [&](sx::index) { p.grid.exchange(p.u); });
}

// One rank decides for itself whether it reads and whether it writes, and all decide together when to stop.
constexpr void under_conditions(sx::graph& g) {
  const plane<1> p(g);
  auto largest = g.local<int>(0);
  g.while_([&] { return largest < p.steps; },
           [&] {
             g.if_(p.grid.rank() == 0, [&] { p.at(p.u, 0, 0) += 1; });
             g.if_(p.u(1, 1) >= 0, [&] { p.at(p.k, 0, 0) = p.at(p.u, -1, 0); });
             p.grid.allreduce(largest, sx::amax(p.at(p.k, 0, 0)), sx::max);
           });
}

[[maybe_unused]] constexpr void long_sweep(sx::graph& g) {
  const plane<1> p(g);
  p.at(p.k, 0, 0) = p.star(p.u);
}

struct fields {
  const grid_of_ranks t{{1, 1}};
  std::vector<int> u, k;

  template <auto Program, int Layers, sx::options Options = sx::options{}>
    requires std::invocable<decltype(Program), sx::graph&>
  traffic run(int steps, long h = H, long w = W) {
    u = k = std::vector<int>(std::size_t((h + 2 * Layers) * (w + 2 * Layers)));
    const auto block = [&](std::vector<int>& cells) { return sx::view(cells.data(), h + 2 * Layers, w + 2 * Layers); };
    return traffic_of([&] { t.run<Program, Options>(steps, block(u), block(k)); });
  }

  // A rank that is its own neighbour sends nothing, and one that has the same on both sides sends once.
  long neighbours(std::size_t axis) const { return std::min(t.extent[axis] - 1, 2); }
  long is_cut(std::size_t axis) const { return t.extent[axis] > 1 ? 1 : 0; }
  long faces() const { return neighbours(0) + neighbours(1); }
  long face_bytes() const { return 2 * cell * (is_cut(0) * W + is_cut(1) * H); }
  long all_neighbours() const { return (1 + neighbours(0)) * (1 + neighbours(1)) - 1; }
  long corner_bytes() const { return t.size > 1 ? 4 * cell : 0; }
};

const bool is_counted = !is_over_nccl();

}  // namespace

TEST_CASE("a five-point stencil sends one message to each neighbour in each step, and no corners") {
  fields f;
  const traffic made = f.run<five_points<1>, 1>(5);
  CHECK(made.messages == (is_counted ? 5 * f.faces() : 0));
  CHECK(made.bytes == (is_counted ? 5 * f.face_bytes() : 0));
}

TEST_CASE("an unchanged field is not sent again, and the first time shares the other's messages" *
          doctest::skip(!is_counted)) {
  fields f;
  const traffic made = f.run<with_coefficients, 1>(5);
  CHECK(made.messages == 5 * f.faces());
  CHECK(made.bytes == 6 * f.face_bytes());
}

TEST_CASE("only the sides, corners and depths that are read travel" * doctest::skip(!is_counted)) {
  fields f;
  const long corner = f.t.size > 1 ? 3 : 0;
  CHECK(f.run<upwind_and_one_corner, 3>(1).bytes == cell * (f.is_cut(0) * (2 + 1) * W + f.is_cut(1) * 3 * H + corner));
}

TEST_CASE("assume_fresh saves an exchange, and exchange forces a whole one" * doctest::skip(!is_counted)) {
  fields f;
  CHECK(f.run<by_request, 1>(0).messages == 0);
  const traffic made = f.run<by_request, 1>(3);
  CHECK(made.messages == 3 * f.all_neighbours());
  CHECK(made.bytes == 3 * (f.face_bytes() + f.corner_bytes()));
}

TEST_CASE("an exchange moves out of a condition that may differ, and may stand under one that was reduced") {
  fields f;
  f.run<under_conditions, 1>(3);
  const bool follows_first = f.t.coord[0] == 1 % f.t.extent[0] && f.t.coord[1] == 0;
  CHECK(f.k[W + 3] == (follows_first ? 3 : 0));
}

#ifndef ON_INTERPRETER
TEST_CASE("with three layers, three sweeps run for each exchange, unless a block is too thin" *
          doctest::skip(!is_counted)) {
  fields f;
  const traffic deep = f.run<five_points<3>, 3>(6);
  CHECK(deep.messages == 2 * f.all_neighbours());
  CHECK(deep.bytes == 2 * (3 * f.face_bytes() + 9 * f.corner_bytes()));
  CHECK(f.run<five_points<3>, 3>(6, f.t.coord[0] == 0 ? 2 : H).messages == 6 * f.faces());
}
#endif

#ifdef ON_SIMT
TEST_CASE("in a stream's order, the host waits no more for many exchanges than for one") {
  if (std::getenv("SDFGXX_GPU_AWARE_MPI") != nullptr) return;
  fields f;
  const auto waits_in = [&](int steps) {
    sx::detail::emulator().reset_counters();
    f.run<five_points<1>, 1>(steps);
    return sx::detail::emulator().counters().host_waits;
  };
  CHECK(waits_in(9) == waits_in(1));
}
#endif

#if !defined(ON_INTERPRETER) && !defined(ON_SIMT)
TEST_CASE("a kernel polls while an exchange is in flight") {
  fields f;
  if (f.t.size == 1) return;
  CHECK(f.run<long_sweep, 1>(1, 600, 600).polls > 0);
  CHECK(f.run<long_sweep, 1, sx::options{.overlap = false}>(1, 600, 600).polls == 0);
}
#endif
