// The program of fdtd_program.hpp as plain OpenMP loops. The example and the benchmark both compare with these.
#pragma once

#include <cstdint>

#include "fields.hpp"

template <std::int64_t I, std::int64_t J>
struct fdtd_fields {
  sx::buffer<double, 2> ex{I, J}, ey{I, J}, hz{I, J};

  bool agree_with(const fdtd_fields& other) const {
    return fields_agree(ex, other.ex) && fields_agree(ey, other.ey) && fields_agree(hz, other.hz);
  }
};

template <std::int64_t I, std::int64_t J>
void fdtd_in_loops(fdtd_fields<I, J>& fields, const sx::buffer<double, 1>& source) {
  auto rows = [](sx::buffer<double, 2>& field) { return reinterpret_cast<double(*)[J]>(field.data()); };
  const auto ex = rows(fields.ex), ey = rows(fields.ey), hz = rows(fields.hz);
  for (std::int64_t t = 0; t < source.size(); ++t) {
    for (std::int64_t j = 0; j < J; ++j) ey[0][j] = source.data()[t];

#pragma omp parallel for
    for (std::int64_t i = 1; i < I; ++i)
#pragma omp simd
      for (std::int64_t j = 0; j < J; ++j) ey[i][j] -= 0.5 * (hz[i][j] - hz[i - 1][j]);

#pragma omp parallel for
    for (std::int64_t i = 0; i < I; ++i)
#pragma omp simd
      for (std::int64_t j = 1; j < J; ++j) ex[i][j] -= 0.5 * (hz[i][j] - hz[i][j - 1]);

#pragma omp parallel for
    for (std::int64_t i = 0; i < I - 1; ++i)
#pragma omp simd
      for (std::int64_t j = 0; j < J - 1; ++j) hz[i][j] -= 0.7 * (ex[i][j + 1] - ex[i][j] + ey[i + 1][j] - ey[i][j]);
  }
}
