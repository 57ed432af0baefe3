# Defines sdfgxx::mpi, if an MPI is found.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

if(MPI_CXX_FOUND)
  add_library(sdfgxx_mpi INTERFACE)
  add_library(sdfgxx::mpi ALIAS sdfgxx_mpi)
  target_link_libraries(sdfgxx_mpi INTERFACE sdfgxx::sdfgxx MPI::MPI_CXX)
elseif(SDFGXX_MPI)
  message(FATAL_ERROR "SDFGXX_MPI needs an MPI, such as libopenmpi-dev; set MPI_HOME")
endif()
