// A worker's private version of a container that others accumulate into too.
#pragma once

#include <cstring>

#include "sdfgxx/runtime/cells.hpp"
#include "sdfgxx/targets/cpu/team.hpp"

namespace sdfgxx::detail {

class partial_result {
 public:
  partial_result(const cpu_call& call, const reduction& shared)
      : call_(call),
        reduction_(shared),
        container_(call.graph.containers[shared.container]),
        entry_(shared.container),
        cell_bytes_(static_cast<std::size_t>(bytes_of(container_.type))),
        cells_(static_cast<int64_t>(cell_count(call.memory.arrays[entry_], container_.rank))) {
    store_number(container_.type, identity_, shared.identity);
  }

  // Points the worker's table at an empty partial result, in the pair of blocks at `home`.
  SDFGXX_COMPACT void start(worker_memory& worker, block* home) const {
    array_state& array = worker.arrays[entry_];
    const char* const name = call_.graph.name_of(reduction_.container);
    pack(array, container_.rank, container_.column_major);
    array.data = home[0].scratch(array, container_.rank, bytes_of(container_.type), name);
    if (reduction_.has_identity) {
      for (int64_t cell = 0; cell < cells_; ++cell) std::memcpy(address_in(array, cell), identity_, cell_bytes_);
    } else if (cells_ != 0) {
      array.seen = static_cast<bool*>(home[1].scratch(array, container_.rank, 1, name));
      std::memset(array.seen, 0, static_cast<std::size_t>(cells_));
    }
  }

  // Adds the partial results to the container, in the order of the workers. Worker `part` does its part of the cells.
  SDFGXX_COMPACT void merge(int workers, int part, int parts) const {
    list<worker_memory>& all = call_.memory.workers;
    array_state* const table = all[part].arrays.begin();
    array_state* const sides = table + call_.plan.containers;
    for (int64_t cell = start_of_part(cells_, parts, part), end = start_of_part(cells_, parts, part + 1); cell < end;
         ++cell) {
      sides[merged_cell_entry].data = address_in(call_.memory.arrays[entry_], offset_in_container(cell));
      for (int worker = 1; worker < workers; ++worker) {
        const array_state& partial = all[worker].arrays[entry_];
        if (!holds_a_term(partial, cell)) continue;
        sides[partial_cell_entry].data = address_in(partial, cell);
        call_.routines[reduction_.merge]({call_, table, nullptr});
      }
    }
  }

  int64_t cells() const { return cells_; }

 private:
  void* address_in(const array_state& array, int64_t offset) const {
    return cell_address(array.data, offset, static_cast<int>(cell_bytes_));
  }

  // Cells that got no term are left alone, since they may never have been written.
  bool holds_a_term(const array_state& partial, int64_t cell) const {
    return reduction_.has_identity ? std::memcmp(address_in(partial, cell), identity_, cell_bytes_) != 0
                                   : partial.seen[cell];
  }

  int64_t offset_in_container(int64_t packed) const {
    const array_state& array = call_.memory.arrays[entry_];
    int64_t offset = 0;
    for (int order = container_.rank - 1; order >= 0; --order) {
      const int axis = container_.axis_in_memory(order);
      offset += packed % array.extent[axis] * array.stride[axis];
      packed /= array.extent[axis];
    }
    return offset;
  }

  const cpu_call& call_;
  const reduction& reduction_;
  const container& container_;
  id entry_;
  std::size_t cell_bytes_;
  int64_t cells_;
  unsigned char identity_[sizeof(array_state::own_cell)]{};
};

}  // namespace sdfgxx::detail
