// A chain of MAPS pointwise maps, to show how compile time grows with the size of a program.
#include <sdfgxx/sdfgxx.hpp>

#ifndef MAPS
#define MAPS 10
#endif

namespace sx = sdfgxx;

// Each map has its own constant, so that no two share an expression.
constexpr void append_maps(sx::graph& g, sx::array<float, 1> out, sx::array<float, 1> from, int maps) {
  auto to = maps == 1 ? out : g.transient<float>("stage", from.extent(0));
  g.map(from.extent(0), [&](sx::index i) { to(i) = 0.5f * from(i) + static_cast<float>(maps); });
  if (maps > 1) append_maps(g, out, to, maps - 1);
}

constexpr void chain(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto out = g.output<float>("out", N);
  append_maps(g, out, x, MAPS);
}

// Giving up on fusion would be a cheap way to compile quickly.
static_assert(sx::stats<chain>.kernels == 1);

void run_chain(sx::view<const float, 1> x, sx::view<float, 1> out) { sx::run<chain>(x, out); }
