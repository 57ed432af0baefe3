// A slow network, through MPI's profiling interface. Only data is delayed: a ballot is a sum of integers.
#include <unordered_map>

#include "timing.hpp"

namespace {

std::unordered_map<MPI_Request, double> due;

int began(int status, MPI_Request request) {
  if (injected_delay > 0) due[request] = PMPI_Wtime() + injected_delay;
  return status;
}

// It keeps the request moving meanwhile.
bool is_held_back(MPI_Request request) {
  const auto found = due.find(request);
  if (found == due.end()) return false;
  int ignored = 0;
  PMPI_Request_get_status(request, &ignored, MPI_STATUS_IGNORE);
  if (PMPI_Wtime() < found->second) return true;
  due.erase(found);
  return false;
}

}  // namespace

int MPI_Irecv(void* cells, int count, MPI_Datatype type, int peer, int tag, MPI_Comm all, MPI_Request* request) {
  const int status = PMPI_Irecv(cells, count, type, peer, tag, all, request);
  return began(status, *request);
}

int MPI_Iallreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op how, MPI_Comm all,
                   MPI_Request* request) {
  const int status = PMPI_Iallreduce(from, to, count, type, how, all, request);
  return type == MPI_DOUBLE ? began(status, *request) : status;
}

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op how, MPI_Comm all) {
  const double end = PMPI_Wtime() + (type == MPI_DOUBLE && how == MPI_SUM ? injected_delay : 0);
  const int status = PMPI_Allreduce(from, to, count, type, how, all);
  while (PMPI_Wtime() < end) continue;
  return status;
}

int MPI_Test(MPI_Request* request, int* is_done, MPI_Status* status) {
  *is_done = 0;
  return is_held_back(*request) ? MPI_SUCCESS : PMPI_Test(request, is_done, status);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  while (is_held_back(*request)) continue;
  return PMPI_Wait(request, status);
}
