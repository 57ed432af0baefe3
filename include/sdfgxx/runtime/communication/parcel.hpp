// One request, from its start to its wait: its operations, and the cells that it will unpack.
#pragma once

#include "sdfgxx/runtime/communication/carrier.hpp"

namespace sdfgxx::detail {

struct parcel {
  struct piece {
    strided_cells home;
    void* packed;
  };

  list<operation> operations;
  list<piece> arriving;
  operation keyed{};  // A reduction whose result is in keys.
  bool is_open = false;

  void clear() {
    operations.truncate(0);
    arriving.truncate(0);
    keyed.how = op::none;
  }

  SDFGXX_COMPACT void unpack(carrier& cells) const {
    for (const piece& own : arriving) {
      if (count_of(own.home) == 0) continue;
      if (keyed.how != op::none) cells.turn_keys(own.packed, keyed, count_of(own.home), false);
      cells.copy(own.home, packed_at(own.home, own.packed));
    }
  }
};

// What is at hand when a message starts.
struct dispatch {
  const sdfg_view& g;
  const array_state* arrays;
  carrier& cells;
  cell_watcher* watcher;
  const membership& member;
  id s;
  parcel& made;

  const statement& own() const { return g.statements[s]; }
  void* outgoing_room(std::size_t bytes) const { return cells.room(2 * own().other, bytes); }
  void* incoming_room(std::size_t bytes) const { return cells.room(2 * own().other + 1, bytes); }

  strided_cells touch(const region& view, bool is_written) const {
    const strided_cells found = locate(g, arrays, view);
    if (watcher != nullptr && count_of(found) != 0) watcher->see(s, view, is_written);
    return found;
  }

  void pack(void* room, const strided_cells& from) const {
    if (count_of(from) != 0) cells.copy(packed_at(from, room), from);
  }
};

}  // namespace sdfgxx::detail
