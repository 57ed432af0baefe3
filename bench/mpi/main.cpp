// Communication against hand-written MPI, on two ranks with one thread each.
#include "timing.hpp"

int main(int argc, char** argv) {
  int threading = 0, ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks == 2) {
    time_jacobi();
    time_collectives();
    time_overlap();
  } else if (own_rank() == 0) {
    std::printf("This benchmark runs on 2 ranks, not %d.\n", ranks);
  }
  MPI_Finalize();
  return ranks == 2 ? 0 : 2;
}
