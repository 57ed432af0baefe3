// Reads the operands of a library instruction, and makes the call.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/libraries/library.hpp"

namespace sdfgxx::detail {

// The words are the job, how many numbers there are, those numbers, and how many tensors. Each tensor has its type, a
// base address, an offset in cells, its rank, and for each axis an extent and a stride.
class library_operands {
 public:
  explicit library_operands(const int64_t* words) : job_(static_cast<library_job>(words[0])), numbers_(words + 2) {
    const int64_t* next = numbers_ + words[1];
    for (tensor *t = tensors_, *const end = t + *next++; t != end; ++t) {
      t->type = static_cast<scalar>(next[0]);
      t->cells = reinterpret_cast<void*>(next[1] + next[2] * bytes_of(t->type));  // NOLINT(performance-no-int-to-ptr)
      const int64_t rank = next[3];
      for (next += 4; t->rank < rank; next += 2) t->append_axis(next[0], next[1]);
    }
  }

  // Returns false if the library declines, or cannot be told of the strides.
  bool offer_to(library& vendor, gpu_stream stream) const {
    if (job_ == library_job::convolution) return vendor.convolve(as_convolution(), stream);
    const auto& [first, second, third, fourth] = tensors_;
    if (job_ == library_job::attention) {
      const auto scale = __builtin_bit_cast(float, static_cast<std::int32_t>(numbers_[2]));
      return vendor.attend({first, second, third, fourth, numbers_[0], numbers_[1], scale}, stream);
    }
    const std::optional<gemm_call> call =
        as_gemm({first, second, third, fourth, static_cast<int>(numbers_[0]), numbers_[1] != 0, numbers_[2] != 0});
    return call && vendor.multiply(*call, stream);
  }

 private:
  convolution_call as_convolution() const {
    convolution_call call{tensors_[0], tensors_[1], tensors_[2], tensors_[3], {}, numbers_[0] != 0};
    const int64_t* next = numbers_ + 1;
    for (int axis = 0; axis < call.input.rank - 3; ++axis, next += 3) call.window[axis] = {next[0], next[1], next[2]};
    return call;
  }

  library_job job_;
  const int64_t* numbers_;
  tensor tensors_[library_tensors];
};

}  // namespace sdfgxx::detail
