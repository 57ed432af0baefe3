// A library that does at once, in plain loops and with CBLAS, what each description says.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "gpu_libraries/cblas_gemm.hpp"
#include "sdfgxx/targets/gpu/libraries/library.hpp"

namespace reference {

using sx::detail::tensor;

inline double cell(const tensor& t, std::initializer_list<int64_t> index) {
  for (int axis = 0; axis < t.rank; ++axis) REQUIRE((0 <= index.begin()[axis] && index.begin()[axis] < t.extent[axis]));
  return load(t.cells, t.type, offset_in(t, index.begin())).real();
}

inline void convolve(const sx::detail::convolution_call& p) {
  for_each_index(p.result.extent, p.result.rank, [&](const int64_t* out) {
    double sum = 0;
    for_each_index(p.weights.extent + 2, p.weights.rank - 2, [&](const int64_t* in) {
      int64_t at[3]{};
      bool is_inside = true;
      for (int axis = 0; axis < p.input.rank - 3; ++axis) {
        const sx::detail::window_axis& own = p.window[axis];
        at[axis] = out[axis + 3] * own.stride + in[axis + 1] * own.dilation - own.padding;
        is_inside = is_inside && 0 <= at[axis] && at[axis] < p.input.extent[axis + 3];
      }
      sum += cell(p.weights, {out[1], out[2], in[0], in[1], in[2], in[3]}) *
             (is_inside ? cell(p.input, {out[0], out[1], in[0], at[0], at[1], at[2]}) : 0);
    });
    if (p.bias.cells != nullptr) sum += cell(p.bias, {out[1], out[2]});
    store(p.result.cells, p.result.type, offset_in(p.result, out), p.rectifies && sum < 0 ? 0 : sum);
  });
}

inline void attend(const sx::detail::attention_call& p) {
  for_each_index(p.result.extent, 3, [&](const int64_t* at) {
    const int64_t batch = at[0], head = at[1], query = at[2], shared = head / p.heads_per_key;
    std::vector<double> weights;
    double total = 0;
    for (int64_t key = 0; key < p.keys.extent[2] && key <= query + p.lookahead; ++key) {
      double dot = 0;
      for (int64_t i = 0; i < p.keys.extent[3]; ++i)
        dot += cell(p.queries, {batch, head, query, i}) * cell(p.keys, {batch, shared, key, i});
      total += weights.emplace_back(std::exp(dot * p.scale));
    }
    for (int64_t i = 0; i < p.result.extent[3]; ++i) {
      double sum = 0;
      int64_t key = 0;
      for (const double weight : weights) sum += weight / total * cell(p.values, {batch, shared, key++, i});
      store(p.result.cells, p.result.type, offset_in(p.result, at) + i * p.result.stride[3], sum);
    }
  });
}

class plain_library : public sx::detail::library {
 public:
  std::string calls;  // A word for each, with "+bias" and "+relu".

  bool multiply(const sx::detail::gemm_call& call, sx::gpu_stream) override {
    gemm(call);
    return note("gemm", call.bias != nullptr);
  }

  bool convolve(const sx::detail::convolution_call& call, sx::gpu_stream) override {
    reference::convolve(call);
    return note("conv", call.bias.cells != nullptr, call.rectifies);
  }

  bool attend(const sx::detail::attention_call& call, sx::gpu_stream) override {
    reference::attend(call);
    return note("attention");
  }

  std::size_t workspace_bytes() const override { return 0; }

 private:
  bool note(const std::string& job, bool has_bias = false, bool rectifies = false) {
    calls += (calls.empty() ? "" : " ") + job + (has_bias ? "+bias" : "") + (rectifies ? "+relu" : "");
    return true;
  }
};

}  // namespace reference
