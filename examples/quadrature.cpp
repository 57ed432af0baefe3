// Adaptive quadrature. An interval whose two Simpson estimates disagree is halved, and both halves join the stream.
#include <cmath>
#include <cstdio>
#include <sdfgxx/sdfgxx.hpp>
#include <tuple>

namespace sx = sdfgxx;

namespace {

using real = sx::value<double>;

// The derivative of x sin(1 / x), which swings ever faster towards zero.
constexpr real integrand(const real& x) { return sx::sin(1 / x) - sx::cos(1 / x) / x; }

constexpr real simpson(const real& left, const real& right) {
  return (right - left) / 6 * (integrand(left) + 4 * integrand((left + right) / 2) + integrand(right));
}

constexpr void integrate(sx::graph& g) {
  auto from = g.scalar<double>("from"), to = g.scalar<double>("to"), tolerance = g.scalar<double>("tolerance");
  auto area = g.output<double>("area");
  auto pieces = g.output<int>("pieces");
  auto intervals = g.stream<std::tuple<double, double>>("intervals", 1 << 16);

  area() = 0;
  pieces() = 0;
  intervals.push(from, to);
  g.consume(intervals, 64, [&](const real& left, const real& right, sx::index) {
    const real middle = (left + right) / 2;
    const real coarse = simpson(left, right), fine = simpson(left, middle) + simpson(middle, right);
    auto accept = [&] {
      area() += fine + (fine - coarse) / 15;
      pieces() += 1;
    };
    auto halve = [&] {
      intervals.push(left, middle);
      intervals.push(middle, right);
    };
    g.if_(sx::abs(fine - coarse) <= 15 * tolerance * (right - left) / (to - from), accept, halve);
  });
}

}  // namespace

int main() {
  constexpr double from = 1e-3, to = 1, tolerance = 1e-9;
  double area = 0;
  int pieces = 0;
  sx::run<integrate>(from, to, tolerance, sx::view(&area), sx::view(&pieces));

  const double exact = to * std::sin(1 / to) - from * std::sin(1 / from);
  std::printf("The integral is %.12f, from %d pieces; the exact value is %.12f.\n", area, pieces, exact);
  const bool agree = std::abs(area - exact) <= tolerance;
  std::puts(agree ? "It is within the tolerance." : "FAILED: it is not within the tolerance.");
  return agree ? 0 : 1;
}
