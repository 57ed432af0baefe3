// Works out, from the accesses of a block's threads, what a GPU's memory would see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/simt/settings.hpp"

namespace sdfgxx::detail::emulation {

class simt_traffic {
 public:
  struct access {
    std::uintptr_t address;
    std::size_t bytes;
    int site, thread;
    bool writes, is_shared;
  };

  SDFGXX_COMPACT void note(const access& made, int warp_width) {
    // Shared memory serves 128 bytes a turn, so wide accesses go in smaller groups of lanes.
    const int together = !made.is_shared ? warp_width : made.bytes > 8 ? 8 : made.bytes > 4 ? 16 : 32;
    const std::size_t place = place_of(std::int64_t{made.site} * 4 + (made.writes ? 2 : 0) + (made.is_shared ? 1 : 0));
    const std::size_t first_of_site = place * most_simt_threads, thread = static_cast<std::size_t>(made.thread);
    const std::uint64_t group = first_of_site + thread - thread % static_cast<std::size_t>(together);
    const std::uint64_t request = group << 32 | visits_[first_of_site + thread]++;
    const std::size_t unit = made.is_shared ? 4 : 32;
    std::vector<touch>& log = made.is_shared ? shared_ : made.writes ? stores_ : loads_;
    for (std::uint64_t next = made.address / unit; next * unit < made.address + made.bytes; ++next)
      log.push_back({request, next});
  }

  SDFGXX_COMPACT void end_block(simt_counters& counters) {
    count_sectors(loads_, counters.loads);
    count_sectors(stores_, counters.stores);
    counters.bank_conflicts += count_conflicts(shared_);
    sites_.clear();
    visits_.clear();
  }

 private:
  // A request, and a sector or a word of shared memory that it needs.
  struct touch {
    std::uint64_t request, unit;
  };

  static int compare(const void* first, const void* second) {
    const touch &a = *static_cast<const touch*>(first), &b = *static_cast<const touch*>(second);
    if (a.request != b.request) return a.request < b.request ? -1 : 1;
    return a.unit < b.unit ? -1 : a.unit > b.unit ? 1 : 0;
  }

  // std::sort would cost every program that includes this more time to compile.
  SDFGXX_COMPACT static void sort_distinct(std::vector<touch>& log) {
    if (log.empty()) return;
    std::qsort(log.data(), log.size(), sizeof(touch), compare);
    std::size_t kept = 1;
    for (const touch& next : log)
      if (compare(&next, &log[kept - 1]) != 0) log[kept++] = next;
    log.erase(log.begin() + static_cast<std::ptrdiff_t>(kept), log.end());
  }

  SDFGXX_COMPACT static void count_sectors(std::vector<touch>& log, sector_counts& counts) {
    sort_distinct(log);
    counts.transactions += static_cast<std::int64_t>(log.size());
    std::uint64_t previous = UINT64_MAX;
    for (touch& next : log) {
      if (next.request != previous) ++counts.requests;
      previous = next.request;
      next.request = 0;
    }
    sort_distinct(log);
    counts.block_sectors += static_cast<std::int64_t>(log.size());
    log.clear();
  }

  SDFGXX_COMPACT static std::int64_t count_conflicts(std::vector<touch>& log) {
    sort_distinct(log);
    std::int64_t conflicts = 0;
    for (std::size_t next = 0; next < log.size();) {
      int words_in_bank[32]{}, turns = 1;
      for (const std::uint64_t request = log[next].request; next < log.size() && log[next].request == request; ++next)
        if (++words_in_bank[log[next].unit % 32] > turns) ++turns;
      conflicts += turns - 1;
    }
    log.clear();
    return conflicts;
  }

  SDFGXX_COMPACT std::size_t place_of(std::int64_t site) {
    for (std::size_t place = 0; place < sites_.size(); ++place)
      if (sites_[place] == static_cast<std::uint64_t>(site)) return place;
    sites_.push_back(static_cast<std::uint64_t>(site));
    visits_.resize(sites_.size() * most_simt_threads);
    return sites_.size() - 1;
  }

  std::vector<std::uint64_t> sites_, visits_;  // Visits by site, then thread.
  std::vector<touch> loads_, stores_, shared_;
};

}  // namespace sdfgxx::detail::emulation
