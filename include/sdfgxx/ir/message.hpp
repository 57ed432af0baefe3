// A message is a call with a `message` other than none. All but the marks on fields have a start and a wait.
//
//   container  The communicator: a scalar argument, followed by the symbols that describe it.
//   other      The request, which a start shares with its waits. Waiting again does nothing.
//   value      The containers, coded as for any call. The one that receives comes first.
//   index      Of a start: two numbers, and then each container's view. Of an exchange: see ir/halo.hpp.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

constexpr bool is_collective(message kind) { return message::allreduce <= kind && kind <= message::barrier; }
constexpr bool is_between_peers(message kind) { return message::send <= kind && kind <= message::sendrecv; }
constexpr bool is_start(message kind) { return message::allreduce <= kind && kind <= message::exchange; }
constexpr bool reduces(message kind) { return message::allreduce <= kind && kind <= message::reduce_scatter; }

constexpr const char* name_of(message kind) {
  constexpr const char* names[] = {"call",     "allreduce", "reduce",  "reduce_scatter", "broadcast", "allgather",
                                   "alltoall", "alltoallv", "barrier", "send",           "recv",      "sendrecv",
                                   "exchange", "wait"};
  return kind <= message::wait ? names[static_cast<int>(kind)] : "mark on ghost cells";
}

// Every MPI has at least these.
inline constexpr int largest_tag = 32'767;
inline constexpr int max_grid_axes = 4;

// The symbols of a communicator.
constexpr id rank_symbol(id communicator) { return communicator + 1; }
constexpr id size_symbol(id communicator) { return communicator + 2; }
// One if the ranks found that they can run several sweeps for each exchange.
constexpr id deep_symbol(id grid) { return grid + 3; }
constexpr id coord_symbol(id grid, int axis) { return grid + 4 + 3 * axis; }
constexpr id extent_symbol(id grid, int axis) { return coord_symbol(grid, axis) + 1; }
constexpr id periodic_symbol(id grid, int axis) { return coord_symbol(grid, axis) + 2; }

struct call_buffer {
  id container = 0;
  bool is_written = false;

  constexpr int64_t code() const { return 2 * int64_t{container} + (is_written ? 1 : 0); }
  static constexpr call_buffer of(const node& coded) {
    return {static_cast<id>(coded.immediate / 2), coded.immediate % 2 == 1};
  }
};

constexpr list<call_buffer> buffers_of(const sdfg& g, const statement& s) {
  list<call_buffer> all;
  for (id rest = s.kind == act::call ? s.value : 0; rest != 0; rest = g[rest].b)
    all.push(call_buffer::of(g[g[rest].a]));
  return all;
}

// A box of a container's cells, in formulas or in numbers. It is spelled as its rank and its origin, and then for each
// axis the extent and the step that it takes along each of the container's axes.
template <std::integral Number>
struct region_of {
  id container = 0;
  int rank = 0;
  Number origin[max_rank]{}, extent[max_rank]{}, step[max_rank][max_rank]{};

  // `words` points past the rank, and moves on to the end.
  constexpr void read(const Number*& words, int container_rank) {
    for (int along = 0; along < container_rank; ++along) origin[along] = *words++;
    for (int axis = 0; axis < rank; ++axis) {
      extent[axis] = *words++;
      for (int along = 0; along < container_rank; ++along) step[axis][along] = *words++;
    }
  }
};

inline constexpr int header_words = 2;

// Of a start that is no exchange.
constexpr region_of<id> view_in(const sdfg& g, const statement& start, int position) {
  const list<id> spelled = g.items(start.index);
  const id* words = spelled.begin() + header_words;
  region_of<id> found;
  for (int i = 0; i <= position; ++i) {
    found.container = call_buffer::of(g[g.item(start.value, i)]).container;
    found.rank = static_cast<int>(g[*words++].immediate);
    found.read(words, g.containers[found.container].rank);
  }
  return found;
}

constexpr id cells_of(expressions& e, const region_of<id>& view) {
  id cells = e.integer(1);
  for (int axis = 0; axis < view.rank; ++axis) cells = product_of(e, cells, view.extent[axis]);
  return cells;
}

// What the ranks do if they differ in a value, as the `axis` of a check among the graph's openings.
enum class agreement : std::uint8_t {
  needed,  // They refuse the call.
  hoped,   // They compare each collective before it starts.
  deep,    // They exchange before each sweep.
};

}  // namespace sdfgxx::detail
