// Random fields, advected by the program and by plain OpenMP loops. The example and the benchmark both time these.
#pragma once

#include <cstdint>
#include <vector>

#include "fields.hpp"
#include "vertical_advection_program.hpp"

template <sx::layout Layout, std::int64_t I = 256, std::int64_t J = 256, std::int64_t K = 160>
class advection_problem {
 public:
  static constexpr double cells = I * J * K;
  static constexpr double bytes = 6 * cells * sizeof(double), operations = 22 * cells;

  advection_problem() {
    std::uint32_t seed = 0;
    for (field* next : {&wind_, &u_stage_, &u_, &tendency_, &result_}) fill_with_noise(*next, ++seed);
    // A gentle wind keeps the systems well conditioned.
    std::for_each_n(wind_.data(), wind_.size(), [](double& speed) { speed *= 0.1; });
    plain_result_ = result_;
  }

  void run_sdfgxx() { run_(laid_out(wind_), laid_out(u_stage_), laid_out(u_), laid_out(tendency_), laid_out(result_)); }

  // Column by column, as the program is written.
  void run_plain() { run_loops<1>(); }

  // For the column-major layout: a whole row of columns at a time, in vectors.
  void run_by_rows() { run_loops<I>(); }

  bool results_agree() const { return fields_agree(result_, plain_result_); }

 private:
  using field = sx::buffer<double, 3>;
  static constexpr bool is_row_major = Layout == sx::layout::row_major;

  static sx::view<double, 3> laid_out(field& array) {
    return is_row_major ? array.view() : array.view().column_major();
  }

  static constexpr std::int64_t at(std::int64_t i, std::int64_t j, std::int64_t k, std::int64_t rows = I) {
    return is_row_major ? (i * J + j) * K + k : (k * J + j) * rows + i;
  }

  // Each thread has its own scratch. The constant extents give the compiler more than the program gets.
  template <std::int64_t Width>
  void run_loops() {
#pragma omp parallel
    {
      std::vector<double> upper(K * Width), right(K * Width);
#pragma omp for
      for (std::int64_t n = 0; n < I * J; n += Width) {
        const std::int64_t i = is_row_major ? n / J : n % I, j = is_row_major ? n % J : n / I;
        eliminate<Width, false, true>(i, j, 0, upper.data(), right.data());
        for (std::int64_t k = 1; k < K - 1; ++k) eliminate<Width, true, true>(i, j, k, upper.data(), right.data());
        eliminate<Width, true, false>(i, j, K - 1, upper.data(), right.data());
        substitute<Width>(i, j, upper.data(), right.data());
      }
    }
  }

  template <std::int64_t Width, bool HasBelow, bool HasAbove>
  void eliminate(std::int64_t first, std::int64_t j, std::int64_t k, double* __restrict upper,
                 double* __restrict right) const {
    const double *wind = wind_.data(), *u_stage = u_stage_.data(), *u = u_.data();
    const double *tendency = tendency_.data(), *result = plain_result_.data();
#pragma omp simd
    for (std::int64_t lane = 0; lane < Width; ++lane) {
      const std::int64_t i = first + lane, here = at(i, j, k), own = k * Width + lane;
      double above = 0, pivot = inverse_time_step, source = inverse_time_step * u[here] + tendency[here] + result[here];
      if constexpr (HasAbove) {
        above = 0.125 * (wind[at(i + 1, j, k + 1, I + 1)] + wind[at(i, j, k + 1, I + 1)]);
        pivot -= above;
        source -= above * (u_stage[at(i, j, k + 1)] - u_stage[here]);
      }
      if constexpr (HasBelow) {
        const double below = -0.125 * (wind[at(i + 1, j, k, I + 1)] + wind[at(i, j, k, I + 1)]);
        pivot = pivot - below - upper[own - Width] * below;
        source = source - below * (u_stage[at(i, j, k - 1)] - u_stage[here]) - right[own - Width] * below;
      }
      const double scale = 1 / pivot;
      upper[own] = above * scale;
      right[own] = source * scale;
    }
  }

  template <std::int64_t Width>
  void substitute(std::int64_t first, std::int64_t j, const double* upper, const double* right) {
    const double* u = u_.data();
    double* result = plain_result_.data();
    double solution[Width]{};
    for (std::int64_t k = K - 1; k >= 0; --k)
#pragma omp simd
      for (std::int64_t lane = 0; lane < Width; ++lane) {
        const std::int64_t here = at(first + lane, j, k);
        solution[lane] = right[k * Width + lane] - upper[k * Width + lane] * solution[lane];
        result[here] = inverse_time_step * (solution[lane] - u[here]);
      }
  }

  field wind_{I + 1, J, K}, u_stage_{I, J, K}, u_{I, J, K}, tendency_{I, J, K}, result_{I, J, K}, plain_result_;
  sx::executable<advect<Layout>> run_;
};
