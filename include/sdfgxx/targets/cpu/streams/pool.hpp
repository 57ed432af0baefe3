// What the workers of a consume scope share: the elements that none of them holds, and who is waiting for some.
#pragma once

#include "sdfgxx/targets/cpu/streams/columns.hpp"
#include "sdfgxx/targets/cpu/streams/ledger.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

class stream_pool {
 public:
  const int64_t workers;
  monitor guard;
  stream_ledger ledger;

  stream_pool(int64_t held, int64_t most_workers)
      : workers(most_workers), ledger(held), share_(share_of(held)), size_(held) {}

  // These need no lock.
  int64_t size() const { return size_.get(); }
  SDFGXX_INLINE bool wants_attention() const { return waiting_.get() != 0; }
  bool has_ended() const { return waiting_.get() >= ended; }

  void put(const stream_columns& columns, int64_t first, int64_t elements) {
    if (elements == 0) return;
    if (elements > columns.capacity - size()) columns.overflow();
    if (gap_ >= size() || elements > columns.capacity - size() - gap_) close_gap(columns);
    columns.copy(in_stream(gap_ + size()), in_batch(first), elements);
    size_.add(elements);
    share_ = share_of(size());
  }

  // Returns how many it has moved to the batch.
  int64_t get(const stream_columns& columns, int64_t first, int64_t most, bool wants_newest) {
    const int64_t elements = fewer(fewer(most, share_), size());
    size_.add(-elements);
    columns.copy(in_batch(first), in_stream(wants_newest ? gap_ + size() : gap_), elements);
    if (!wants_newest) gap_ += elements;
    return elements;
  }

  // It moves no more elements than have left, and keeps their order if that is all of them.
  void close_gap(const stream_columns& columns) {
    const int64_t moved = fewer(gap_, size());
    columns.copy(in_stream(0), in_stream(gap_ + size() - moved), moved);
    gap_ = 0;
  }

  // Whoever wakes up and leaves some over wakes the next.
  void offer() {
    if (size() > 0 && wants_attention()) guard.wake_one();
  }

  // For a worker that holds nothing. False if the scope has ended, which it does once all who have come are idle.
  // It asks the others for elements only after a moment, in which they may be done sooner than they could share.
  bool await_elements() {
    const auto is_ready = [this] { return size() > 0 || has_ended(); };
    if (is_ready()) return !has_ended();
    if (++idle_ == ledger.accounts()) {
      end();
    } else if (!guard.wait_a_moment(is_ready)) {
      waiting_.add(1);
      guard.wait(is_ready);
      waiting_.add(-1);
    }
    --idle_;
    return !has_ended();
  }

  void end() {
    if (has_ended()) return;
    waiting_.add(ended);
    guard.wake_all();
  }

 private:
  static constexpr int64_t ended = int64_t{1} << 32;

  static int64_t fewer(int64_t a, int64_t b) { return b < a ? b : a; }
  int64_t share_of(int64_t elements) const { return (elements - 1) / workers + 1; }

  int idle_ = 0;
  int64_t gap_ = 0;  // Before the oldest element.
  int64_t share_;    // The most that one worker gets at once.
  alignas(line_bytes) published size_;
  alignas(line_bytes) published waiting_;  // How many workers, plus `ended`. Each reads it for every element.
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
