// The calls that need a GPU are replaced here by ones that work on the emulated device, with CBLAS.
#include <sdfgxx/simt.hpp>

#include "gpu_libraries/cblas_gemm.hpp"
#include "sdfgxx/targets/gpu/libraries/nvidia.hpp"

namespace {

using namespace sdfgxx::detail;

struct stand_in {
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  int handles = 0, searches = 0;
  cudaStream_t stream = nullptr;
  void* workspace = nullptr;
  cublasComputeType_t sums = CUBLAS_COMPUTE_16F;

  cublasStatus_t open(auto** handle) {
    ++handles;
    *handle = reinterpret_cast<std::remove_reference_t<decltype(*handle)>>(this);
    return CUBLAS_STATUS_SUCCESS;
  }

  cublasStatus_t close() {
    --handles;
    return CUBLAS_STATUS_SUCCESS;
  }

  cublasStatus_t run(gemm_call call, const void* alpha, const void* beta) const {
    CHECK(emulator().reaches(workspace));
    call.alpha = static_cast<int>(*static_cast<const float*>(alpha));
    call.beta = static_cast<int>(*static_cast<const float*>(beta));
    if (status == CUBLAS_STATUS_SUCCESS) reference::gemm(call);
    return status;
  }
} vendor;

gemm_matrix matrix(const void* cells, cudaDataType type, cublasOperation_t way, int64_t leading, int64_t step) {
  return {const_cast<void*>(cells), type == CUDA_R_32F ? scalar::f32 : scalar::f16, way == CUBLAS_OP_T, leading, step};
}

// Two products of 2 by 4 and 4 by 3, with gaps between the columns, in which no two sizes are equal.
struct problem {
  float a[40]{}, b[64]{}, c[48]{}, bias[2]{100, 200};

  problem() {
    for (int i = 0; i < 40; ++i) a[i] = b[i] = c[i] = static_cast<float>(i % 7);
  }

  gemm_call call(int64_t batches, bool has_bias) {
    return {2,
            3,
            4,
            batches,
            {a, scalar::f32, true, 5, 11},
            {b, scalar::f32, false, 6, 19},
            {c, scalar::f32, false, 7, 23},
            -1,
            1,
            has_bias ? bias : nullptr};
  }
};

}  // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) { return vendor.open(handle); }
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return vendor.open(handle); }
cublasStatus_t cublasDestroy_v2(cublasHandle_t) { return vendor.close(); }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t) { return vendor.close(); }
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t) { return CUBLAS_STATUS_SUCCESS; }

cublasStatus_t cublasSetStream_v2(cublasHandle_t, cudaStream_t stream) {
  vendor.stream = stream;
  vendor.workspace = nullptr;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t, void* workspace, size_t) {
  vendor.workspace = workspace;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmStridedBatchedEx_64(cublasHandle_t, cublasOperation_t transa, cublasOperation_t transb,
                                             int64_t m, int64_t n, int64_t k, const void* alpha, const void* A,
                                             cudaDataType Atype, int64_t lda, long long strideA, const void* B,
                                             cudaDataType Btype, int64_t ldb, long long strideB, const void* beta,
                                             void* C, cudaDataType Ctype, int64_t ldc, long long strideC,
                                             int64_t batchCount, cublasComputeType_t computeType, cublasGemmAlgo_t) {
  vendor.sums = computeType;
  return vendor.run({m, n, k, batchCount, matrix(A, Atype, transa, lda, strideA),
                     matrix(B, Btype, transb, ldb, strideB), matrix(C, Ctype, CUBLAS_OP_N, ldc, strideC)},
                    alpha, beta);
}

cublasStatus_t cublasGemmEx_64(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int64_t m,
                               int64_t n, int64_t k, const void* alpha, const void* A, cudaDataType Atype, int64_t lda,
                               const void* B, cudaDataType Btype, int64_t ldb, const void* beta, void* C,
                               cudaDataType Ctype, int64_t ldc, cublasComputeType_t computeType,
                               cublasGemmAlgo_t algo) {
  return cublasGemmStridedBatchedEx_64(handle, transa, transb, m, n, k, alpha, A, Atype, lda, 0, B, Btype, ldb, 0, beta,
                                       C, Ctype, ldc, 0, 1, computeType, algo);
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t, cublasLtMatrixLayout_t,
                                              cublasLtMatrixLayout_t, cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                                              cublasLtMatmulPreference_t, int, cublasLtMatmulHeuristicResult_t* results,
                                              int* count) {
  ++vendor.searches;
  results[0] = {};
  *count = 1;
  return vendor.status;
}

// The layouts are those of problem::call. plan_test.cpp checks what the descriptors say of them.
cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t product, const void* alpha, const void* A,
                              cublasLtMatrixLayout_t, const void* B, cublasLtMatrixLayout_t, const void* beta,
                              const void* C, cublasLtMatrixLayout_t, void* D, cublasLtMatrixLayout_t,
                              const cublasLtMatmulAlgo_t*, void* workspace, size_t, cudaStream_t stream) {
  CHECK(C == D);
  vendor.stream = stream;
  vendor.workspace = workspace;
  gemm_call call = problem().call(2, true);
  call.a.cells = const_cast<void*>(A);
  call.b.cells = const_cast<void*>(B);
  call.c.cells = D;
  size_t written = 0;
  REQUIRE(cublasLtMatmulDescGetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, static_cast<void*>(&call.bias),
                                         sizeof call.bias, &written) == CUBLAS_STATUS_SUCCESS);
  return vendor.run(call, alpha, beta);
}

