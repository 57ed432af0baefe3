set(include ${PROJECT_SOURCE_DIR}/include)

function(add_structure_test name)
  if(structure.${name} MATCHES "${SDFGXX_TESTS}")
    add_test(NAME structure.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endfunction()

# The transports' headers need those of MPI, and take the mock of NCCL's.
if(TARGET sdfgxx::mpi)
  get_target_property(mpi_folders MPI::MPI_CXX INTERFACE_INCLUDE_DIRECTORIES)
  list(FILTER mpi_folders EXCLUDE REGEX NOTFOUND)
  list(TRANSFORM mpi_folders PREPEND -isystem)
  list(APPEND compile ${mpi_folders} -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -I${PROJECT_SOURCE_DIR}/tests/mpi/mock)
  add_structure_test(headers_alone ${CMAKE_CURRENT_SOURCE_DIR}/headers_alone.sh ${include} ${compile})
  add_structure_test(single_header
    ${CMAKE_CURRENT_SOURCE_DIR}/single_header_is_current.sh ${PROJECT_SOURCE_DIR} ${compile})
endif()
add_structure_test(layers ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh ${include})
find_program(SDFGXX_PYTHON3 python3)
if(SDFGXX_PYTHON3)
  add_structure_test(snippets ${SDFGXX_PYTHON3} ${PROJECT_SOURCE_DIR}/cmake/snippets.py ${PROJECT_SOURCE_DIR})
endif()
# ./dev packages tries all the ways in.
add_structure_test(installed ${PROJECT_SOURCE_DIR}/tests/packages/check.sh installed)

# Never built: it shows clang-tidy the applications, and the headers that no test includes.
file(GLOB_RECURSE headers RELATIVE ${include} ${include}/*.hpp)
list(FILTER headers EXCLUDE REGEX /interop/)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" every_header ${headers})
file(GENERATE OUTPUT every_header.cpp CONTENT "${every_header}")
add_library(lint_only OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/every_header.cpp
  ../packages/components/main.cpp ../packages/mixed/main.cpp ../packages/mixed/wide.cpp)
target_include_directories(lint_only PRIVATE ../mpi/mock)
target_link_libraries(lint_only PRIVATE sdfgxx::sdfgxx $<TARGET_NAME_IF_EXISTS:sdfgxx::mpi>)
