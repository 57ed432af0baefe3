// Forty five-point Jacobi sweeps over 4096 x 4096 doubles, back and forth between two fields.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <sdfgxx/sdfgxx.hpp>

#include "comparison.hpp"

namespace sx = sdfgxx;

namespace {

constexpr void sweep(sx::graph& g, sx::array<double, 2> to, sx::array<double, 2> from) {
  g.map({1, from.extent(0) - 1}, {1, from.extent(1) - 1}, [&](sx::index y, sx::index x) {
    to(y, x) = 0.2 * (from(y, x) + from(y - 1, x) + from(y + 1, x) + from(y, x - 1) + from(y, x + 1));
  });
}

constexpr void jacobi(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto field = g.inout<double>("field", H, W);
  auto spare = g.inout<double>("spare", H, W);
  auto round_trips = g.scalar<int>("round_trips");
  g.loop(round_trips, [&](sx::index) {
    sweep(g, spare, field);
    sweep(g, field, spare);
  });
}

class jacobi_problem {
 public:
  jacobi_problem() {
    std::mt19937 engine;
    std::uniform_real_distribution<double> draw;
    std::generate_n(field_.data(), N * N, [&] { return draw(engine); });
    spare_ = plain_field_ = plain_spare_ = field_;
  }

  void run_sdfgxx() { run_(field_, spare_, round_trips); }

  void run_plain() {
    for (int trip = 0; trip < round_trips; ++trip) {
      plain_sweep(plain_spare_.data(), plain_field_.data());
      plain_sweep(plain_field_.data(), plain_spare_.data());
    }
  }

  bool results_agree() const {
    return std::equal(field_.data(), field_.data() + N * N, plain_field_.data(),
                      [](double got, double want) { return std::abs(got - want) <= 1e-12; });
  }

 private:
  static constexpr std::int64_t N = 4096;
  static constexpr int round_trips = 20;

  static void plain_sweep(double* to, const double* from) {
#pragma omp parallel for
    for (std::int64_t y = 1; y < N - 1; ++y)
#pragma omp simd
      for (std::int64_t x = 1; x < N - 1; ++x) {
        const std::int64_t at = y * N + x;
        to[at] = 0.2 * (from[at] + from[at - N] + from[at + N] + from[at - 1] + from[at + 1]);
      }
  }

  sx::buffer<double, 2> field_{N, N}, spare_, plain_field_, plain_spare_;
  sx::executable<jacobi, sx::cpu, sx::options{}> run_ = sx::compile<jacobi>();
};

const bool registered = compare<jacobi_problem>("jacobi", {.must = 2, .aim = 3.5});

}  // namespace
