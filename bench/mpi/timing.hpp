// Times work that all ranks do together.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

// The median seconds of each, by the slowest rank. They take turns, so that a busy moment hits all alike.
inline std::vector<double> seconds_of(int rounds, const std::vector<std::function<void()>>& works) {
  std::vector<std::vector<double>> taken(works.size());
  for (int round = -1; round < rounds; ++round)
    for (std::size_t turn = 0; turn < works.size(); ++turn) {
      const std::size_t i = (turn + std::size_t(round + 1)) % works.size();
      MPI_Barrier(MPI_COMM_WORLD);
      const double start = MPI_Wtime();
      works[i]();
      double spent = MPI_Wtime() - start;
      MPI_Allreduce(MPI_IN_PLACE, &spent, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
      if (round >= 0) taken[i].push_back(spent);
    }
  std::vector<double> medians;
  for (std::vector<double>& own : taken) {
    std::sort(own.begin(), own.end());
    medians.push_back(own[own.size() / 2]);
  }
  return medians;
}

inline int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline void require_agreement(bool agrees, const std::string& name) {
  if (agrees) return;
  std::printf("FAILED %s: the results differ\n", name.c_str());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

// While it is above zero, no request seems complete until so many seconds after it began.
inline double injected_delay = 0;

void time_jacobi();
void time_collectives();
void time_overlap();
