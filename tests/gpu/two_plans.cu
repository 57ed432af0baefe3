// A program that nvcc and g++ read differently, so it must not compile: each takes another side of the `=` first.
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

constexpr void move_along(sx::graph& g) {
  auto x = g.inout<int>("x", 9);
  auto next = g.local<int>(x(0));
  x(next.fetch(1, sx::plus)) = x(next.fetch(2, sx::plus));
  g.map(9, [&](sx::index i) { x(i) += 1; });
}

int main() { sx::run<move_along, sx::cuda>(sx::buffer<int, 1>(9)); }
