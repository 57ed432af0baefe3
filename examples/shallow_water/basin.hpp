// A square basin with a sandbank, just after two drops have fallen into it.
#pragma once

#include <cmath>
#include <numeric>
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

struct basin {
  int size;
  sx::buffer<double, 2> bed{size, size}, depth{size, size}, u{size, size + 1}, v{size + 1, size};

  explicit basin(int cells_a_side) : size(cells_a_side) {
    for (int y = 0; y < size; ++y)
      for (int x = 0; x < size; ++x) {
        auto distance = [&](double down, double across) {
          return std::hypot((y + 0.5) / size - down, (x + 0.5) / size - across);
        };
        const double drops = splash(distance(0.30, 0.27)) + 0.6 * splash(distance(0.84, 0.20));
        bed.view()(y, x) = 0.7 * bell(distance(0.60, 0.66) / 0.2) - 1;
        depth.view()(y, x) = 0.01 * drops - bed.view()(y, x);
      }
  }

  // Zero for water at rest.
  double surface(int y, int x) const { return bed.view()(y, x) + depth.view()(y, x); }

  long double mass() const { return std::accumulate(depth.data(), depth.data() + depth.size(), 0.0L); }

 private:
  static double bell(double x) { return std::exp(-x * x); }
  static double splash(double distance) { return std::cos(distance * 170) * bell(distance / 0.07); }
};
