cmake_minimum_required(VERSION 3.25)
project(sdfgxx VERSION 0.1.0 DESCRIPTION "Dataflow programs, optimised at compile time" LANGUAGES CXX)

option(SDFGXX_OPENMP "Use OpenMP, if it is found" ON)
option(SDFGXX_BLAS "Provide sdfgxx::blas, which hands large matrix products to a CBLAS" OFF)
option(SDFGXX_SIMT "Provide sdfgxx::simt, which emulates a GPU with Boost.Context" OFF)
option(SDFGXX_CUBLAS "Provide sdfgxx::cublas, which hands the matrix products of sx::cuda to cuBLAS" OFF)
option(SDFGXX_CUDNN "Provide sdfgxx::cudnn, which hands the convolutions and attention of sx::cuda to cuDNN" OFF)

add_library(sdfgxx INTERFACE)
add_library(sdfgxx::sdfgxx ALIAS sdfgxx)
target_include_directories(sdfgxx INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(sdfgxx INTERFACE cxx_std_20)

include(cmake/constexpr_limits.cmake)
# CMake 3.25 does not know C++20 for nvcc, and silently passes no flag.
target_compile_options(sdfgxx INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20;--expt-relaxed-constexpr>")

if(SDFGXX_OPENMP)
  find_package(OpenMP COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(sdfgxx INTERFACE OpenMP::OpenMP_CXX)
    target_compile_options(sdfgxx INTERFACE "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-fopenmp>")
  endif()
endif()

# The project's own tests and benchmarks use the components wherever they can.
if(SDFGXX_BLAS OR PROJECT_IS_TOP_LEVEL)
  include(cmake/blas.cmake)
endif()
if(SDFGXX_SIMT OR PROJECT_IS_TOP_LEVEL)
  include(cmake/simt.cmake)
endif()
if(SDFGXX_CUBLAS OR SDFGXX_CUDNN OR PROJECT_IS_TOP_LEVEL)
  include(cmake/gpu_libraries.cmake)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(SDFGXX_BUILD_TESTS "Build the tests (needs doctest)" ON)
option(SDFGXX_BUILD_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF)
option(SDFGXX_PRECOMPILE "Precompile the library's headers for the tests" ON)
option(SDFGXX_QUICK "Leave out the slowest repetitions of what other tests cover" OFF)
set(SDFGXX_TESTS "." CACHE STRING "Build and run only the tests and examples whose names match this regex")

include(cmake/development.cmake)
enable_testing()
add_subdirectory(examples)
if(SDFGXX_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(SDFGXX_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
