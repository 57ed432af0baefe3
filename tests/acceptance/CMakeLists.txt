option(SDFGXX_SINGLE_HEADER "Build the acceptance programs against single_include" OFF)

# Not sdfgxx::sdfgxx: programs of this size must compile within the compilers' default constexpr limits.
add_library(default_limits INTERFACE)
target_include_directories(default_limits INTERFACE
  . ${PROJECT_SOURCE_DIR}/$<IF:$<BOOL:${SDFGXX_SINGLE_HEADER}>,single_include,include>)
target_link_libraries(default_limits INTERFACE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
# The reference loops index vectors with signed numbers.
target_compile_options(default_limits INTERFACE -Wno-sign-conversion)

set(cpu_flags "")
set(interpreter_flags -DCHECK_TARGET=sx::interpreter -DCHECK_NO_STATS -O0)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(target cpu interpreter)
  unset(first)
  foreach(program IN LISTS programs)
    string(REGEX REPLACE "(.+)/(.+)\\.cpp" "acceptance.${target}.\\1.\\2" name ${program})
    if(NOT name MATCHES "${SDFGXX_TESTS}" OR (SDFGXX_QUICK AND name MATCHES "interpreter.(arrays|attention)"))
      continue()
    endif()
    add_executable(${name} ${program})
    target_compile_options(${name} PRIVATE ${${target}_flags})
    target_link_libraries(${name} PRIVATE default_limits)
    add_test(NAME ${name} COMMAND ${name})
    if(name STREQUAL acceptance.interpreter.attention.long_sequence)
      # It interprets millions of scores.
      target_compile_options(${name} PRIVATE -O1)
    elseif(DEFINED first)
      target_precompile_headers(${name} REUSE_FROM ${first})
    else()
      target_precompile_headers(${name} PRIVATE check.hpp)
      set(first ${name})
    endif()
  endforeach()
endforeach()
