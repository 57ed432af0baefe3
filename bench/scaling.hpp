// Registers a kernel for `kernels scaling`, which shows whether its time per cell stays flat as the arrays grow.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "comparison.hpp"
#include "stopwatch.hpp"

struct scaling {
  std::string kernel;
  bool (*print_row)(const std::string& kernel);  // False if a result is wrong.
};

inline std::vector<scaling> scalings;

template <class Problem>
concept sized_problem = problem<Problem> && requires { double{Problem::cells}; };

template <sized_problem Problem>
double nanoseconds_per_cell(Problem& made) {
  return 1e9 * seconds_of([&] { made.run_sdfgxx(); }) / Problem::cells;
}

// The problems take gigabytes, so they last only for their own row.
template <sized_problem Small, sized_problem Large>
bool print_scaling(const std::string& kernel) {
  const auto small = make_checked<Small, &Small::run_plain>();
  const auto large = make_checked<Large, &Large::run_plain>();
  if (!small || !large) {
    std::printf("FAILED %s: the results differ\n", kernel.c_str());
    return false;
  }
  std::vector<double> small_times, large_times;
  for (int turn = 0; turn < 5; ++turn) {
    small->run_sdfgxx();  // Brings back into the cache what the large problem drove out.
    small_times.push_back(nanoseconds_per_cell(*small));
    large_times.push_back(nanoseconds_per_cell(*large));
  }
  const double before = median(small_times), after = median(large_times);
  std::printf("%-26s %8.1f %8.2f %8.1f %8.2f %7.2fx\n", kernel.c_str(), Small::cells / 1e6, before, Large::cells / 1e6,
              after, after / before);
  std::fflush(stdout);
  return true;
}

template <sized_problem Small, sized_problem Large>
bool scale(const std::string& kernel) {
  scalings.push_back({kernel, print_scaling<Small, Large>});
  return true;
}
