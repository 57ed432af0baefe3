// Twenty steps of 2-D FDTD over three square fields of doubles.
#include <cstdint>

#include "comparison.hpp"
#include "fdtd_loops.hpp"
#include "fdtd_program.hpp"
#include "scaling.hpp"

namespace {

template <std::int64_t N>
class fdtd_problem {
 public:
  static constexpr int steps = 20;
  static constexpr double cells = N * N;
  static constexpr double bytes = 6 * cells * sizeof(double), operations = 11 * cells * steps;

  fdtd_problem() {
    fill_with_noise(fields_.ex, 1);
    fill_with_noise(fields_.ey, 2);
    fill_with_noise(fields_.hz, 3);
    fill_with_noise(source_, 4);
    plain_fields_ = fields_;
  }

  void run_sdfgxx() { run_(fields_.ex, fields_.ey, fields_.hz, source_); }
  void run_plain() { fdtd_in_loops(plain_fields_, source_); }
  bool results_agree() const { return fields_.agree_with(plain_fields_); }

 private:
  fdtd_fields<N, N> fields_, plain_fields_;
  sx::buffer<double, 1> source_{steps};
  sx::executable<fdtd> run_;
};

const bool registered = compare<fdtd_problem<3000>>("fdtd_2d", {.must = 1.5, .aim = 2.5}) &&
                        scale<fdtd_problem<3000>, fdtd_problem<9487>>("fdtd_2d");

}  // namespace
