// A worker's pushes to a stream that nobody is consuming. One atomic operation finds room for a whole batch.
#pragma once

#include <utility>

#include "sdfgxx/targets/cpu/streams/columns.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

class stream_producer {
 public:
  explicit stream_producer(const stream_columns& columns) : columns_(columns) {}

  // Returns the first of so many slots in the batch.
  SDFGXX_INLINE int64_t reserve(int64_t elements) {
    if (size_ > batch_cells - most_lanes) [[unlikely]]
      finish();
    return std::exchange(size_, size_ + elements);
  }

  SDFGXX_INLINE void finish() { hand_over(columns_, std::exchange(size_, 0)); }

 private:
  // Static, so that the size can stay in a register. After an overflow, every worker fails at its next batch.
  SDFGXX_COMPACT static void hand_over(const stream_columns& columns, int64_t elements) {
    if (elements == 0) return;
    const int64_t first = __atomic_fetch_add(columns.count(), elements, __ATOMIC_RELAXED);
    if (first > columns.capacity - elements) columns.overflow();
    columns.copy(in_stream(first), in_batch(0), elements);
  }

  const stream_columns& columns_;
  int64_t size_ = 0;
};

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
