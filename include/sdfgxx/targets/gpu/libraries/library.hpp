// What the launcher asks of a vendor's libraries.
#pragma once

#include <cstddef>

#include "sdfgxx/support/targets.hpp"
#include "sdfgxx/targets/gpu/libraries/gemm.hpp"

namespace sdfgxx::detail {

// Place o and tap t meet the input at o * stride + t * dilation - padding. Outside the input there are zeros.
struct window_axis {
  int64_t stride = 1, dilation = 1, padding = 0;

  bool operator==(const window_axis&) const = default;
};

// result = [max(0,] the sum of weights * input [+ bias] [)], along one to three spatial axes.
struct convolution_call {
  tensor input;    // Batch, group, channel, and the spatial axes.
  tensor weights;  // Group, filter, channel, and the taps.
  tensor result;   // Batch, group, filter, and the places.
  tensor bias;     // Group, filter.
  window_axis window[3]{};
  bool rectifies = false;

  bool operator==(const convolution_call&) const = default;
};

// result = softmax(scale * queries * keys) * values. The axes of each are batch, head, position and feature.
struct attention_call {
  tensor queries, keys, values, result;
  int64_t heads_per_key = 1;  // So many consecutive heads of the queries share one of the keys and values.
  int64_t lookahead = 0;      // Query i sees keys 0 to i + lookahead.
  float scale = 1;

  bool operator==(const attention_call&) const = default;
};

// Each member enqueues its work and returns true, or declines and has written nothing. Any other failure is an
// sx::error. One thread at a time may call them.
class library {
 public:
  library() = default;
  library(const library&) = delete;
  library& operator=(const library&) = delete;
  virtual ~library() = default;

  virtual bool multiply(const gemm_call& call, gpu_stream stream) = 0;
  virtual bool convolve(const convolution_call& call, gpu_stream stream) = 0;
  virtual bool attend(const attention_call& call, gpu_stream stream) = 0;

  virtual std::size_t workspace_bytes() const = 0;
};

inline namespace SDFGXX_BUILD {

// A target that has libraries has a specialisation, with:
//   static std::unique_ptr<library> open(device& gpu, bool allows_tf32);
template <gpu_target Target>
struct libraries_of;

}  // namespace SDFGXX_BUILD

}  // namespace sdfgxx::detail
