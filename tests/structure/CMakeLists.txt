set(include ${PROJECT_SOURCE_DIR}/include)

function(add_structure_test name)
  if(structure.${name} MATCHES "${SDFGXX_TESTS}")
    add_test(NAME structure.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endfunction()

add_structure_test(headers_alone ${CMAKE_CURRENT_SOURCE_DIR}/headers_alone.sh ${include} ${compile})
add_structure_test(layers ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh ${include})
add_structure_test(readme ${CMAKE_CURRENT_SOURCE_DIR}/readme_quotes_demo.sh ${PROJECT_SOURCE_DIR})
add_structure_test(single_header
  ${CMAKE_CURRENT_SOURCE_DIR}/single_header_is_current.sh ${PROJECT_SOURCE_DIR} ${compile})
add_structure_test(consumer
  ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer consumer
  --build-generator ${CMAKE_GENERATOR} --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
  --test-command consumer)

if(TARGET sdfgxx::blas)
  add_structure_test(consumer_with_blas
    ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer consumer_with_blas
    --build-generator ${CMAKE_GENERATOR} --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DSDFGXX_BLAS=ON
    --test-command consumer)
endif()

# Never built: it shows clang-tidy the consumer, and the headers that no test includes.
file(GLOB_RECURSE headers RELATIVE ${include} ${include}/*.hpp)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" every_header ${headers})
file(GENERATE OUTPUT every_header.cpp CONTENT "${every_header}")
add_library(lint_only OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/every_header.cpp consumer/main.cpp)
target_link_libraries(lint_only PRIVATE sdfgxx::sdfgxx)
