// [whole]
#include <cstdio>
#include <sdfgxx/sdfgxx.hpp>
#include <vector>
namespace sx = sdfgxx;

constexpr void smooth(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<double>("x", N + 2);
  auto y = g.output<double>("y", N);
  g.map(N, [&](sx::index i) { y(i) = (x(i) + x(i + 1) + x(i + 2)) / 3; });
}

int main() {
  std::vector<double> x{3, 0, 3, 6, 9}, y(3);
  sx::run<smooth>(x, y);
  std::printf("%g %g %g\n", y[0], y[1], y[2]);
  return y == std::vector<double>{2, 3, 6} ? 0 : 1;
}
// [/whole]
