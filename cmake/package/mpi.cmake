# Defines sdfgxx::mpi, if an MPI is found.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)

if(MPI_CXX_FOUND)
  sdfgxx_add_target(mpi)
  target_link_libraries(${target} INTERFACE MPI::MPI_CXX)
else()
  set(missing "an MPI, such as libopenmpi-dev; set MPI_HOME")
endif()
