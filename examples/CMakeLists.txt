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
