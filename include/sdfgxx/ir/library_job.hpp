// What the passes tell a GPU's libraries. A call is a job, some numbers, and four tensors, of which the last may be
// missing. targets/gpu/libraries/library.hpp says what each means.
#pragma once

#include <cstdint>

namespace sdfgxx::detail {

enum class library_job : std::uint8_t {
  product,      // Left, right, result, bias. How many axes are summed, whether it overwrites, whether it negates.
  convolution,  // Input, weights, result, bias. Whether it rectifies; each axis's stride, dilation and padding.
  attention,    // Queries, keys, values, result. The heads per key, the lookahead, and the bits of the scale.
};

inline constexpr int library_tensors = 4, max_tensor_rank = 12;

constexpr int position_of_result(library_job job) { return job == library_job::attention ? 3 : 2; }

// The jobs that the passes may hand out.
struct library_jobs {
  bool products = false, convolutions = false, attention = false;
  bool allows_tf32 = false;

  constexpr bool any() const { return products || convolutions || attention; }
};

}  // namespace sdfgxx::detail
