// Twenty sweeps of the heat equation over a cube of doubles.
#include <cstdint>

#include "comparison.hpp"
#include "fields.hpp"
#include "heat_program.hpp"
#include "scaling.hpp"

namespace {

template <std::int64_t N>
class heat_problem {
 public:
  static constexpr int round_trips = 10;
  static constexpr double cells = (N - 2) * (N - 2) * (N - 2);
  static constexpr double bytes = 3 * cells * sizeof(double), operations = 15 * cells * 2 * round_trips;

  heat_problem() {
    fill_with_noise(field_, 1);
    spare_ = plain_field_ = plain_spare_ = field_;
  }

  void run_sdfgxx() { run_(field_, spare_, round_trips); }

  void run_plain() {
    for (int trip = 0; trip < round_trips; ++trip) {
      plain_sweep(planes(plain_spare_), planes(plain_field_));
      plain_sweep(planes(plain_field_), planes(plain_spare_));
    }
  }

  bool results_agree() const { return fields_agree(field_, plain_field_) && fields_agree(spare_, plain_spare_); }

 private:
  using plane = double[N][N];

  static plane* planes(sx::buffer<double, 3>& field) { return reinterpret_cast<plane*>(field.data()); }

  static void plain_sweep(plane* to, const plane* from) {
#pragma omp parallel for
    for (std::int64_t i = 1; i < N - 1; ++i)
      for (std::int64_t j = 1; j < N - 1; ++j)
#pragma omp simd
        for (std::int64_t k = 1; k < N - 1; ++k) {
          const double here = from[i][j][k];
          to[i][j][k] = 0.125 * (from[i + 1][j][k] - 2 * here + from[i - 1][j][k]) +
                        0.125 * (from[i][j + 1][k] - 2 * here + from[i][j - 1][k]) +
                        0.125 * (from[i][j][k + 1] - 2 * here + from[i][j][k - 1]) + here;
        }
  }

  sx::buffer<double, 3> field_{N, N, N}, spare_, plain_field_, plain_spare_;
  sx::executable<heat> run_;
};

const bool registered = compare<heat_problem<256>>("heat_3d", {.must = 1.5, .aim = 2.5}) &&
                        scale<heat_problem<256>, heat_problem<551>>("heat_3d");

}  // namespace
