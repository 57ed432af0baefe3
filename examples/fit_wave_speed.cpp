// Finds the speeds of waves in two layers from one picture of a wave, by gradient descent through the time loop.
#include <cmath>
#include <cstdio>

#include "wave_program.hpp"

constexpr int side = 48, steps = 24;

using field = sx::buffer<double, 2>;

void fill_layers(field& speed, const double (&layers)[2]) {
  for (int cell = 0; cell < side * side; ++cell) speed.data()[cell] = layers[2 * cell / (side * side)];
}

int main() {
  field speed(side, side), start(side, side), observed(side, side), u(side, side), d_u(side, side), d_speed(side, side);
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x) start.data()[y * side + x] = std::exp(-std::pow(std::hypot(y - 24, x - 24) / 4, 2));
  double misfit = 0, d_misfit = 1;
  constexpr double truth[] = {0.55, 0.35};
  double guess[] = {0.45, 0.45};

  // [gradient]
  auto run = sx::compile<sx::gradient<wave_misfit, "speed">>();
  const auto evaluate = [&] {
    run(speed, start, observed, steps, u, sx::view(&misfit),  // The program's own arguments,
        d_u, sx::view(&d_misfit),                             // the gradients of its outputs,
        d_speed);                                             // and the one that was asked for.
  };
  // [/gradient]

  fill_layers(speed, truth);
  evaluate();
  observed = u;
  for (int round = 0; round <= 60; ++round) {
    fill_layers(speed, guess);
    evaluate();
    if (round % 10 == 0)
      std::printf("round %2d: speeds %.4f and %.4f, misfit %.2e\n", round, guess[0], guess[1], misfit);
    for (int cell = 0; cell < side * side; ++cell) guess[2 * cell / (side * side)] -= 0.0006 * d_speed.data()[cell];
  }
  return std::abs(guess[0] - truth[0]) < 1e-3 && std::abs(guess[1] - truth[1]) < 1e-3 ? 0 : 1;
}
