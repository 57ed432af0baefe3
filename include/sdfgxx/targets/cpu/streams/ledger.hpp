// Holds a stream to its capacity while its elements are spread over the workers. Each may let it grow by a share of the
// room that is left, and they are added up only when one wants more.
#pragma once

#include "sdfgxx/targets/cpu/streams/monitor.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

struct account {
  published pushed, taken;
  published limit;  // On the growth.
  account* next = nullptr;

  SDFGXX_INLINE std::int64_t growth() const { return pushed.get() - taken.get(); }
  SDFGXX_INLINE std::int64_t room() const { return limit.get() - growth(); }
};

// It needs a lock around it.
class stream_ledger {
 public:
  explicit stream_ledger(std::int64_t held) : settled_(held) {}

  int accounts() const { return accounts_; }

  void open(account& own) {
    own.next = first_;
    first_ = &own;
    ++accounts_;
  }

  void close(const account& own) {
    account** link = &first_;
    while (*link != &own) link = &(*link)->next;
    *link = own.next;
    settled_ += own.growth();
    --accounts_;
  }

  // The workers go on meanwhile. With pushes read before takes, the stream has held at least this many at one time.
  std::int64_t held() const {
    std::int64_t total = settled_;
    for (const account* each = first_; each != nullptr; each = each->next) total += each->pushed.get();
    for (const account* each = first_; each != nullptr; each = each->next) total -= each->taken.get();
    return total < 0 ? 0 : total;
  }

  // Shares out the room anew. False if there is not enough for what one worker wants.
  SDFGXX_COMPACT bool grant(account& asking, std::int64_t wanted, std::int64_t capacity) {
    constexpr std::int64_t plenty = std::int64_t{1} << 60;
    const std::int64_t spare = (capacity < plenty ? capacity : plenty) - held() - wanted;
    if (spare < 0) return false;
    for (account* each = first_; each != nullptr; each = each->next)
      each->limit.set(each->growth() + spare / accounts_ + (each == &asking ? wanted : 0));
    return true;
  }

 private:
  std::int64_t settled_;  // What it held at first, and what the closed accounts added.
  account* first_ = nullptr;
  int accounts_ = 0;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
