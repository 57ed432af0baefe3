// Starts MPI if nobody has, and makes the communicator for a process group.
#include <mpi.h>

extern "C" {

// Returns whether MPI has the same ranks as PyTorch.
[[gnu::visibility("default")]] bool sdfgxx_start(int rank, int size) {
  int is_started = 0, support = 0, own_rank = 0, own_size = 0;
  MPI_Initialized(&is_started);
  if (is_started == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &support);
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &own_size);
  return own_rank == rank && own_size == size;
}

[[gnu::visibility("default")]] bool sdfgxx_is_started() {
  int answer = 0;
  MPI_Initialized(&answer);
  return answer != 0;
}

[[gnu::visibility("default")]] int sdfgxx_communicator_of(const int* ranks, int count) {
  MPI_Group everyone{}, members{};
  MPI_Comm made{};
  MPI_Comm_group(MPI_COMM_WORLD, &everyone);
  MPI_Group_incl(everyone, count, ranks, &members);
  MPI_Comm_create_group(MPI_COMM_WORLD, members, 0, &made);
  MPI_Group_free(&members);
  MPI_Group_free(&everyone);
  return MPI_Comm_c2f(made);
}

[[gnu::visibility("default")]] void sdfgxx_finish() { MPI_Finalize(); }
}
