// What can be chosen about the emulated device, and what it counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "sdfgxx/support/error.hpp"
#include "sdfgxx/targets/gpu/device.hpp"

namespace sdfgxx::detail {

inline constexpr int most_simt_threads = 1024;

// Which of some steps the device leaves out, to show that a test would miss it. They count from 0, since the counters
// were last reset.
struct sabotage {
  static constexpr std::int64_t none = -1, all = -2;
  std::int64_t nth = none;

  constexpr bool hits(std::int64_t step) const { return nth == all || nth == step; }
};

struct simt_settings {
  int warp_width = 32;
  std::uint64_t seed = 1;
  int multiprocessors = 4;
  bool has_tensor_cores = true;

  // The hardware's limits, which may be lowered.
  std::int64_t blocks = 0x7FFFFFFF;
  int threads = most_simt_threads;
  std::size_t shared_bytes = std::size_t{163} << 10;  // At width 64, no more than 64 KiB count.
  int argument_words = max_argument_words;
  std::size_t memory_bytes = std::size_t{16} << 30;

  bool counts_transactions = false;  // It is slow.

  // A barrier's site is a place in the machine code that calls sync_block or sync_lanes, in the order first reached.
  sabotage dropped_barrier{}, dropped_copy{}, dropped_wait{};

  constexpr std::size_t usable_shared_bytes() const {
    constexpr std::size_t on_wide_warps = std::size_t{64} << 10;
    return warp_width == 64 && shared_bytes > on_wide_warps ? on_wide_warps : shared_bytes;
  }
};

// Global memory moves in sectors of 32 bytes. A request is what the lanes of a warp do at their nth visit to a site.
struct sector_counts {
  std::int64_t requests = 0;
  std::int64_t transactions = 0;   // Distinct sectors of each request.
  std::int64_t block_sectors = 0;  // Distinct sectors of each block: what a cache would let through.
};

struct simt_counters {
  // Counted when enqueued.
  std::int64_t launches = 0, graph_replays = 0;
  std::int64_t copies_to_device = 0, copies_to_host = 0, copies_on_device = 0, pitched_copies = 0, zeroings = 0;
  std::int64_t bytes_to_device = 0, bytes_to_host = 0, bytes_on_device = 0;
  std::int64_t streams_used = 0, event_waits = 0;
  std::int64_t host_waits = 0, hand_overs = 0, allocations = 0, releases = 0;

  // Counted when run.
  std::int64_t kernels = 0;                          // Those of graphs too.
  std::int64_t atomics = 0, wide_loads = 0;          // By each thread. Wide loads are those from global memory.
  std::int64_t barriers = 0, barrier_sites = 0;      // A block passes a barrier once.
  std::int64_t shuffles = 0, fragment_products = 0;  // By each warp.

  // Only with counts_transactions. An atomic counts as a store.
  sector_counts loads{}, stores{};
  std::int64_t bank_conflicts = 0;  // Extra turns that requests to shared memory take, with 32 banks of 4 bytes.
};

SDFGXX_COLD inline void check_settings(const simt_settings& chosen) {
  constexpr simt_settings hardware;
  if (chosen.warp_width != 32 && chosen.warp_width != 64)
    refuse({"a warp of sx::simt has 32 or 64 lanes, not ", chosen.warp_width});
  if (chosen.multiprocessors < 1) refuse({"sx::simt needs a multiprocessor"});
  if (chosen.blocks > hardware.blocks || chosen.threads > hardware.threads ||
      chosen.shared_bytes > hardware.shared_bytes || chosen.argument_words > hardware.argument_words)
    refuse({"the limits of sx::simt can only be lowered"});
}

SDFGXX_COLD inline std::uint64_t number_from_environment(const char* name, std::uint64_t otherwise) {
  const char* const text = std::getenv(name);
  if (text == nullptr || *text == '\0') return otherwise;
  std::uint64_t number = 0;
  for (const char* next = text; *next != '\0'; ++next) {
    const auto digit = static_cast<std::uint64_t>(*next - '0');
    if (digit > 9 || number > (UINT64_MAX - digit) / 10)
      refuse({name, " must be a whole number from 0 to 2^64 - 1, not '", text, "'"});
    number = number * 10 + digit;
  }
  return number;
}

SDFGXX_COLD inline simt_settings settings_from_environment() {
  simt_settings chosen;
  const std::uint64_t width = number_from_environment("SDFGXX_SIMT_WARP", 32);
  if (width != 32 && width != 64)
    refuse({"SDFGXX_SIMT_WARP must be 32 or 64, not '", std::getenv("SDFGXX_SIMT_WARP"), "'"});
  chosen.warp_width = static_cast<int>(width);
  chosen.seed = number_from_environment("SDFGXX_SIMT_SEED", chosen.seed);
  return chosen;
}

}  // namespace sdfgxx::detail
