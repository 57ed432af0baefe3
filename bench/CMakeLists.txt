find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kernels ${sources})
target_compile_options(kernels PRIVATE ${sdfgxx_tuning})
target_include_directories(kernels PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(kernels PRIVATE sdfgxx::sdfgxx OpenMP::OpenMP_CXX benchmark::benchmark)

add_custom_target(compile_cost USES_TERMINAL VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile/measure.sh ${CMAKE_CXX_COMPILER} -std=c++20 ${sdfgxx_tuning}
    ${OpenMP_CXX_FLAGS} ${sdfgxx_constexpr_limits} -I${PROJECT_SOURCE_DIR}/include)

# Never built: it shows clang-tidy the files that compile_cost measures.
add_library(compile_cost_sources OBJECT EXCLUDE_FROM_ALL compile/bare_include.cpp compile/chain.cpp)
target_link_libraries(compile_cost_sources PRIVATE sdfgxx::sdfgxx)
