# A project that uses sdfgxx through add_subdirectory, and sets no flags of its own.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  set_source_files_properties(main.cpp PROPERTIES LANGUAGE CUDA)
endif()

set(checkout ${PROJECT_SOURCE_DIR}/../../..)
add_subdirectory(${checkout} sdfgxx)

get_directory_property(targets DIRECTORY ${checkout} BUILDSYSTEM_TARGETS)
get_directory_property(folders DIRECTORY ${checkout} SUBDIRECTORIES)
set(library sdfgxx::sdfgxx)
foreach(component blas simt mpi)
  string(TOUPPER SDFGXX_${component} is_asked_for)
  if(${is_asked_for})
    list(REMOVE_ITEM targets sdfgxx_${component})
    set(library sdfgxx::${component})
  endif()
endforeach()
if(folders OR NOT targets STREQUAL "sdfgxx")
  message(FATAL_ERROR "A consumer must get only the library, but got: ${targets} ${folders}")
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE ${library})
target_compile_definitions(consumer PRIVATE $<$<BOOL:${SDFGXX_SIMT}>:ON_SIMT> $<$<BOOL:${SDFGXX_MPI}>:WITH_MPI>)
