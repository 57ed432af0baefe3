# A project that uses sdfgxx through add_subdirectory, and sets no flags of its own.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

set(checkout ${PROJECT_SOURCE_DIR}/../../..)
add_subdirectory(${checkout} sdfgxx)

get_directory_property(targets DIRECTORY ${checkout} BUILDSYSTEM_TARGETS)
get_directory_property(folders DIRECTORY ${checkout} SUBDIRECTORIES)
if(SDFGXX_BLAS)
  list(REMOVE_ITEM targets sdfgxx_blas)
endif()
if(folders OR NOT targets STREQUAL "sdfgxx")
  message(FATAL_ERROR "A consumer must get only the library, but got: ${targets} ${folders}")
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE $<IF:$<BOOL:${SDFGXX_BLAS}>,sdfgxx::blas,sdfgxx::sdfgxx>)
