// A warm box cools through its faces. It starts as a sine along each axis, so it must keep its shape and fade by a
// known factor in each step.
#include <cmath>
#include <cstdio>
#include <numbers>
#include <sdfgxx/inspect.hpp>

#include "fields.hpp"
#include "heat_program.hpp"

namespace {

constexpr int I = 61, J = 70, K = 83, round_trips = 150;

double angle_per_cell(int extent) { return std::numbers::pi / (extent - 1); }

sx::buffer<double, 3> sines(double peak) {
  sx::buffer<double, 3> box(I, J, K);
  auto sine = [](int at, int extent) { return std::sin(at * angle_per_cell(extent)); };
  for (int i = 1; i < I - 1; ++i)
    for (int j = 1; j < J - 1; ++j)
      for (int k = 1; k < K - 1; ++k) box.view()(i, j, k) = peak * sine(i, I) * sine(j, J) * sine(k, K);
  return box;
}

}  // namespace

int main() {
  std::puts(sx::explain<heat>().c_str());

  sx::buffer<double, 3> temperature = sines(1), spare(I, J, K);
  sx::run<heat>(temperature, spare, round_trips);

  double fading = 1;
  for (const int extent : {I, J, K}) fading -= 0.25 * (1 - std::cos(angle_per_cell(extent)));
  const sx::buffer<double, 3> exact = sines(std::pow(fading, 2 * round_trips));

  std::printf("After %d steps the centre has cooled to %.9f; the exact solution has %.9f.\n", 2 * round_trips,
              temperature.view()(I / 2, J / 2, K / 2), exact.view()(I / 2, J / 2, K / 2));
  const bool agree = fields_agree(temperature, exact);
  std::puts(agree ? "Every cell agrees." : "FAILED: a cell differs from the exact solution.");
  return agree ? 0 : 1;
}
