// Gradients of stencils, which also compute the outputs, against the programs alone. The target is four times as long.
#include <cmath>
#include <numeric>

#include "comparison.hpp"
#include "diffusion_program.hpp"
#include "fields.hpp"
#include "heat_program.hpp"
#include "jacobi_program.hpp"
#include "wave_program.hpp"

namespace {

auto noisy_field(std::uint32_t seed, std::integral auto... extents) {
  sx::buffer<double, sizeof...(extents)> made(extents...);
  fill_with_noise(made, seed);
  return made;
}

template <int Rank>
double dot(const sx::buffer<double, Rank>& a, const sx::buffer<double, Rank>& b) {
  return std::inner_product(a.data(), a.data() + a.size(), b.data(), 0.0);
}

bool are_close(double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(b); }

// Scaling `u` scales the output, so the slope along `u` is the loss itself.
struct diffusion_gradient {
  using field = sx::buffer<double, 3>;
  field u = noisy_field(1, 260, 260, 160), rate = noisy_field(2, 256, 256, 160), seed = noisy_field(3, 256, 256, 160);
  field out = rate, plain_out = rate, d_u = u, d_rate = rate;
  sx::executable<diffuse> forward;
  sx::executable<sx::gradient<diffuse, "u", "rate">> backward;

  void run_plain() { forward(u, rate, plain_out); }
  void run_sdfgxx() { backward(u, rate, out, seed, d_u, d_rate); }
  bool results_agree() const { return fields_agree(out, plain_out) && are_close(dot(d_u, u), dot(seed, out)); }
};

// The same holds for a linear loop. Its second array starts from zeros.
template <auto Program, auto Gradient, int RoundTrips, int... Extents>
struct loop_gradient {
  using field = sx::buffer<double, sizeof...(Extents)>;
  field start = noisy_field(1, Extents...), seed = noisy_field(2, Extents...), zeros{Extents...};
  field u = start, spare = zeros, plain_u = start, plain_spare = zeros, d_start = zeros;
  sx::executable<Program> forward;
  sx::executable<Gradient> backward;

  void run_plain() { forward(plain_u, plain_spare, RoundTrips); }
  void run_sdfgxx() { backward(u, spare, RoundTrips, seed, zeros, d_start); }
  bool results_agree() const { return fields_agree(u, plain_u) && are_close(dot(d_start, start), dot(seed, u)); }
};

// This one needs checkpoints.
struct wave_gradient {
  static constexpr int side = 1024, steps = 100;
  using field = sx::buffer<double, 2>;
  field speed{side, side}, start = noisy_field(1, side, side), zeros = speed, u = speed, d_speed = speed;
  double misfit = 0, d_misfit = 1;
  sx::executable<wave_misfit> forward;
  sx::executable<sx::gradient<wave_misfit, "speed">> backward;

  wave_gradient() { std::fill_n(speed.data(), speed.size(), 0.5); }

  double misfit_at(double uniform_speed) {
    std::fill_n(speed.data(), speed.size(), uniform_speed);
    run_plain();
    return misfit;
  }

  void run_plain() { forward(speed, start, zeros, steps, u, sx::view(&misfit)); }
  void run_sdfgxx() { backward(speed, start, zeros, steps, u, sx::view(&misfit), zeros, sx::view(&d_misfit), d_speed); }

  bool results_agree() {
    const double above = misfit_at(0.5 + 1e-6), below = misfit_at(0.5 - 1e-6);
    return are_close(std::reduce(d_speed.data(), d_speed.data() + d_speed.size()), (above - below) / 2e-6);
  }
};

constexpr targets four_times{.peer = "forward", .must = 0.25};
using jacobi_gradient = loop_gradient<jacobi, sx::gradient<jacobi, "field">, 20, 4096, 4096>;
using heat_gradient = loop_gradient<heat, sx::gradient<heat, "temperature">, 10, 256, 256, 256>;

const bool registered = compare<diffusion_gradient>("gradient_diffusion", four_times) &&
                        compare<jacobi_gradient>("gradient_jacobi", four_times) &&
                        compare<heat_gradient>("gradient_heat", four_times) &&
                        compare<wave_gradient>("gradient_wave", four_times);

}  // namespace
