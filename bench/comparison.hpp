// Registers a problem's two solutions, sdfgxx's and a peer's, as benchmarks, and its row in the final table.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "floor.hpp"

template <class Problem>
concept problem = std::default_initializable<Problem> && requires(Problem made) {
  made.run_sdfgxx();
  { made.results_agree() } -> std::same_as<bool>;
};

// Speed-ups over the peer.
struct targets {
  const char* peer = "loops";
  double must = 1;
  std::optional<double> aim{};
};

struct comparison {
  std::string kernel;
  targets target;
  std::optional<compulsory_work> work;

  std::string ours() const { return kernel + "/sdfgxx"; }
  std::string theirs() const { return kernel + "/" + target.peer; }
};

inline std::vector<comparison> comparisons;

// A problem has a floor if it states the constants `bytes` and `operations`.
template <problem Problem>
std::optional<compulsory_work> work_of() {
  if constexpr (requires { Problem::bytes + Problem::operations; }) {
    return compulsory_work{Problem::bytes, Problem::operations};
  } else {
    return std::nullopt;
  }
}

// Null if the two results differ.
template <problem Problem, auto RunPeer>
std::unique_ptr<Problem> make_checked() {
  auto made = std::make_unique<Problem>();
  (*made.*RunPeer)();
  made->run_sdfgxx();
  return made->results_agree() ? std::move(made) : nullptr;
}

// Made on first use, so that a filtered run allocates only what it times.
template <problem Problem, auto RunPeer>
Problem* shared_problem() {
  static const std::unique_ptr<Problem> checked = make_checked<Problem, RunPeer>();
  return checked.get();
}

template <problem Problem, auto RunPeer, auto Run>
void time_solution(benchmark::State& state) {
  Problem* checked = shared_problem<Problem, RunPeer>();
  if (checked == nullptr) return state.SkipWithError("the results differ");
  for ([[maybe_unused]] auto iteration : state) {
    (checked->*Run)();
    benchmark::ClobberMemory();
  }
}

// A kernel may be compared with several peers. Its rows then share one timing of sdfgxx.
template <problem Problem, auto RunPeer = &Problem::run_plain>
bool compare(const std::string& kernel, const targets& target) {
  const comparison row{kernel, target, work_of<Problem>()};
  auto add = [](const std::string& name, void (*time)(benchmark::State&)) {
    benchmark::RegisterBenchmark(name.c_str(), time)->UseRealTime()->Unit(benchmark::kMillisecond);
  };
  add(row.theirs(), time_solution<Problem, RunPeer, RunPeer>);
  if (std::ranges::count(comparisons, kernel, &comparison::kernel) == 0)
    add(row.ours(), time_solution<Problem, RunPeer, &Problem::run_sdfgxx>);
  comparisons.push_back(row);
  return true;
}
