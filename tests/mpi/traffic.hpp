// What this rank has asked of MPI, as its profiling interface counts it.
#pragma once

#include <mpi.h>

struct traffic {
  long messages = 0, bytes = 0, polls = 0;
};

inline traffic sent;

template <class Work>
  requires requires(const Work& work) { work(); }
traffic traffic_of(const Work& work) {
  sent = {};
  work();
  return sent;
}
