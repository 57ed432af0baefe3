// Distributed fields, and how an exchange says which of their ghost cells it wants.
//
//   distribute  The depths that any exchange wants, the depth for several sweeps, and each grid axis's `field_axis`.
//   exchange    How far faces reach into the ghost cells of a non-periodic edge, whether it is forced, and for each
//   field: whether it
//               was written since the last mark, how many `ghost_depths` follow, and those.
#pragma once

#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

inline constexpr int deepest_halo = 127;

// How many ghost layers an access reaches on each side of each grid axis. If it does so on several axes, it reads their
// corners too.
struct ghost_depths {
  int64_t bytes = 0;

  constexpr int at(int axis, int side) const { return static_cast<int>(bytes >> shift(axis, side) & 0xFF); }
  constexpr void raise(int axis, int side, int depth) {
    if (depth > at(axis, side)) bytes += int64_t{depth - at(axis, side)} << shift(axis, side);
  }

  // No depth has its top bit set, so all eight are compared at once.
  constexpr void raise(ghost_depths other) {
    const uint64_t stays = ((uint64_t(bytes) | top_bits) - uint64_t(other.bytes)) & top_bits;
    const auto kept = static_cast<int64_t>(stays - (stays >> 7));
    bytes = (bytes & kept) | (other.bytes & ~kept);
  }

  // The depths on the sides where `sides` has its deepest. There are none, unless it reaches out on all of them.
  constexpr ghost_depths part_on(ghost_depths sides) const {
    const int64_t part = bytes & sides.bytes;
    const auto reached = [&](int64_t depths) { return (uint64_t(depths) + uint64_t(sides.bytes)) & top_bits; };
    return {reached(part) == reached(sides.bytes) ? part : 0};
  }

  static constexpr ghost_depths one_all_round(int axes) {
    return {0x0101'0101'0101'0101 >> 16 * (max_grid_axes - axes)};
  }

 private:
  static constexpr uint64_t top_bits = 0x8080'8080'8080'8080;

  static constexpr int shift(int axis, int side) { return 16 * axis + (side > 0 ? 8 : 0); }
};

struct field_axis {
  int axis = 0, low = 0, high = 0;

  constexpr int layers(int side) const { return side < 0 ? low : high; }
  constexpr bool operator==(const field_axis&) const = default;
};

struct field {
  id container = 0;
  int axes = 0;
  ghost_depths wanted{};
  int deep = 0;
  field_axis along[max_grid_axes]{};

  constexpr ghost_depths all_layers() const {
    ghost_depths all;
    for (int d = 0; d < axes; ++d)
      for (const int side : {-1, 1}) all.raise(d, side, along[d].layers(side));
    return all;
  }

  constexpr id spell(expressions& e) const {
    list<id> words;
    for (const int64_t number : {wanted.bytes, int64_t{deep}}) words.push(e.integer(number));
    for (int d = 0; d < axes; ++d)
      for (const int number : {along[d].axis, along[d].low, along[d].high}) words.push(e.integer(number));
    return e.tuple(words);
  }
};

constexpr field field_in(const node* nodes, const statement& distribute) {
  id rest = distribute.index;
  const auto next = [&] {
    const int64_t number = nodes[nodes[rest].a].immediate;
    rest = nodes[rest].b;
    return number;
  };
  field found{call_buffer::of(nodes[nodes[distribute.value].a]).container};
  found.wanted = {next()};
  found.deep = static_cast<int>(next());
  for (; nodes[rest].a != 0; ++found.axes)
    for (int field_axis::* part : {&field_axis::axis, &field_axis::low, &field_axis::high})
      found.along[found.axes].*part = static_cast<int>(next());
  return found;
}

// One or zero.
constexpr id has_neighbour(sdfg& g, id grid, int axis, int side) {
  const id coord = g.parameter(coord_symbol(grid, axis));
  const id beyond = side < 0 ? coord : shifted(g, difference_of(g, g.parameter(extent_symbol(grid, axis)), coord), -1);
  const id either_way = make(g, op::max, scalar::i64, beyond, g.parameter(periodic_symbol(grid, axis)));
  return make(g, op::min, scalar::i64, either_way, g.integer(1));
}

}  // namespace sdfgxx::detail
