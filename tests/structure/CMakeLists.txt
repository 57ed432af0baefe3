set(include ${PROJECT_SOURCE_DIR}/include)

function(add_structure_test name)
  if(structure.${name} MATCHES "${SDFGXX_TESTS}")
    add_test(NAME structure.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endfunction()

# The transports' headers need those of MPI, and take the mock of NCCL's.
if(TARGET sdfgxx::mpi)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_folders)
  list(APPEND compile ${mpi_folders} -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -I${PROJECT_SOURCE_DIR}/tests/mpi/mock)
  add_structure_test(headers_alone ${CMAKE_CURRENT_SOURCE_DIR}/headers_alone.sh ${include} ${compile})
  add_structure_test(single_header
    ${CMAKE_CURRENT_SOURCE_DIR}/single_header_is_current.sh ${PROJECT_SOURCE_DIR} ${compile})
endif()
add_structure_test(layers ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh ${include})
add_structure_test(readme ${CMAKE_CURRENT_SOURCE_DIR}/readme_quotes_demo.sh ${PROJECT_SOURCE_DIR})

function(add_consumer_test name)
  add_structure_test(${name}
    ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${name}
    --build-generator ${CMAKE_GENERATOR} --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} ${ARGN}
    --test-command consumer)
endfunction()

add_consumer_test(consumer)
if(TARGET sdfgxx::blas AND NOT SDFGXX_QUICK)
  add_consumer_test(consumer_with_blas -DSDFGXX_BLAS=ON)
endif()
if(TARGET sdfgxx::simt AND NOT SDFGXX_QUICK)
  add_consumer_test(consumer_with_simt -DSDFGXX_SIMT=ON)
endif()
if(TARGET sdfgxx::mpi AND NOT SDFGXX_QUICK)
  add_consumer_test(consumer_with_mpi -DSDFGXX_MPI=ON)
endif()
find_program(SDFGXX_NVCC nvcc PATHS /usr/local/cuda/bin)
if(SDFGXX_NVCC AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT SDFGXX_QUICK)
  add_consumer_test(consumer_with_nvcc -DCMAKE_CUDA_COMPILER=${SDFGXX_NVCC} -DCMAKE_CUDA_ARCHITECTURES=80)
endif()

# Never built: it shows clang-tidy the consumer, and the headers that no test includes.
file(GLOB_RECURSE headers RELATIVE ${include} ${include}/*.hpp)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" every_header ${headers})
file(GENERATE OUTPUT every_header.cpp CONTENT "${every_header}")
add_library(lint_only OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/every_header.cpp consumer/main.cpp)
target_include_directories(lint_only PRIVATE ../mpi/mock)
target_link_libraries(lint_only PRIVATE sdfgxx::sdfgxx $<TARGET_NAME_IF_EXISTS:sdfgxx::mpi>)
