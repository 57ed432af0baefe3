// Forty five-point Jacobi sweeps over a square of doubles, back and forth between two fields.
#include <cstdint>
#include <sdfgxx/sdfgxx.hpp>

#include "comparison.hpp"
#include "fields.hpp"
#include "jacobi_program.hpp"
#include "scaling.hpp"

namespace {

template <std::int64_t N>
class jacobi_problem {
 public:
  static constexpr int round_trips = 20;
  static constexpr double cells = (N - 2) * (N - 2);
  static constexpr double bytes = 3 * cells * sizeof(double), operations = 5 * cells * 2 * round_trips;

  jacobi_problem() {
    fill_with_noise(field_, 1);
    spare_ = plain_field_ = plain_spare_ = field_;
  }

  void run_sdfgxx() { run_(field_, spare_, round_trips); }

  void run_plain() {
    for (int trip = 0; trip < round_trips; ++trip) {
      plain_sweep(plain_spare_.data(), plain_field_.data());
      plain_sweep(plain_field_.data(), plain_spare_.data());
    }
  }

  bool results_agree() const { return fields_agree(field_, plain_field_) && fields_agree(spare_, plain_spare_); }

 private:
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
  sx::executable<jacobi> run_;
};

const bool registered = compare<jacobi_problem<4096>>("jacobi_4096", {.must = 2, .aim = 3.5}) &&
                        compare<jacobi_problem<4000>>("jacobi_4000", {.must = 2, .aim = 3.5}) &&
                        compare<jacobi_problem<700>>("jacobi_700", {.must = 1, .aim = 1.3}) &&
                        scale<jacobi_problem<4096>, jacobi_problem<12953>>("jacobi_4096") &&
                        scale<jacobi_problem<700>, jacobi_problem<2213>>("jacobi_700");

}  // namespace
