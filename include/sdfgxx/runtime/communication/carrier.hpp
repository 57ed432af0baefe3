// Moves cells between their arrays and a transport: on the host here, and on a device in targets/gpu/carrier.hpp.
#pragma once

#include "sdfgxx/runtime/communication/transport.hpp"
#include "sdfgxx/runtime/copy_pattern.hpp"
#include "sdfgxx/runtime/messages.hpp"
#include "sdfgxx/runtime/messenger.hpp"
#include "sdfgxx/runtime/workspace.hpp"

namespace sdfgxx::detail {

class carrier {
 public:
  cell_access taken = cell_access::host;  // By the transport of the present message.

  carrier() = default;
  carrier(const carrier&) = delete;
  carrier& operator=(const carrier&) = delete;
  virtual ~carrier() = default;

  // Whether the transport can take cells from where their array has them.
  virtual bool lends() const { return true; }
  // Packed memory that it can take. It lasts until the same slot is asked for again.
  virtual void* room(int number, std::size_t bytes) {
    grow_to(rooms_, number + 1);
    return rooms_[number].reserve(bytes, "a message");
  }

  // What follows comes after the earlier work on the containers that are named, and before the later.
  virtual void name(id /*container*/, bool /*writes*/) {}
  virtual void order() {}
  virtual gpu_stream stream() { return {}; }
  // Before the transport starts on what was packed.
  virtual void hand_over() {}
  // Throws if work so far has failed.
  virtual void settle() {}

  virtual void copy(const strided_cells& to, const strided_cells& from) { copy_pattern(to, from).run_on_host(); }
  virtual void fetch(const strided_cells& to_host, const strided_cells& from) { copy(to_host, from); }

  // If so, floating minima and maxima travel as integers with the same order, and the second turns them to and fro.
  virtual bool compares_keys() const { return false; }
  virtual void turn_keys(void* /*cells*/, const operation& /*reduction*/, int64_t /*count*/, bool /*into_keys*/) {}

  virtual std::size_t bytes() const {
    std::size_t total = 0;
    for (const allocation& own : rooms_) total += own.size();
    return total;
  }

 private:
  list<allocation> rooms_;
};

inline int64_t count_of(const strided_cells& cells) {
  int64_t count = 1;
  for (int axis = 0; axis < cells.rank; ++axis) count = saturating_product(count, cells.extent[axis]);
  return count;
}

inline std::size_t bytes_in(const strided_cells& cells) {
  return checked_bytes(cells.extent, cells.rank, static_cast<std::size_t>(cells.cell_bytes), "a message");
}

// The same shape, in row-major order from `data` on.
inline strided_cells packed_at(strided_cells cells, void* data) {
  cells.data = data;
  for (int64_t axis = cells.rank - 1, stride = 1; axis >= 0; --axis) {
    cells.stride[axis] = stride;
    stride = saturating_product(stride, cells.extent[axis]);
  }
  return cells;
}

inline bool is_packed(const strided_cells& cells) {
  const strided_cells packed = packed_at(cells, nullptr);
  for (int axis = 0; axis < cells.rank; ++axis)
    if (cells.extent[axis] > 1 && cells.stride[axis] != packed.stride[axis]) return false;
  return true;
}

// A view of a reference was checked when it was made, but the reference may have been rebound since.
SDFGXX_COMPACT inline strided_cells locate(const sdfg_view& g, const array_state* arrays, const region& view) {
  const container& declared = g.containers[view.container];
  const array_state& array = arrays[view.container];
  strided_cells cells{array.data, view.rank, bytes_of(declared.type)};
  std::memcpy(cells.extent, view.extent, sizeof cells.extent);
  if (count_of(cells) == 0) return cells;
  for (int along = 0; along < declared.rank; ++along) {
    int64_t first = view.origin[along], last = first;
    for (int axis = 0; axis < view.rank; ++axis) {
      const int64_t step = view.extent[axis] > 1 ? view.step[axis][along] : 0;
      (step < 0 ? first : last) += step * (view.extent[axis] - 1);
      cells.stride[axis] += step * array.stride[along];
    }
    if (first < 0 || last >= array.extent[along])
      refuse({"a message reaches index ", first < 0 ? first : last, " on axis ", along, " of ",
              quoted_name(g, view.container), ", of extent ", array.extent[along]});
    cells.data = cell_address(cells.data, view.origin[along] * array.stride[along], cells.cell_bytes);
  }
  return cells;
}

}  // namespace sdfgxx::detail
