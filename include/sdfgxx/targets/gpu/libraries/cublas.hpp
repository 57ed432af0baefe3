// Products by cuBLAS, and by cuBLASLt where they have a bias.
#pragma once

#include <utility>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/libraries/cublas_plan.hpp"
#include "sdfgxx/targets/gpu/libraries/resources.hpp"

#ifdef SDFGXX_CUBLAS
#include <cublas_v2.h>

namespace sdfgxx::detail::inline SDFGXX_BUILD::cublas {

// A handle is made at its first use.
class session {
 public:
  session(library_workspace& workspace, bool allows_tf32) : workspace_(workspace), allows_tf32_(allows_tf32) {}

  bool multiply(const gemm_call& call, gpu_stream stream) {
    return call.bias != nullptr ? multiply_with_bias(call, stream) : multiply_plainly(call, stream);
  }

 private:
  void open() {
    auto fresh = create<cublasHandle_t, cublasDestroy_v2>("cublasCreate", cublasCreate_v2);
    check(cublasSetMathMode(fresh.get(), CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION), "cublasSetMathMode");
    handle_ = std::move(fresh);
  }

  bool multiply_plainly(const gemm_call& p, gpu_stream stream) {
    if (!handle_) open();
    const coefficient alpha(p.alpha, p.a.type), beta(p.beta, p.a.type);
    return workspace_.lend(workspace_bytes, stream, [&](void* memory) {
      // In this order, since setting the stream resets the workspace.
      check(cublasSetStream(handle_.get(), stream), "cublasSetStream");
      check(cublasSetWorkspace(handle_.get(), memory, workspace_bytes), "cublasSetWorkspace");
      const cudaDataType factor = data_type(p.a.type), result = data_type(p.c.type);
      const cublasComputeType_t sum = compute_type(p.a.type, allows_tf32_);
      if (p.batches == 1)
        return is_supported(cublasGemmEx_64(handle_.get(), operation(p.a), operation(p.b), p.m, p.n, p.k, alpha.get(),
                                            p.a.cells, factor, p.a.leading, p.b.cells, factor, p.b.leading, beta.get(),
                                            p.c.cells, result, p.c.leading, sum, CUBLAS_GEMM_DEFAULT),
                            "cublasGemmEx_64");
      return is_supported(
          cublasGemmStridedBatchedEx_64(handle_.get(), operation(p.a), operation(p.b), p.m, p.n, p.k, alpha.get(),
                                        p.a.cells, factor, p.a.leading, p.a.batch_stride, p.b.cells, factor,
                                        p.b.leading, p.b.batch_stride, beta.get(), p.c.cells, result, p.c.leading,
                                        p.c.batch_stride, p.batches, sum, CUBLAS_GEMM_DEFAULT),
          "cublasGemmStridedBatchedEx_64");
    });
  }

  bool multiply_with_bias(const gemm_call& call, gpu_stream stream) {
    if (!light_handle_) light_handle_ = create<cublasLtHandle_t, cublasLtDestroy>("cublasLtCreate", cublasLtCreate);
    gemm_call problem = call;
    for (void** address : {&problem.a.cells, &problem.b.cells, &problem.c.cells, &problem.bias})
      *address = any_address_like(*address);
    std::optional<plan>& chosen = plans_.find(problem, workspace_, [&]() -> std::optional<plan> {
      if (!plan::can_describe(call)) return {};
      plan fresh(call, allows_tf32_);
      if (!fresh.choose_algorithm(light_handle_.get())) return {};
      return fresh;
    });
    return chosen && workspace_.lend(workspace_bytes, stream, [&](void* memory) {
      return chosen->run(light_handle_.get(), call, memory, stream);
    });
  }

  library_workspace& workspace_;
  bool allows_tf32_;
  owned<cublasHandle_t, cublasDestroy_v2> handle_;
  owned<cublasLtHandle_t, cublasLtDestroy> light_handle_;
  plan_cache<gemm_call, std::optional<plan>> plans_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cublas
#endif
