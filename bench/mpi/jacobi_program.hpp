// Jacobi's sweeps from one field to another and back, on a grid of ranks.
#pragma once

#include <sdfgxx/mpi.hpp>

namespace sx = sdfgxx;

template <int Layers>
constexpr void jacobi(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto grid = g.cartesian<2>("grid");
  auto a = g.inout<double>("a", H + 2 * Layers, W + 2 * Layers),
       b = g.inout<double>("b", H + 2 * Layers, W + 2 * Layers);
  auto round_trips = g.scalar<int>("round_trips");
  grid.distribute(a, Layers);
  grid.distribute(b, Layers);
  auto sweep = [&](auto& to, auto& from) {
    g.map({Layers, H + Layers}, {Layers, W + Layers}, [&](sx::index y, sx::index x) {
      to(y, x) = 0.2 * (from(y, x) + from(y, x - 1) + from(y, x + 1) + from(y - 1, x) + from(y + 1, x));
    });
  };
  g.loop(round_trips, [&](sx::index) {
    sweep(b, a);
    sweep(a, b);
  });
}

// Two blocks, one above the other or side by side.
struct pair_of_blocks {
  MPI_Comm grid = MPI_COMM_NULL;
  int h, w, layers;
  sx::buffer<double, 2> a{h + 2 * layers, w + 2 * layers}, b{h + 2 * layers, w + 2 * layers};

  pair_of_blocks(int rows, int columns, int cut_axis, int ghost_layers = 1)
      : h(rows), w(columns), layers(ghost_layers) {
    int shape[] = {1, 1}, periodic[] = {0, 0}, rank = 0;
    shape[cut_axis] = 2;
    MPI_Cart_create(MPI_COMM_WORLD, 2, shape, periodic, 0, &grid);
    MPI_Comm_rank(grid, &rank);
    for (int y = 0; y < h; ++y)
      for (int x = 0; x < w; ++x) a.view()(y + layers, x + layers) = (7 * y + 3 * x + rank) % 11;
  }
  pair_of_blocks(const pair_of_blocks&) = delete;
  pair_of_blocks& operator=(const pair_of_blocks&) = delete;
  ~pair_of_blocks() { MPI_Comm_free(&grid); }

  bool agrees_with(const pair_of_blocks& other) const {
    for (int y = 0; y < h; ++y)
      for (int x = 0; x < w; ++x)
        if (!(std::abs(a.view()(y + layers, x + layers) - other.a.view()(y + other.layers, x + other.layers)) < 1e-9))
          return false;
    return true;
  }
};
