#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "traffic.hpp"

int MPI_Isend(const void* cells, int count, MPI_Datatype type, int peer, int tag, MPI_Comm all, MPI_Request* request) {
  int size = 0;
  MPI_Type_size(type, &size);
  ++sent.messages;
  sent.bytes += static_cast<long>(count) * size;
  return PMPI_Isend(cells, count, type, peer, tag, all, request);
}

int MPI_Test(MPI_Request* request, int* is_done, MPI_Status* status) {
  ++sent.polls;
  return PMPI_Test(request, is_done, status);
}

int main(int argc, char** argv) {
  int threading = 0, rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  doctest::Context tests(argc, argv);
  tests.setOption("minimal", rank != 0);
  const int status = tests.run();
  MPI_Finalize();
  return status;
}
