#include "floor.hpp"

#include <benchmark/benchmark.h>
#include <omp.h>

#include <cstddef>
#include <cstring>
#include <sdfgxx/support/config.hpp>
#include <vector>

#include "stopwatch.hpp"

namespace {

using vector [[gnu::vector_size(SDFGXX_VECTOR_BYTES)]] = double;

constexpr std::size_t streams = 4;  // One alone leaves a core waiting for memory.
constexpr std::size_t chains = 12;  // Enough to hide the latency of a multiply-add, and few enough for registers.
constexpr std::size_t chain_length = 10'000'000;

void read(const std::vector<vector>& memory) {
  const std::size_t length = memory.size() / streams;
  vector sums[streams] = {};
  for (std::size_t i = 0; i < length; ++i)
    for (std::size_t stream = 0; stream < streams; ++stream) sums[stream] += memory[stream * length + i];
  for (const vector sum : sums) benchmark::DoNotOptimize(sum);
}

// The C library streams its stores at this size.
void copy_half(std::vector<vector>& memory) {
  const std::size_t half = memory.size() / 2;
  std::memcpy(memory.data() + half, memory.data(), half * sizeof(vector));
  benchmark::ClobberMemory();
}

void multiply_and_add() {
  vector factor = vector{} + 0.5, values[chains];
  benchmark::DoNotOptimize(factor);
  for (std::size_t chain = 0; chain < chains; ++chain) values[chain] = factor * static_cast<double>(chain);
  for (std::size_t step = 0; step < chain_length; ++step)
    for (vector& value : values) value = value * factor + factor;
  for (const vector value : values) benchmark::DoNotOptimize(value);
}

double seconds_on_every_thread(std::invocable<std::size_t> auto work) {
  return seconds_of([&] {
#pragma omp parallel
    work(static_cast<std::size_t>(omp_get_thread_num()));
  });
}

}  // namespace

void machine_limits::measure() {
  constexpr std::size_t bytes = 1 << 30;
  const auto threads = static_cast<std::size_t>(omp_get_max_threads());
  const auto operations = static_cast<double>(threads * chain_length * chains * 2 * sizeof(vector)) / sizeof(double);
  std::vector<std::vector<vector>> memory(threads);
  seconds_on_every_thread([&](std::size_t thread) { memory[thread].resize(bytes / sizeof(vector) / threads); });

  for (int run = 0; run < 5; ++run) {
    const double reading = seconds_on_every_thread([&](std::size_t thread) { read(memory[thread]); });
    const double copying = seconds_on_every_thread([&](std::size_t thread) { copy_half(memory[thread]); });
    const double computing = seconds_on_every_thread([](std::size_t) { multiply_and_add(); });
    bytes_per_second = std::max({bytes_per_second, bytes / reading, bytes / copying});
    operations_per_second = std::max(operations_per_second, operations / computing);
  }
}
