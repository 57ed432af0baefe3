// All the memory that an executable keeps between calls.
#pragma once

#include <cstddef>
#include <cstring>

#include "sdfgxx/runtime/allocation.hpp"
#include "sdfgxx/support/array_state.hpp"
#include "sdfgxx/support/list.hpp"

namespace sdfgxx::detail {

// Gives an array the strides of a packed one.
inline void pack(array_state& array, int rank, bool column_major) {
  std::uint64_t cells = 1;  // It may wrap around only where another extent is zero.
  for (int step = 0; step < rank; ++step) {
    const int axis = column_major ? step : rank - 1 - step;
    array.stride[axis] = static_cast<std::int64_t>(cells);
    cells *= static_cast<std::uint64_t>(array.extent[axis]);
  }
}

// In integers, since the origin of an empty view may be anywhere.
inline void* cell_address(void* data, std::int64_t offset, int cell_bytes) {
  const std::uintptr_t bytes = static_cast<std::uintptr_t>(offset) * static_cast<std::uintptr_t>(cell_bytes);
  return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(data) + bytes);  // NOLINT(performance-no-int-to-ptr)
}

inline void zero_alone(void* data, std::size_t bytes) { std::memset(data, 0, bytes); }

// Holds one transient at a time.
class block {
 public:
  std::size_t bytes() const { return memory_.size(); }

  SDFGXX_INLINE void* scratch(const array_state& array, int rank, int cell_bytes, const char* name) {
    return memory_.reserve(checked_bytes(array.extent, rank, static_cast<std::size_t>(cell_bytes), name), name);
  }

  void grow_like(const block& other) { memory_.reserve(other.bytes(), "a tile"); }

  // Zeroed at first, and whenever the shape changes.
  void* persistent(const array_state& array, int rank, int cell_bytes, const char* name,
                   void (*zero)(void*, std::size_t) = zero_alone) {
    for (int axis = 0; axis < rank; ++axis) is_shaped_ = is_shaped_ && shape_[axis] == array.extent[axis];
    if (is_shaped_ && memory_.data() != nullptr) return memory_.data();
    const std::size_t bytes = checked_bytes(array.extent, rank, static_cast<std::size_t>(cell_bytes), name);
    if (bytes != 0) zero(memory_.reserve(bytes, name), bytes);
    std::memcpy(shape_, array.extent, sizeof shape_);
    is_shaped_ = true;
    return memory_.data();
  }

 private:
  allocation memory_;
  std::int64_t shape_[max_rank]{};
  bool is_shaped_ = false;
};

// Aligned, so that no two workers write to one cache line.
struct alignas(allocation::alignment) worker_memory {
  list<block> blocks;        // For the transients that maps declare.
  list<block> partials;      // Two for each reduction: the cells, and which of them hold a term.
  list<array_state> arrays;  // Its own version of the call's table.
};

template <std::default_initializable T>
SDFGXX_COMPACT void grow_to(list<T>& items, int size) {
  if (items.size() >= size) return;
  list<T> larger(size);
  for (int i = 0; i < items.size(); ++i) larger[i] = static_cast<T&&>(items[i]);
  items = static_cast<list<T>&&>(larger);
}

struct workspace {
  list<array_state> arrays;  // The call's table, by container.
  list<block> blocks;
  list<worker_memory> workers;

  // Any worker may get the largest task of the next call, which must not have to allocate.
  SDFGXX_COMPACT void even_out(int busy_workers) {
    for (int position = 0; position < workers[0].blocks.size(); ++position) {
      block& first = workers[0].blocks[position];
      for (int worker = 1; worker < busy_workers; ++worker) first.grow_like(workers[worker].blocks[position]);
      for (int worker = 1; worker < busy_workers; ++worker) workers[worker].blocks[position].grow_like(first);
    }
  }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const block& own : blocks) total += own.bytes();
    for (const worker_memory& worker : workers) {
      for (const block& own : worker.blocks) total += own.bytes();
      for (const block& own : worker.partials) total += own.bytes();
    }
    return total;
  }
};

}  // namespace sdfgxx::detail
