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

  stream_pool(int64_t held, int64_t most_workers) : workers(most_workers), ledger(held), size_(held) {}

  // These need no lock.
  int64_t size() const { return size_.get(); }
  SDFGXX_INLINE bool wants_attention() const { return waiting_.get() != 0; }
  bool has_ended() const { return waiting_.get() >= ended; }

  void put(const stream_columns& columns, int64_t first, int64_t elements) {
    if (elements > columns.capacity - size()) columns.overflow();
    columns.copy(in_stream(size()), in_batch(first), elements);
    size_.add(elements);
  }

  // Returns how many it has moved to the batch. The newest fill the gap that they leave, above the older generation.
  int64_t get(const stream_columns& columns, int64_t first, int64_t most, bool wants_newest) {
    const int64_t held = size();
    if (old_ == 0) old_ = held;
    const int64_t end = wants_newest ? held : old_, elements = fewer(fewer(most, end), (held - 1) / workers + 1);
    const int64_t begin = end - elements, moved = fewer(elements, held - end);
    columns.copy(in_batch(first), in_stream(begin), elements);
    columns.copy(in_stream(begin), in_stream(held - moved), moved);
    old_ = fewer(old_, begin);
    size_.set(held - elements);
    return elements;
  }

  // Whoever wakes up and leaves some over wakes the next.
  void offer() {
    if (size() > 0 && wants_attention()) guard.wake_one();
  }

  // For a worker that holds nothing. False if the scope has ended, which it does once all who have come are waiting.
  bool await_elements() {
    if (size() == 0 && !has_ended()) {
      waiting_.add(1);
      if (waiting_.get() == ledger.accounts()) end();
      guard.wait([this] { return size() > 0 || has_ended(); });
      waiting_.add(-1);
    }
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

  int64_t old_ = 0;  // The elements below this were there when the present generation began.
  alignas(line_bytes) published size_;
  alignas(line_bytes) published waiting_;  // How many workers, plus `ended`. Each reads it for every element.
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
