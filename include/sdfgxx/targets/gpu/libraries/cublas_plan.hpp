// A product with a bias, as cuBLASLt describes it. Its other epilogues are not the language's: the GELU is the tanh
// approximation, and the ReLU does not promise to keep a NaN.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/targets.hpp"
#include "sdfgxx/targets/gpu/libraries/cublas_types.hpp"

#ifdef SDFGXX_CUBLAS
namespace sdfgxx::detail::inline SDFGXX_BUILD::cublas {

// It serves every call with the same sizes, strides and alignments.
class plan {
 public:
  using layout = owned<cublasLtMatrixLayout_t, cublasLtMatrixLayoutDestroy>;

  owned<cublasLtMatmulDesc_t, cublasLtMatmulDescDestroy> product;
  layout a, b, c;
  owned<cublasLtMatmulPreference_t, cublasLtMatmulPreferenceDestroy> limits;

  static bool can_describe(const gemm_call& p) {
    for (const int64_t size : {p.m, p.n, p.k, p.batches, p.a.leading, p.b.leading, p.c.leading})
      if (size > INT32_MAX) return false;
    return true;
  }

  // Needs no device.
  plan(const gemm_call& p, bool allows_tf32)
      : product(create<cublasLtMatmulDesc_t, cublasLtMatmulDescDestroy>(
            "cublasLtMatmulDescCreate", cublasLtMatmulDescCreate, compute_type(p.a.type, allows_tf32),
            data_type(promoted(p.a.type)))),
        a(layout_of(p.a, p.m, p.k, p.batches)),
        b(layout_of(p.b, p.k, p.n, p.batches)),
        c(layout_of(p.c, p.m, p.n, p.batches)),
        limits(create<cublasLtMatmulPreference_t, cublasLtMatmulPreferenceDestroy>("cublasLtMatmulPreferenceCreate",
                                                                                   cublasLtMatmulPreferenceCreate)) {
    set(CUBLASLT_MATMUL_DESC_TRANSA, operation(p.a));
    set(CUBLASLT_MATMUL_DESC_TRANSB, operation(p.b));
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, p.bias);
    set(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{workspace_bytes});
    // The other schemes round partial sums to the result's type.
    if (is_narrow_real(p.c.type))
      set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
    set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment_of_batches(p.a));
    set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment_of_batches(p.b));
    set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment_of_batches(p.c));
    set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignment_of_batches(p.c));
  }

  bool choose_algorithm(cublasLtHandle_t handle) {
    int found = 0;
    const cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(handle, product.get(), a.get(), b.get(), c.get(),
                                                                 c.get(), limits.get(), 1, &choice_, &found);
    return is_supported(status, "cublasLtMatmulAlgoGetHeuristic") && found > 0 &&
           is_supported(choice_.state, "cublasLtMatmulAlgoGetHeuristic");
  }

  bool run(cublasLtHandle_t handle, const gemm_call& p, void* workspace, gpu_stream stream) {
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, p.bias);
    const coefficient alpha(p.alpha, p.a.type), beta(p.beta, p.a.type);
    return is_supported(
        cublasLtMatmul(handle, product.get(), alpha.get(), p.a.cells, a.get(), p.b.cells, b.get(), beta.get(),
                       p.c.cells, c.get(), p.c.cells, c.get(), &choice_.algo, workspace, workspace_bytes, stream),
        "cublasLtMatmul");
  }

 private:
  static std::uint32_t alignment_of_batches(const gemm_matrix& x) {
    const auto step = static_cast<uint64_t>(x.batch_stride * bytes_of(x.type));
    return std::uint32_t{1} << __builtin_ctzll(step | alignment_of(x.cells));
  }

  // A layout is of the matrix as it is stored.
  static layout layout_of(const gemm_matrix& x, int64_t rows, int64_t columns, int64_t batches) {
    if (x.is_transposed) std::swap(rows, columns);
    layout made = create<cublasLtMatrixLayout_t, cublasLtMatrixLayoutDestroy>(
        "cublasLtMatrixLayoutCreate", cublasLtMatrixLayoutCreate, data_type(x.type), static_cast<uint64_t>(rows),
        static_cast<uint64_t>(columns), x.leading);
    const auto describe = [&](cublasLtMatrixLayoutAttribute_t name, auto value) {
      check(cublasLtMatrixLayoutSetAttribute(made.get(), name, &value, sizeof value),
            "cublasLtMatrixLayoutSetAttribute");
    };
    describe(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, static_cast<std::int32_t>(batches));
    describe(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, x.batch_stride);
    return made;
  }

  template <std::copyable Value>
  void set(cublasLtMatmulDescAttributes_t name, Value value) {
    check(cublasLtMatmulDescSetAttribute(product.get(), name, static_cast<const void*>(&value), sizeof value),
          "cublasLtMatmulDescSetAttribute");
  }

  template <std::copyable Value>
  void set(cublasLtMatmulPreferenceAttributes_t name, Value value) {
    check(cublasLtMatmulPreferenceSetAttribute(limits.get(), name, &value, sizeof value),
          "cublasLtMatmulPreferenceSetAttribute");
  }

  cublasLtMatmulHeuristicResult_t choice_{};
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cublas
#endif
