// Runs one launch, block by block in a seeded order, and checks each address that its threads use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include "sdfgxx/targets/gpu/simt/memory.hpp"
#include "sdfgxx/targets/gpu/simt/scheduler.hpp"
#include "sdfgxx/targets/gpu/simt/traffic.hpp"
#include "sdfgxx/targets/gpu/simt/warps.hpp"

namespace sdfgxx::detail::emulation {

class simt_grid;

struct simt_kernel {
  void (*run)(simt_grid& grid, int thread, const std::uint64_t* words);
  int words;
};

enum class memory_use : std::uint8_t { load, wide_load, store, atomic };

class simt_grid {
 public:
  simt_grid(const simt_settings& settings, const simt_memory& memory, dice& chance, simt_counters& counters)
      : settings_(settings), memory_(memory), chance_(chance), counters_(counters) {}

  // Gives what went wrong, or nothing.
  SDFGXX_COMPACT std::string run(const launch& what) {
    launch_ = what;
    plain_shared_bytes_ = settings_.counts_transactions ? 0 : what.shared_bytes;
    for (memory_span& span : recent_) span = {};
    warps_.reset(settings_.warp_width);
    ++counters_.kernels;
    const auto blocks = static_cast<int>(what.blocks);
    int step = chance_.below(blocks);
    while (std::gcd(step, blocks) != 1) ++step;
    block_ = chance_.below(blocks);
    for (int done = 0; done < blocks; ++done, block_ = static_cast<int>((std::int64_t{block_} + step) % blocks)) {
      std::memset(shared_, poison_byte, what.shared_bytes);
      const bool finished = scheduler_.run(what.threads, run_thread, this);
      if (settings_.counts_transactions) traffic_.end_block(counters_);
      if (finished) continue;
      if (scheduler_.fault().empty()) return join({"block ", block_, " ", warps_.describe_deadlock()});
      return join({"thread ", scheduler_.current(), " of block ", block_, " ", scheduler_.fault()});
    }
    return {};
  }

  void forget_barrier_sites() { barrier_sites_.clear(); }

 private:
  friend class simt_thread;

  static void run_thread(void* grid, int thread) {
    simt_grid& self = *static_cast<simt_grid*>(grid);
    static_cast<const simt_kernel*>(self.launch_.kernel)->run(self, thread, self.launch_.words.data());
  }

  SDFGXX_INLINE memory_span shared_span() const {
    return {reinterpret_cast<std::uintptr_t>(shared_), launch_.shared_bytes};
  }

  // Given a pointer, g++ would warn that this might read the cell.
  __attribute__((noinline)) void check(std::uintptr_t address, std::size_t bytes, std::size_t alignment, memory_use use,
                                       int site) {
    const auto* const at = reinterpret_cast<const void*>(address);
    if ((address & (alignment - 1)) != 0) refuse_access(at, bytes, use, "is misaligned");
    memory_span& likely = recent_[static_cast<unsigned>(site) % recent_sites];
    if (!likely.holds(at, bytes)) {
      if (shared_span().holds(at, bytes)) return note(at, bytes, use, site, true);
      if (scheduler_.has_local(at, bytes)) {
        if (use == memory_use::atomic) refuse_access(at, bytes, use, "is local to the thread");
        return;
      }
      likely = memory_.last_up_to(at);
      if (!likely.holds(at, bytes)) refuse_access(at, bytes, use, "is outside device memory and its shared memory");
    }
    if (use == memory_use::wide_load) ++counters_.wide_loads;
    note(at, bytes, use, site, false);
  }

  SDFGXX_INLINE void note(const void* at, std::size_t bytes, memory_use use, int site, bool is_shared) {
    if (!settings_.counts_transactions) return;
    const bool writes = use >= memory_use::store;
    traffic_.note({reinterpret_cast<std::uintptr_t>(at), bytes, site, scheduler_.current(), writes, is_shared},
                  settings_.warp_width);
  }

  [[noreturn]] SDFGXX_COLD void refuse_access(const void* at, std::size_t bytes, memory_use use, const char* flaw) {
    constexpr const char* verbs[] = {"loads ", "loads ", "stores ", "atomically updates "};
    scheduler_.fail({verbs[static_cast<int>(use)], static_cast<std::int64_t>(bytes), " bytes at ",
                     hexadecimal(reinterpret_cast<std::uintptr_t>(at)).text, ", which ", flaw});
  }

  // Another thread may come first, between a load and the exchange that relies on it.
  __attribute__((noinline)) void before_atomic(std::uintptr_t address, std::size_t bytes, int site) {
    check(address, bytes, bytes, memory_use::atomic, site);
    ++counters_.atomics;
    if (chance_.one_in(4)) scheduler_.yield();
  }

  SDFGXX_INLINE bool keeps_barrier(const void* site) {
    if (site != latest_barrier_site_ || barrier_sites_.empty()) visit_barrier(site);
    return !settings_.dropped_barrier.hits(latest_barrier_);
  }

  SDFGXX_COMPACT void visit_barrier(const void* site) {
    const auto address = reinterpret_cast<std::uintptr_t>(site);
    std::size_t place = 0;
    while (place < barrier_sites_.size() && barrier_sites_[place] != address) ++place;
    if (place == barrier_sites_.size()) barrier_sites_.push_back(address);
    counters_.barrier_sites = static_cast<std::int64_t>(barrier_sites_.size());
    latest_barrier_site_ = site;
    latest_barrier_ = static_cast<std::int64_t>(place);
  }

  static constexpr unsigned recent_sites = 64;

  const simt_settings& settings_;
  const simt_memory& memory_;
  dice& chance_;
  simt_counters& counters_;
  launch launch_;
  int block_ = 0;
  std::size_t plain_shared_bytes_ = 0;  // What threads may use without a call.
  const void* latest_barrier_site_ = nullptr;
  std::int64_t latest_barrier_ = 0;
  std::vector<std::uint64_t> barrier_sites_;
  memory_span recent_[recent_sites];  // The allocation that each site used last.
  simt_scheduler scheduler_{chance_, counters_};
  simt_warps warps_{scheduler_, counters_};
  simt_traffic traffic_;
  alignas(128) unsigned char shared_[simt_settings{}.shared_bytes];
};

}  // namespace sdfgxx::detail::emulation
