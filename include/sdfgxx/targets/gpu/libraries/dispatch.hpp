// Reads the operands of a library instruction, and makes the call.
#pragma once

#include "sdfgxx/ir/statement.hpp"
#include "sdfgxx/runtime/workspace.hpp"
#include "sdfgxx/targets/gpu/libraries/library.hpp"

namespace sdfgxx::detail {

// The words are the job, how many numbers there are, those numbers, and how many tensors. Each tensor has its
// container, the offset of its first cell, its rank, and for each axis an extent and a stride.
class library_operands {
 public:
  library_operands(const int64_t* words, const container* declared, const array_state* arrays)
      : job_(static_cast<library_job>(words[0])), numbers_(words + 2) {
    const int64_t* next = numbers_ + words[1];
    for (int64_t i = 0, count = *next++; i < count; ++i) {
      const id c = containers_[i] = static_cast<id>(next[0]);
      tensor& own = tensors_[i] = {cell_address(arrays[c].data, next[1], bytes_of(declared[c].type)), declared[c].type};
      const int64_t rank = next[2];
      for (next += 3; own.rank < rank; next += 2) own.append_axis(next[0], next[1]);
    }
  }

  // None if there is no such tensor.
  id container_of(int position) const { return containers_[position]; }
  bool writes(int position) const { return position == position_of_result(job_); }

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
  id containers_[library_tensors]{};
};

}  // namespace sdfgxx::detail
