// Writes a random stencil whose indices are clamped, wrapped, reflected or guarded. It runs at compile time too.
#pragma once

#include <sdfgxx/sdfgxx.hpp>
#include <tuple>
#include <vector>

#include "dice.hpp"

namespace sx = sdfgxx;

struct boundary_arguments {
  std::int64_t rows, columns;
  std::vector<unsigned> in, weights, out, line, total{7};

  boundary_arguments(int h, int w, int window) : rows(h), columns(w) {
    dice roll(h * 1000 + w);
    for (const auto& [cells, count] : {std::pair{&in, h * w}, {&weights, window}, {&out, h * w}, {&line, w}})
      while (std::ssize(*cells) < count) cells->push_back(static_cast<unsigned>(roll.below(1000)));
  }

  auto views(bool column_major = false) {
    const sx::view source(in.data(), rows, columns);
    return std::tuple(column_major ? source.column_major() : source, sx::view(weights.data(), std::ssize(weights)),
                      sx::view(out.data(), rows, columns), sx::view(line.data(), columns), sx::view(total.data()));
  }

  bool operator==(const boundary_arguments&) const = default;
};

class boundary_writer {
 public:
  constexpr boundary_writer(sx::graph& graph, int seed) : g(graph), roll(seed) {}

  constexpr void write() {
    const int shape = roll.below(6);
    if (shape == 0) return void(g.map(W, [&](sx::index x) { line(x) += formula(in, 0, x); }));
    if (shape == 1) return void(g.map(W, [&](sx::index x) { total() += formula(in, 0, x); }));
    if (shape != 2) return write_grid(in, shape);
    const auto first = g.transient<unsigned>("first", H, W);
    g.map(H, W, [&](sx::index y, sx::index x) { first(y, x) = neighbour(in, y, x, -1, 1); });
    write_grid(first, shape);
  }

 private:
  using field = sx::array<unsigned, 2>;
  using number = sx::value<unsigned>;

  constexpr void write_grid(const field& source, int shape) {
    const int back = roll.one_in(4) ? 1 : 0;
    const auto stencil = g.map(H, {back * (W - 1), W - back * (W + 1), 1 - 2 * back}, [&](sx::index y, sx::index x) {
      if (shape != 3) return store(source, y, x);
      g.if_(is_on_edge(y, x), [&] { out(y, x) = in(y, x); }, [&] { store(source, y, x); });
    });
    if (roll.one_in(3)) stencil.tile(3, 29);
    if (shape == 4) g.map(H, {1, W - 2}, [&](sx::index y, sx::index x) { total() += out(y, x); });
  }

  constexpr void store(const field& source, sx::index y, sx::index x) {
    const number value = formula(source, y, x);
    out(y, x) = value;
    if (roll.one_in(4)) line(inside(x + 1, W)) += value;
  }

  constexpr number formula(const field& source, sx::index y, sx::index x) {
    auto sum = g.local<unsigned>(1U);
    for (int terms = roll.between(1, 3); terms > 0; --terms) sum = 3U * sum + term(source, y, x);
    return sum;
  }

  constexpr number term(const field& source, sx::index y, sx::index x) {
    const int dy = roll.between(-2, 2), dx = roll.between(-3, 3);
    switch (roll.below(8)) {
      case 0: return g.sum({-1, 3}, [&](sx::index d) { return neighbour(source, y, x, d * dy, d); });
      case 1: return g.sum(K, [&](sx::index d) { return weights(d) * neighbour(source, y, x, dy, K / 2 - d); });
      case 2:
        return g.sum({sx::max(x - 2, 0), sx::min(x + 2, W)}, [&](sx::index at) -> number { return source(y, at); });
      case 3: return sx::select(is_on_edge(y, x), 5U, source(y, x));
      case 4: return source(y, inside(2 * x + dx - x * roll.below(2), W));
      default: return neighbour(source, y, x, dy, dx);
    }
  }

  constexpr number neighbour(const field& source, sx::index y, sx::index x, sx::index dy, sx::index dx) {
    if (roll.one_in(4)) {
      auto found = g.local<unsigned>(2U);
      g.if_(y + dy >= 0 && y + dy < H && x + dx >= 0 && x + dx <= W - 1, [&] { found = source(y + dy, x + dx); });
      return found;
    }
    const sx::index row = inside(y + dy, H);
    return source(row, inside(x + dx, W));
  }

  constexpr sx::index inside(sx::index at, sx::index extent) {
    switch (roll.below(6)) {
      case 0: return sx::mod(at, extent);
      case 1: return (at % extent + extent) % extent;
      case 2: return sx::max(extent - 1 - sx::abs(extent - 1 - sx::abs(at)), 0);
      case 3:
        return sx::clamp(sx::select(at < 0, -at - 1, sx::select(at >= extent, 2 * extent - 1 - at, at)), 0, extent - 1);
      default: return sx::clamp(at, 0, extent - 1);
    }
  }

  constexpr sx::value<bool> is_on_edge(sx::index y, sx::index x) {
    const int depth = roll.between(1, 4);
    switch (roll.below(4)) {
      case 0: return y == 0 || y == H - 1 || x == 0 || x == W - 1;
      case 1: return !(3 * x > depth && 2 * x + depth <= 2 * W - 3);
      case 2: return y < depth || x + y == 1 || x == y;
      default: return x != depth && sx::min(x, W - x) < 2 * depth;
    }
  }

  sx::graph& g;
  dice roll;
  sx::index H = g.symbol("H"), W = g.symbol("W"), K = g.symbol("K");
  field in = g.input<unsigned>("in", H, W);
  sx::array<unsigned, 1> weights = g.input<unsigned>("weights", K);
  field out = g.inout<unsigned>("out", H, W);
  sx::array<unsigned, 1> line = g.inout<unsigned>("line", W);
  sx::array<unsigned, 0> total = g.inout<unsigned>("total");
};

template <int Seed>
constexpr void random_boundaries(sx::graph& g) {
  boundary_writer(g, Seed).write();
}