TEST_CASE("each kind of call reaches cuBLAS whole, on its stream") {
  const sdfgxx::gpu_stream stream = emulator().create_stream();
  for (const bool allows_tf32 : {false, true}) {
    nvidia_libraries libraries(emulator(), allows_tf32);
    for (const auto& [batches, has_bias] : {std::pair(1, false), {2, false}, {2, true}}) {
      problem found, expected;
      vendor.stream = nullptr;
      CHECK(libraries.multiply(found.call(batches, has_bias), stream));
      reference::gemm(expected.call(batches, has_bias));
      CHECK(std::ranges::equal(found.c, expected.c));
      CHECK(vendor.stream == stream.handle());
      CHECK(vendor.sums == (allows_tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F));
    }
  }
  CHECK(vendor.handles == 0);
  emulator().destroy(stream);
}

TEST_CASE("a repeated call allocates nothing and searches for nothing, at other addresses too") {
  emulator().reset_counters();
  vendor = {};
  nvidia_libraries libraries(emulator(), false);
  alignas(256) problem first, second;
  second.bias[0] = -100;
  for (problem* next : {&first, &second, &first}) CHECK(libraries.multiply(next->call(2, true), {}));
  CHECK(second.c[0] < 0);
  CHECK((vendor.searches == 1 && vendor.handles == 1));
  CHECK(emulator().counters().allocations == 1);
  CHECK(emulator().counters().event_waits == 2);
}

TEST_CASE("cuBLAS may decline, and any other failure is an error") {
  nvidia_libraries libraries(emulator(), false);
  problem cells;
  for (const bool has_bias : {false, true}) {
    vendor.status = CUBLAS_STATUS_EXECUTION_FAILED;
    CHECK_THROWS_WITH_AS(libraries.multiply(cells.call(2, has_bias), {}), doctest::Contains("EXECUTION_FAILED"),
                         sdfgxx::error);
    vendor.status = CUBLAS_STATUS_NOT_SUPPORTED;
    CHECK(!libraries.multiply(cells.call(2, has_bias), {}));
  }
  vendor.status = CUBLAS_STATUS_SUCCESS;
}

TEST_CASE("the cache of plans is bounded") {
  library_workspace workspace(emulator());
  plan_cache<int, int> plans;
  int made = 0;
  const auto find = [&](int size) { return plans.find(size, workspace, [&] { return ++made; }); };
  for (int size = 0; size < plans.most_plans; ++size) find(size);
  CHECK(find(0) == 1);
  find(-1);
  CHECK(find(0) == plans.most_plans + 2);
}
