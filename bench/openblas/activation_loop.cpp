#include "activation_loop.hpp"

#include <cmath>

void add_bias_and_gelu(float* cells, const float* bias, std::int64_t size) {
#pragma omp parallel for
  for (std::int64_t i = 0; i < size; ++i) {
#pragma omp simd
    for (std::int64_t j = 0; j < size; ++j) {
      const float x = cells[i * size + j] + bias[j];
      cells[i * size + j] = 0.5f * x * (1 + std::erf(x * 0.70710678f));
    }
  }
}
