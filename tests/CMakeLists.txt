find_package(doctest REQUIRED)

add_library(test_main OBJECT EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)

# Each folder that holds a *_test.cpp is one doctest executable.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
if(NOT TARGET sdfgxx::blas)
  list(REMOVE_ITEM folders blas)
endif()
foreach(folder IN LISTS folders)
  set(name unit.${folder})
  if(name MATCHES "${SDFGXX_TESTS}")
    file(GLOB sources ${folder}/*_test.cpp)
    add_executable(${name} ${sources})
    target_include_directories(${name} PRIVATE .)
    target_compile_definitions(${name} PRIVATE $<$<BOOL:${SDFGXX_QUICK}>:QUICK>)
    target_link_libraries(${name} PRIVATE sdfgxx::sdfgxx test_main)
    add_test(NAME ${name} COMMAND ${name})
  endif()
endforeach()
foreach(name unit.language unit.passes)
  if(TARGET ${name})
    target_precompile_headers(${name} PRIVATE <doctest/doctest.h> <sdfgxx/sdfgxx.hpp> <algorithm> <vector>)
  endif()
endforeach()
# These trace and interpret tiny programs at run time, so optimising them only triples the time to build.
set_source_files_properties(language/array_cases_test.cpp language/staleness_test.cpp
  PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
# Each file compiles every pass, and runs it on a few small graphs.
if(TARGET unit.passes)
  target_compile_options(unit.passes PRIVATE -O0)
endif()
# The two compilers launch different random programs.
if(TARGET unit.random AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_definitions(unit.random PRIVATE FIRST_SEED=12)
endif()
if(TARGET unit.blas)
  target_link_libraries(unit.blas PRIVATE sdfgxx::blas)
endif()

# For the tests that run the compiler themselves.
separate_arguments(build_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${OpenMP_CXX_FLAGS}")
set(compile ${CMAKE_CXX_COMPILER} -std=c++20 ${build_flags} ${sdfgxx_warnings} -I${PROJECT_SOURCE_DIR}/include)

add_subdirectory(acceptance)
add_subdirectory(errors)
add_subdirectory(pytorch)
add_subdirectory(structure)
