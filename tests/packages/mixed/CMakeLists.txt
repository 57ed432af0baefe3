# One program in three files that are built for different machines.
cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX CUDA)

# [components]
find_package(sdfgxx REQUIRED COMPONENTS cuda OPTIONAL_COMPONENTS mpi blas)
# [/components]

add_executable(app main.cpp wide.cpp device.cu)
target_link_libraries(app PRIVATE sdfgxx::cuda)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64)
set_source_files_properties(wide.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64-v3)
set_source_files_properties(device.cu PROPERTIES COMPILE_OPTIONS -Xcompiler=-march=x86-64-v2)
