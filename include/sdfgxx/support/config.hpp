// What differs between compilers and builds.
#pragma once

#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__CUDACC_RELAXED_CONSTEXPR__)
#error "sdfgxx: give nvcc -std=c++20 --expt-relaxed-constexpr, or link the CMake target sdfgxx::sdfgxx, which does"
#endif

#if defined(__CUDACC__) || defined(__HIP__)
#define SDFGXX_GPU_COMPILER
#define SDFGXX_HOST_DEVICE __attribute__((host)) __attribute__((device))
#else
#define SDFGXX_HOST_DEVICE
#endif

// Such a compiler reads each file once for the host, and once for each kind of device. Only bodies may differ.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define SDFGXX_DEVICE_PASS
#endif

// A kernel is hundreds of one-line templates, and its values stay in registers only if all of them are inlined.
// Unoptimised builds would pay for that inlining and gain nothing.
#ifdef __OPTIMIZE__
#define SDFGXX_INLINE_LAMBDA __attribute__((always_inline))
#else
#define SDFGXX_INLINE_LAMBDA
#endif
#define SDFGXX_INLINE inline SDFGXX_INLINE_LAMBDA
#define SDFGXX_PORTABLE SDFGXX_HOST_DEVICE SDFGXX_INLINE

// For bookkeeping that every file compiles anew. At -O3 it would take longer to compile than a stencil does, and
// `cold` would mark the caller's code as cold too.
#if defined(__clang__) || defined(__CUDACC__) || !defined(__OPTIMIZE__)
#define SDFGXX_COMPACT __attribute__((noinline))
#else
#define SDFGXX_COMPACT __attribute__((noinline, optimize("O1")))
#endif
#define SDFGXX_COLD __attribute__((cold)) SDFGXX_COMPACT

// The other compilers unroll short loops unasked.
#if defined(__clang__) || defined(__CUDACC__)
#define SDFGXX_UNROLL
#else
#define SDFGXX_UNROLL _Pragma("GCC unroll 16")
#endif

// For a loop that is too long for clang to unroll unasked.
#ifdef __clang__
#define SDFGXX_UNROLL_LONG _Pragma("unroll")
#else
#define SDFGXX_UNROLL_LONG SDFGXX_UNROLL
#endif

#if defined(__AVX512F__) && defined(__AVX512VL__) && defined(__AVX512DQ__) && defined(__AVX512BW__)
#define SDFGXX_ISA avx512
#define SDFGXX_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define SDFGXX_ISA avx2
#define SDFGXX_VECTOR_BYTES 32
#else
#define SDFGXX_ISA baseline
#define SDFGXX_VECTOR_BYTES 16
#endif

#ifdef _OPENMP
#define SDFGXX_THREADS openmp
#else
#define SDFGXX_THREADS serial
#endif

#if defined(__HIP__)
#define SDFGXX_COMPILER hip
#elif defined(__CUDACC__)
#define SDFGXX_COMPILER cuda
#elif defined(__clang__)
#define SDFGXX_COMPILER clang
#else
#define SDFGXX_COMPILER gcc
#endif

#ifdef SDFGXX_BLAS
#define SDFGXX_LIBRARIES blas
#else
#define SDFGXX_LIBRARIES alone
#endif

#if defined(SDFGXX_CUBLAS) && defined(SDFGXX_CUDNN)
#define SDFGXX_GPU_LIBRARIES cublas_cudnn
#elif defined(SDFGXX_CUBLAS)
#define SDFGXX_GPU_LIBRARIES cublas
#elif defined(SDFGXX_CUDNN)
#define SDFGXX_GPU_LIBRARIES cudnn
#else
#define SDFGXX_GPU_LIBRARIES alone
#endif

#ifdef SDFGXX_RAISED_LIMITS
#define SDFGXX_LIMITS raised
#else
#define SDFGXX_LIMITS usual
#endif

#define SDFGXX_JOIN_TOKENS(a, b, c, d, e, f) a##_##b##_##c##_##d##_##e##_##f
#define SDFGXX_JOIN(...) SDFGXX_JOIN_TOKENS(__VA_ARGS__)

// The inline namespace of all code that depends on the build, so that files built differently can be linked together.
#define SDFGXX_BUILD \
  SDFGXX_JOIN(SDFGXX_ISA, SDFGXX_THREADS, SDFGXX_COMPILER, SDFGXX_LIBRARIES, SDFGXX_GPU_LIBRARIES, SDFGXX_LIMITS)

namespace sdfgxx::detail::inline SDFGXX_BUILD {

#ifdef SDFGXX_BLAS
inline constexpr bool has_blas = true;
#else
inline constexpr bool has_blas = false;
#endif

#ifdef SDFGXX_CUBLAS
inline constexpr bool has_cublas = true;
#else
inline constexpr bool has_cublas = false;
#endif

#ifdef SDFGXX_CUDNN
inline constexpr bool has_cudnn = true;
#else
inline constexpr bool has_cudnn = false;
#endif

// How many array accesses and branches one constant evaluation can plan.
#if defined(SDFGXX_RAISED_LIMITS)
inline constexpr int largest_plan = 4096;
#elif defined(__clang__) || defined(__CUDACC__)
inline constexpr int largest_plan = 160;
#else
inline constexpr int largest_plan = 450;
#endif

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
