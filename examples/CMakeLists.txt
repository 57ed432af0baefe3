# Each example checks its own result, so each is also a test.
file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  if(examples.${name} MATCHES "${SDFGXX_TESTS}")
    add_executable(${name} ${source})
    # Without OpenMP, its pragmas in the plain loops are unknown.
    target_compile_options(${name} PRIVATE ${sdfgxx_tuning} -Wno-unknown-pragmas)
    target_link_libraries(${name} PRIVATE sdfgxx::sdfgxx)
    add_test(NAME examples.${name} COMMAND ${name})
  endif()
endforeach()

function(add_refusal_test name words)
  add_test(NAME examples.shallow_water.${name} COMMAND shallow_water ${ARGN})
  set_tests_properties(examples.shallow_water.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${words}")
endfunction()

if(TARGET shallow_water)
  add_refusal_test(bad_size "SIZE must be a whole number from 16 to 8192, not '64x'" 64x)
  add_refusal_test(bad_steps "STEPS must be a whole number from 0" 64 -1)
  add_refusal_test(bad_file "cannot write 'missing/water.png': No such file" 64 1 missing/water.png)
endif()
