// Convolutions and attention by cuDNN.
#pragma once

#include <utility>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn_attention.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn_convolution.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn_plan.hpp"
#include "sdfgxx/targets/gpu/libraries/resources.hpp"

#ifdef SDFGXX_CUDNN
namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn {

inline engine_rules rules_for(const convolution_call& call, bool allows_tf32) {
  return {.allows_tensor_cores = allows_tf32 || call.input.type != scalar::f32, .must_keep_nan = call.rectifies};
}

// The handle is made at its first use.
class session {
 public:
  session(library_workspace& workspace, bool allows_tf32) : workspace_(workspace), allows_tf32_(allows_tf32) {}

  bool convolve(const convolution_call& call, gpu_stream stream) {
    convolution_call problem = call;
    const addresses operands = take_addresses({&problem.input, &problem.weights, &problem.result, &problem.bias});
    const auto make = [&] { return plan(graph_of(call), rules_for(call, allows_tf32_), {handle()}); };
    return run(convolutions_.find(problem, workspace_, make), operands, stream);
  }

  bool attend(const attention_call& call, gpu_stream stream) {
    if (!suits_the_scale(call.scale)) return false;
    attention_call problem = call;
    problem.scale = 1;
    addresses operands = take_addresses({&problem.queries, &problem.keys, &problem.values, &problem.result});
    scale_ = call.scale;
    operands[4] = &scale_;
    operands[5] = &hidden_score_;
    const auto make = [&] { return plan(graph_of(call), {}, {handle()}); };
    return run(attentions_.find(problem, workspace_, make), operands, stream);
  }

 private:
  // A destructor has nobody to report a failure to.
  struct destroyer {
    void operator()(cudnnHandle_t handle) const noexcept { static_cast<void>(cudnnDestroy(handle)); }
  };

  // What is left is the same for all calls that one plan serves.
  static addresses take_addresses(std::initializer_list<tensor*> tensors) {
    addresses taken{};
    std::size_t count = 0;
    for (tensor* t : tensors) taken[count++] = std::exchange(t->cells, any_address_like(t->cells));
    return taken;
  }

  cudnnHandle_t handle() {
    if (handle_) return handle_.get();
    cudnnHandle_t fresh = nullptr;
    check(cudnnCreate(&fresh), "cudnnCreate");
    handle_.reset(fresh);
    return fresh;
  }

  bool run(plan& chosen, const addresses& operands, gpu_stream stream) {
    return chosen && workspace_.lend(chosen.workspace_bytes(), stream, [&](void* memory) {
      check(cudnnSetStream(handle(), stream), "cudnnSetStream");
      return chosen.pack(operands, memory) && chosen.run(handle());
    });
  }

  library_workspace& workspace_;
  bool allows_tf32_;
  std::unique_ptr<cudnnContext, destroyer> handle_;
  plan_cache<convolution_call, plan> convolutions_;
  plan_cache<attention_call, plan> attentions_;
  float scale_ = 1, hidden_score_ = -__builtin_inff();
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn
#endif
