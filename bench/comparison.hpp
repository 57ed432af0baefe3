// Registers a problem's two solutions, sdfgxx's and a peer's, as benchmarks, and its row in the final table.
#pragma once

#include <benchmark/benchmark.h>

#include <memory>
#include <string>
#include <vector>

struct comparison {
  std::string name;
  double target_speed_up;
};

inline std::vector<comparison> comparisons;

// Made on first use, so that a filtered run allocates only what it times. Null if the two results differ.
template <class Problem, void (Problem::*RunPeer)()>
Problem* checked_problem() {
  static const std::unique_ptr<Problem> checked = [] {
    auto problem = std::make_unique<Problem>();
    (*problem.*RunPeer)();
    problem->run_sdfgxx();
    return problem->results_agree() ? std::move(problem) : nullptr;
  }();
  return checked.get();
}

template <class Problem, void (Problem::*RunPeer)(), void (Problem::*Run)()>
void time_solution(benchmark::State& state) {
  Problem* problem = checked_problem<Problem, RunPeer>();
  if (problem == nullptr) return state.SkipWithError("the results differ");
  for ([[maybe_unused]] auto iteration : state) {
    (problem->*Run)();
    benchmark::ClobberMemory();
  }
}

template <class Problem, void (Problem::*RunPeer)() = &Problem::run_plain>
bool compare(const std::string& name, double target_speed_up) {
  auto add = [&](const char* solution, void (*time)(benchmark::State&)) {
    benchmark::RegisterBenchmark((name + solution).c_str(), time)->UseRealTime()->Unit(benchmark::kMillisecond);
  };
  add("/peer", time_solution<Problem, RunPeer, RunPeer>);
  add("/sdfgxx", time_solution<Problem, RunPeer, &Problem::run_sdfgxx>);
  comparisons.push_back({name, target_speed_up});
  return true;
}
