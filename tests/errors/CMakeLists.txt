# With the source echoed, a marker's own comment would supply the words that it asks for.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(APPEND compile -fno-diagnostics-show-caret)
  set(precompiled_suffix gch)
else()
  list(APPEND compile -fno-caret-diagnostics)
  set(precompiled_suffix pch)
endif()

set(header ${CMAKE_CURRENT_BINARY_DIR}/precompiled.hpp)
set(twins "")

file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM stem)
  if(errors.${stem} MATCHES "${SDFGXX_TESTS}")
    add_test(NAME errors.${stem}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/must_not_compile.sh ${program} ${compile} -include ${header})
    set_tests_properties(errors.${stem} PROPERTIES FIXTURES_REQUIRED precompiled_header)
    list(APPEND twins ${program})
  endif()
endforeach()

if(twins)
  file(GENERATE OUTPUT ${header} CONTENT "#include <sdfgxx/sdfgxx.hpp>\n")
  add_test(NAME errors.precompile COMMAND ${compile} -x c++-header ${header} -o ${header}.${precompiled_suffix})
  set_tests_properties(errors.precompile PROPERTIES FIXTURES_SETUP precompiled_header)

  # Never built: it shows the twins to clang-tidy. An undefined FAULT reads as 0.
  add_library(error_twins OBJECT EXCLUDE_FROM_ALL ${twins})
  target_link_libraries(error_twins PRIVATE sdfgxx::sdfgxx)
endif()
