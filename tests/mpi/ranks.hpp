// The ranks of a test, and the target that it runs on.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <sdfgxx/mpi.hpp>
#include <string>
#include <vector>

#include "traffic.hpp"

namespace sx = sdfgxx;

#if defined(ON_SIMT)
#include <sdfgxx/nccl.hpp>
#include <sdfgxx/simt.hpp>
using target = sx::simt;
#elif defined(ON_GPU)
using target = ON_GPU;
#elif defined(ON_INTERPRETER)
using target = sx::interpreter;
#else
using target = sx::cpu;
#endif

inline bool is_over_nccl() { return std::getenv("OVER_MOCK_NCCL") != nullptr; }

struct team {
  MPI_Comm all = MPI_COMM_WORLD;
  int rank = 0, size = 0;

  explicit team(MPI_Comm given = MPI_COMM_WORLD) : all(given) {
    MPI_Comm_rank(all, &rank);
    MPI_Comm_size(all, &size);
  }

  int left() const { return (rank + size - 1) % size; }
  bool is_last() const { return rank == size - 1; }

  template <std::destructible Executable, std::destructible... Arguments>
  void call(Executable&& program, Arguments&&... arguments) const {
#ifdef ON_SIMT
    if (is_over_nccl()) return program(sx::nccl_communicator(all), arguments...);
#endif
    program(all, arguments...);
  }

  template <auto Program, sx::options Options = sx::options{}, std::destructible... Arguments>
    requires std::invocable<decltype(Program), sx::graph&>
  void run(Arguments&&... arguments) const {
    call(sx::compile<Program, target, Options>(), arguments...);
  }
};

// The world, laid out as evenly as it can be.
struct grid_of_ranks : team {
  std::vector<int> extent, coord;

  explicit grid_of_ranks(const std::vector<int>& periodic) : extent(periodic.size()), coord(periodic.size()) {
    const int axes = static_cast<int>(periodic.size());
    MPI_Dims_create(size, axes, extent.data());
    MPI_Cart_create(MPI_COMM_WORLD, axes, extent.data(), periodic.data(), 0, &all);
    MPI_Cart_coords(all, rank, axes, coord.data());
  }
  grid_of_ranks(const grid_of_ranks&) = delete;
  grid_of_ranks& operator=(const grid_of_ranks&) = delete;
  ~grid_of_ranks() { MPI_Comm_free(&all); }
};

template <std::invocable<int> Cell>
auto cells_from(int count, const Cell& cell) {
  std::vector<decltype(cell(0))> made;
  for (int i = 0; i < count; ++i) made.push_back(cell(i));
  return made;
}

// Whether it throws an sx::error with these words.
inline bool fails_with(const std::invocable auto& work, const std::string& words) {
  try {
    work();
  } catch (const sx::error& failure) {
    if (std::string(failure.what()).find(words) != std::string::npos) return true;
    MESSAGE("'" << words << "' is not in: " << std::string(failure.what()));
  }
  return false;
}
