// Statuses, handles and types, as cuBLAS and cuBLASLt have them.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/error.hpp"
#include "sdfgxx/targets/gpu/libraries/gemm.hpp"

#ifdef SDFGXX_CUBLAS
#include <cublasLt.h>

#include <memory>

namespace sdfgxx::detail::inline SDFGXX_BUILD::cublas {

inline constexpr std::size_t workspace_bytes = std::size_t{32} << 20;

inline void check(cublasStatus_t status, const char* call) {
  if (status != CUBLAS_STATUS_SUCCESS) refuse({call, " failed with ", cublasLtGetStatusName(status)});
}

inline bool is_supported(cublasStatus_t status, const char* call) {
  if (status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_ARCH_MISMATCH) return false;
  check(status, call);
  return true;
}

// A destructor has nobody to report a failure to.
template <auto Destroy>
struct destroyer {
  void operator()(auto* handle) const noexcept { static_cast<void>(Destroy(handle)); }
};

template <class Handle, auto Destroy>
  requires std::is_pointer_v<Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, destroyer<Destroy>>;

template <class Handle, auto Destroy, class... Parameter>
  requires std::is_pointer_v<Handle>
owned<Handle, Destroy> create(const char* call, cublasStatus_t (*make)(Handle*, Parameter...),
                              std::type_identity_t<Parameter>... arguments) {
  Handle fresh = nullptr;
  check(make(&fresh, arguments...), call);
  return owned<Handle, Destroy>(fresh);
}

constexpr cudaDataType data_type(scalar type) {
  if (is_narrow_real(type)) return type == scalar::f16 ? CUDA_R_16F : CUDA_R_16BF;
  if (is_complex(type)) return type == scalar::c32 ? CUDA_C_32F : CUDA_C_64F;
  return type == scalar::f32 ? CUDA_R_32F : CUDA_R_64F;
}

constexpr cublasComputeType_t compute_type(scalar factor, bool allows_tf32) {
  if (part_of(factor) == scalar::f64) return CUBLAS_COMPUTE_64F;
  return allows_tf32 && part_of(factor) == scalar::f32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
}

constexpr cublasOperation_t operation(const gemm_matrix& x) { return x.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

// Alpha or beta, in the type of the sums. A real one is the start of a complex one.
class coefficient {
 public:
  coefficient(int value, scalar factor)
      : wide_{static_cast<double>(value)},
        narrow_{static_cast<float>(value)},
        is_wide_(part_of(factor) == scalar::f64) {}

  const void* get() const { return is_wide_ ? static_cast<const void*>(wide_) : narrow_; }

 private:
  alignas(16) double wide_[2];
  float narrow_[2];
  bool is_wide_;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cublas
#endif
