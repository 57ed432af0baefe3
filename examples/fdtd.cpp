// Sends a pulse of light across a grid, and plots it along the middle column.
#include <cmath>
#include <cstdio>
#include <sdfgxx/inspect.hpp>
#include <string>

#include "fdtd_loops.hpp"
#include "fdtd_program.hpp"

int main() {
  constexpr int I = 151, J = 403, steps = 200;
  std::puts(sx::explain<fdtd>().c_str());

  sx::buffer<double, 1> pulse(steps);
  for (int t = 0; t < steps; ++t) pulse.view()(t) = std::exp(-std::pow((t - 70) / 25.0, 2));

  fdtd_fields<I, J> fields, expected;
  sx::run<fdtd>(fields.ex, fields.ey, fields.hz, pulse);
  fdtd_in_loops(expected, pulse);

  std::printf("row  ey after %d steps\n", steps);
  for (int i = 0; i < I; i += 7) {
    const auto length = static_cast<std::size_t>(60 * std::abs(fields.ey.view()(i, J / 2)));
    std::printf("%3d  |%s\n", i, std::string(length, '#').c_str());
  }

  const bool agree = fields.agree_with(expected);
  std::puts(agree ? "The result agrees with plain loops." : "FAILED: the result differs from that of plain loops.");
  return agree ? 0 : 1;
}
