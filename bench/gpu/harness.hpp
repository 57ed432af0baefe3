// What the GPU benchmarks share: arrays on both sides, a clock on the device, and the rows of the table.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <sdfgxx/sdfgxx.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "../stopwatch.hpp"

namespace sx = sdfgxx;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

// Both copies start with the same noise, between -1 and 1. So a cell that a kernel misses is wrong.
template <class T, int Rank>
struct mirrored {
  sx::buffer<T, Rank, sx::cuda> on_device;
  sx::buffer<T, Rank> on_host;

  explicit mirrored(std::uint32_t seed, std::integral auto... extents) : on_device(extents...), on_host(extents...) {
    std::generate_n(on_host.data(), on_host.size(),
                    [&] { return static_cast<T>((seed = seed * 1664525 + 1013904223) * 0x1p-31 - 1); });
    on_device.copy_from(on_host.view());
    check(cudaDeviceSynchronize());
  }

  void fetch() {
    check(cudaDeviceSynchronize());
    on_device.copy_to(on_host.view());
  }

  double operator[](std::int64_t cell) const { return static_cast<double>(on_host.data()[cell]); }
};

// False for a NaN.
inline bool is_near(double got, double want, double tolerance) { return std::abs(got - want) <= tolerance; }

// It lasts until the process ends.
inline cudaStream_t timed_stream() {
  static const cudaStream_t stream = [] {
    cudaStream_t fresh = nullptr;
    check(cudaStreamCreateWithFlags(&fresh, cudaStreamNonBlocking));
    return fresh;
  }();
  return stream;
}

// The median of seven batches of about 30 ms. `enqueue` puts one run on the timed stream.
double seconds_on_device(std::invocable auto enqueue) {
  cudaEvent_t start = nullptr, stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  const auto time_batch = [&](int runs) {
    check(cudaEventRecord(start, timed_stream()));
    for (int run = 0; run < runs; ++run) enqueue();
    check(cudaEventRecord(stop, timed_stream()));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return 1e-3 * milliseconds / runs;
  };
  time_batch(1);  // It may allocate, or choose an algorithm.
  const int runs = static_cast<int>(std::clamp(0.03 / time_batch(1), 1.0, 500.0));
  std::vector<double> times(7);
  std::generate(times.begin(), times.end(), [&] { return time_batch(runs); });
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return median(times);
}

// Runs the program once, and times it only if `is_right` then holds.
template <class Executable, class... Arguments>
double checked_seconds(Executable& run, std::predicate auto is_right, Arguments&&... arguments) {
  run(arguments...);
  if (!is_right()) throw std::runtime_error("the result is wrong");
  const double seconds = seconds_on_device([&] { run.on(timed_stream())(arguments...); });
  run.wait();
  return seconds;
}

struct measurement {
  double seconds, work;  // The work is in the row's unit, times seconds.
  const char* unit;
  std::string peer;
  double peer_rate;  // 0 if `peer` says why there is none.
};

inline int failed_rows = 0;

inline void print_row(const std::string& name, std::invocable auto measure) {
  try {
    const measurement m = measure();
    const double rate = m.work / m.seconds;
    std::printf("| %s | %.3f | %.1f %s | %s ", name.c_str(), 1e3 * m.seconds, rate, m.unit, m.peer.c_str());
    if (m.peer_rate > 0) {
      std::printf("| %.1f %s | %.0f%% |\n", m.peer_rate, m.unit, 100 * rate / m.peer_rate);
    } else {
      std::puts("| | |");
    }
  } catch (const std::exception& failure) {
    std::printf("| %s | FAILED: %s | | | | |\n", name.c_str(), failure.what());
    ++failed_rows;
  }
  std::fflush(stdout);
}
