// What cuBLASLt is told. Its descriptors need no device.
#include <doctest/doctest.h>

#include "sdfgxx/targets/gpu/libraries/nvidia.hpp"

namespace {

using namespace sdfgxx::detail;

template <std::copyable Value>
Value attribute(auto get, const auto& owner, auto name) {
  Value value{};
  std::size_t written = 0;
  REQUIRE(get(owner.get(), name, static_cast<void*>(&value), sizeof value, &written) == CUBLAS_STATUS_SUCCESS);
  return value;
}

alignas(256) char memory[512];

gemm_call problem(scalar type) {
  return {.m = 3,
          .n = 5,
          .k = 7,
          .batches = 2,
          .a = {memory, type, true, 8, 24},
          .b = {memory + 8, type, false, 9, 0},
          .c = {memory + 256, type, false, 4, 20},
          .bias = memory + 64};
}

}  // namespace

TEST_CASE("the layouts are of the matrices as they are stored") {
  const cublas::plan made(problem(scalar::bf16), false);
  const auto get = cublasLtMatrixLayoutGetAttribute;
  const auto check = [&](const cublas::plan::layout& x, uint64_t rows, uint64_t columns, int64_t leading,
                         int64_t step) {
    CHECK(attribute<cudaDataType>(get, x, CUBLASLT_MATRIX_LAYOUT_TYPE) == CUDA_R_16BF);
    CHECK(attribute<uint64_t>(get, x, CUBLASLT_MATRIX_LAYOUT_ROWS) == rows);
    CHECK(attribute<uint64_t>(get, x, CUBLASLT_MATRIX_LAYOUT_COLS) == columns);
    CHECK(attribute<int64_t>(get, x, CUBLASLT_MATRIX_LAYOUT_LD) == leading);
    CHECK(attribute<int>(get, x, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT) == 2);
    CHECK(attribute<int64_t>(get, x, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET) == step);
  };
  check(made.a, 7, 3, 8, 24);
  check(made.b, 7, 5, 9, 0);
  check(made.c, 3, 5, 4, 20);
  CHECK(attribute<int>(cublasLtMatmulDescGetAttribute, made.product, CUBLASLT_MATMUL_DESC_TRANSA) == CUBLAS_OP_T);
  CHECK(attribute<int>(cublasLtMatmulDescGetAttribute, made.product, CUBLASLT_MATMUL_DESC_EPILOGUE) ==
        CUBLASLT_EPILOGUE_BIAS);
}

TEST_CASE("an algorithm may count only on the alignment of every matrix, and keeps partial sums as floats") {
  const cublas::plan made(problem(scalar::f16), false);
  const auto limit = [&](auto name) {
    return attribute<std::uint32_t>(cublasLtMatmulPreferenceGetAttribute, made.limits, name);
  };
  CHECK(limit(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES) == 16);
  CHECK(limit(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES) == 8);
  CHECK(limit(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES) == 8);
  CHECK(limit(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK) == CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
}

TEST_CASE("TF32 is only for floats, and only if it was asked for") {
  const auto sums_of = [](scalar type, bool allows_tf32) {
    return attribute<int>(cublasLtMatmulDescGetAttribute, cublas::plan(problem(type), allows_tf32).product,
                          CUBLASLT_MATMUL_DESC_COMPUTE_TYPE);
  };
  CHECK(sums_of(scalar::f32, false) == CUBLAS_COMPUTE_32F);
  CHECK(sums_of(scalar::f32, true) == CUBLAS_COMPUTE_32F_FAST_TF32);
  CHECK(sums_of(scalar::f16, true) == CUBLAS_COMPUTE_32F);
  CHECK(sums_of(scalar::f64, true) == CUBLAS_COMPUTE_64F);
}

TEST_CASE("only what is not supported is declined") {
  CHECK(!cublas::is_supported(CUBLAS_STATUS_NOT_SUPPORTED, "gemm"));
  CHECK_THROWS_WITH_AS(cublas::is_supported(CUBLAS_STATUS_INVALID_VALUE, "gemm"),
                       "sdfgxx: gemm failed with CUBLAS_STATUS_INVALID_VALUE", sdfgxx::error);
}
