// Random fields, diffused by the program and by plain OpenMP loops. The example and the benchmark both time these.
#pragma once

#include <cstdint>

#include "diffusion_program.hpp"
#include "fields.hpp"

template <std::int64_t I, std::int64_t J, std::int64_t K>
class diffusion_problem {
 public:
  static constexpr double cells = I * J * K;
  static constexpr double bytes = 3 * cells * sizeof(double), operations = 18 * cells;

  diffusion_problem() {
    fill_with_noise(u_, 1);
    fill_with_noise(rate_, 2);
  }

  void run_sdfgxx() { run_(u_, rate_, out_); }

  // One nest per map. The constant extents give the compiler more than the program gets.
  void run_plain() {
    const auto u = planes<J + 4>(u_);
    const auto lap = planes<J + 2>(lap_);
    const auto flux_j = planes<J + 1>(flux_j_);
    const auto flux_i = planes<J>(flux_i_), rate = planes<J>(rate_), out = planes<J>(peer_out_);
    auto limited = [](double flux, double slope) { return flux * slope > 0 ? 0 : flux; };

#pragma omp parallel for
    for (std::int64_t i = 0; i < I + 2; ++i)
      for (std::int64_t j = 0; j < J + 2; ++j)
#pragma omp simd
        for (std::int64_t k = 0; k < K; ++k)
          lap[i][j][k] =
              4 * u[i + 1][j + 1][k] - (u[i][j + 1][k] + u[i + 2][j + 1][k] + u[i + 1][j][k] + u[i + 1][j + 2][k]);

#pragma omp parallel for
    for (std::int64_t i = 0; i < I + 1; ++i)
      for (std::int64_t j = 0; j < J; ++j)
#pragma omp simd
        for (std::int64_t k = 0; k < K; ++k)
          flux_i[i][j][k] = limited(lap[i + 1][j + 1][k] - lap[i][j + 1][k], u[i + 2][j + 2][k] - u[i + 1][j + 2][k]);

#pragma omp parallel for
    for (std::int64_t i = 0; i < I; ++i)
      for (std::int64_t j = 0; j < J + 1; ++j)
#pragma omp simd
        for (std::int64_t k = 0; k < K; ++k)
          flux_j[i][j][k] = limited(lap[i + 1][j + 1][k] - lap[i + 1][j][k], u[i + 2][j + 2][k] - u[i + 2][j + 1][k]);

#pragma omp parallel for
    for (std::int64_t i = 0; i < I; ++i)
      for (std::int64_t j = 0; j < J; ++j)
#pragma omp simd
        for (std::int64_t k = 0; k < K; ++k) {
          const double divergence = flux_i[i + 1][j][k] - flux_i[i][j][k] + flux_j[i][j + 1][k] - flux_j[i][j][k];
          out[i][j][k] = u[i + 2][j + 2][k] - rate[i][j][k] * divergence;
        }
  }

  bool results_agree() const { return fields_agree(out_, peer_out_); }

 protected:
  using field = sx::buffer<double, 3>;

  // A buffer is zeroed when it is made, so no run pays for the first touch of a page.
  field u_{I + 4, J + 4, K}, rate_{I, J, K}, peer_out_{I, J, K};

 private:
  template <std::int64_t Columns>
  static auto planes(field& array) -> double (*)[Columns][K] {
    return reinterpret_cast<double(*)[Columns][K]>(array.data());
  }

  field out_{I, J, K}, lap_{I + 2, J + 2, K}, flux_i_{I + 1, J, K}, flux_j_{I, J + 1, K};
  sx::executable<diffuse> run_;
};
