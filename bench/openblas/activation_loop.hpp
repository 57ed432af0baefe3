// What follows the peer's product. It has a file of its own, since it is built with -ffast-math.
#pragma once

#include <cstdint>

// Adds the bias to each row of a square matrix, and applies GELU.
void add_bias_and_gelu(float* cells, const float* bias, std::int64_t size);
