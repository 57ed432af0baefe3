find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kernels ${sources})
target_compile_options(kernels PRIVATE ${sdfgxx_tuning})
target_include_directories(kernels PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(kernels PRIVATE sdfgxx::sdfgxx OpenMP::OpenMP_CXX benchmark::benchmark)

# Not Halide's own package, which wants image libraries too.
find_path(SDFGXX_HALIDE_INCLUDE_DIR Halide.h PATH_SUFFIXES halide14)
find_library(SDFGXX_HALIDE NAMES Halide14 Halide)
if(SDFGXX_HALIDE AND SDFGXX_HALIDE_INCLUDE_DIR)
  target_sources(kernels PRIVATE halide/pipelines.cpp)
  target_compile_definitions(kernels PRIVATE WITH_HALIDE)
  target_include_directories(kernels SYSTEM PRIVATE ${SDFGXX_HALIDE_INCLUDE_DIR})
  target_link_libraries(kernels PRIVATE ${SDFGXX_HALIDE})
else()
  message(WARNING "Halide was not found, so the benchmarks will not compare with it")
endif()

# It does not link sdfgxx::blas, so that the built-in kernel is what it times.
find_library(SDFGXX_OPENBLAS openblas)
if(SDFGXX_OPENBLAS AND SDFGXX_CBLAS_INCLUDE_DIR)
  add_executable(against_openblas main.cpp floor.cpp openblas/products.cpp)
  target_compile_options(against_openblas PRIVATE ${sdfgxx_tuning})
  target_include_directories(against_openblas PRIVATE .)
  target_include_directories(against_openblas SYSTEM PRIVATE ${SDFGXX_CBLAS_INCLUDE_DIR})
  target_link_libraries(against_openblas PRIVATE
    sdfgxx::sdfgxx OpenMP::OpenMP_CXX benchmark::benchmark ${SDFGXX_OPENBLAS})
  # The peer's loop gets the C library's vector functions, where there are any.
  add_library(activation_loop OBJECT openblas/activation_loop.cpp)
  target_compile_options(activation_loop PRIVATE ${sdfgxx_tuning} -ffast-math)
  target_link_libraries(activation_loop PRIVATE OpenMP::OpenMP_CXX)
  target_link_libraries(against_openblas PRIVATE activation_loop)
endif()

if(TARGET sdfgxx::mpi)
  file(GLOB sources CONFIGURE_DEPENDS mpi/*.cpp)
  add_executable(against_mpi ${sources})
  target_compile_options(against_mpi PRIVATE ${sdfgxx_tuning})
  target_link_libraries(against_mpi PRIVATE sdfgxx::mpi)
endif()

# The libraries that pytorch/compare.py loads.
add_custom_target(against_pytorch)
foreach(name attention convolution gradients rows)
  add_library(timed_${name} MODULE pytorch/${name}.cpp)
  target_compile_options(timed_${name} PRIVATE ${sdfgxx_tuning})
  target_include_directories(timed_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/pytorch)
  target_link_libraries(timed_${name} PRIVATE sdfgxx::sdfgxx OpenMP::OpenMP_CXX)
  add_dependencies(against_pytorch timed_${name})
endforeach()

add_custom_target(compile_cost USES_TERMINAL VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile/measure.sh ${CMAKE_CXX_COMPILER} -std=c++20 ${sdfgxx_tuning}
    ${OpenMP_CXX_FLAGS} ${sdfgxx_constexpr_limits} -I${PROJECT_SOURCE_DIR}/include)

# Never built: it shows clang-tidy the files that compile_cost measures.
add_library(compile_cost_sources OBJECT EXCLUDE_FROM_ALL compile/bare_include.cpp compile/chain.cpp)
target_link_libraries(compile_cost_sources PRIVATE sdfgxx::sdfgxx)
