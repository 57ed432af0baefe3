set(operators gradients.cpp products.cpp rows.cpp transformer.cpp windows.cpp)
include_directories(${PROJECT_SOURCE_DIR}/examples)

# Never built: it shows them to clang-tidy, also where there is no PyTorch.
add_library(pytorch_sources OBJECT EXCLUDE_FROM_ALL ${operators})
target_link_libraries(pytorch_sources PRIVATE sdfgxx::sdfgxx)

if(NOT pytorch MATCHES "${SDFGXX_TESTS}")
  return()
endif()

set(python python3)
if(DEFINED ENV{SDFGXX_PYTHON})
  set(python $ENV{SDFGXX_PYTHON})
elseif(SDFGXX_PYTHON)
  set(python ${SDFGXX_PYTHON})
endif()

# Python can load neither another machine's code nor a sanitizer's runtime.
set(lacks_torch TRUE)
if(NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  execute_process(COMMAND ${python} -c "import importlib.util as u; exit(u.find_spec('torch') is None)"
    RESULT_VARIABLE lacks_torch OUTPUT_QUIET ERROR_QUIET)
endif()

if(lacks_torch)
  add_test(NAME pytorch
    COMMAND sh -c "echo 'skipped: this build has no PyTorch; set SDFGXX_PYTHON to a Python that has it'; exit 77")
else()
  add_library(pytorch_operators MODULE ${operators})
  target_link_libraries(pytorch_operators PRIVATE sdfgxx::sdfgxx)
  add_test(NAME pytorch COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/compare.py $<TARGET_FILE:pytorch_operators>)
endif()
set_tests_properties(pytorch PROPERTIES SKIP_RETURN_CODE 77)
