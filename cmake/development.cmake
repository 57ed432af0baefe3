# Settings for the project's own targets. A consumer sees none of them.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(sdfgxx_warnings -Wall -Wextra -Wconversion -Werror)
add_compile_options(${sdfgxx_warnings})

# For the examples and the benchmarks, whose timings must not depend on the build type.
set(sdfgxx_tuning -O3)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND sdfgxx_tuning -march=native)
endif()

if(NOT SDFGXX_PRECOMPILE)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
# CMake's own prologue would make the library a system header, and so silence its warnings.
set(CMAKE_PCH_PROLOGUE "")

find_program(SDFGXX_CCACHE ccache)
if(SDFGXX_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${SDFGXX_CCACHE})
endif()

# One test for each count of ranks. A hang fails it.
function(add_mpi_test name program)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "RANKS;ENVIRONMENT;ARGUMENTS")
  foreach(ranks IN LISTS given_RANKS)
    add_test(NAME ${name}.on_${ranks}
      COMMAND ${PROJECT_SOURCE_DIR}/cmake/launch_ranks.sh ${ranks} $<TARGET_FILE:${program}> ${given_ARGUMENTS})
    # Open MPI leaks, and not only in its own libraries.
    set_tests_properties(${name}.on_${ranks} PROPERTIES TIMEOUT 300 PROCESSORS ${ranks}
      ENVIRONMENT "OMP_NUM_THREADS=1;LSAN_OPTIONS=detect_leaks=0;${given_ENVIRONMENT}")
  endforeach()
endfunction()
