# Defines sdfgxx::cuda, sdfgxx::cublas, sdfgxx::cudnn or sdfgxx::nccl, whichever `component` is, if it is found beside
# nvcc or in the usual places. CUDAToolkit_ROOT, CUDNN_ROOT and NCCL_ROOT name others.

# A header, the version of the libraries, and their names. CMake links CUDA's runtime by itself.
set(parts_of_cuda cuda_runtime_api.h 13)
set(parts_of_cublas cublasLt.h 13 cublas cublasLt)
set(parts_of_cudnn cudnn.h 9 cudnn)
set(parts_of_nccl nccl.h 2 nccl)
list(POP_FRONT parts_of_${component} header version)

string(TOUPPER SDFGXX_${component} macro)
set(roots ${CUDNN_ROOT} ${NCCL_ROOT} ${CUDAToolkit_ROOT} ENV CUDA_PATH)
if(CMAKE_CUDA_COMPILER)
  cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH nvcc_folder)
  list(APPEND roots ${nvcc_folder}/..)
endif()
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND roots /usr/local/cuda)
endif()

find_path(SDFGXX_CUDA_INCLUDE_DIR cuda_runtime_api.h HINTS ${roots} PATH_SUFFIXES include)
find_path(${macro}_INCLUDE_DIR ${header} HINTS ${roots} PATH_SUFFIXES include)
set(libraries "")
foreach(name IN LISTS parts_of_${component})
  # NVIDIA's wheels hold only the files with a version in their names.
  find_library(SDFGXX_${name}_LIBRARY NAMES ${name} lib${name}.so.${version} HINTS ${roots} PATH_SUFFIXES lib64 lib)
  list(APPEND libraries ${SDFGXX_${name}_LIBRARY})
endforeach()

set(folders ${${macro}_INCLUDE_DIR} ${SDFGXX_CUDA_INCLUDE_DIR})
if("${folders};${libraries}" MATCHES "-NOTFOUND")
  set(missing "CUDA, ${header} and its libraries; set CUDAToolkit_ROOT, CUDNN_ROOT or NCCL_ROOT")
else()
  sdfgxx_add_target(${component})
  target_compile_definitions(${target} INTERFACE ${macro})
  target_include_directories(${target} SYSTEM INTERFACE ${folders})
  target_link_libraries(${target} INTERFACE ${libraries})
endif()
