// Spells an exchange of ghost cells as one transfer for each direction, each of which has an adjoint. They run whether
// the cells are stale or not, which gives the same.
#pragma once

#include "sdfgxx/analysis/communication/fields.hpp"
#include "sdfgxx/passes/gradient/derivatives.hpp"

namespace sdfgxx::detail {

// The body gets the container's index of each cell, and its position in row-major order.
template <callable<id, id> Body>
constexpr void for_each_in_view(sdfg& g, builder& code, const region_of<id>& view, const Body& body) {
  code.nest(act::map, {view.extent, view.rank}, [&](const list<id>& counters) {
    list<id> index(view.origin, g.containers[view.container].rank);
    id position = g.integer(0);
    for (int axis = 0; axis < view.rank; ++axis) {
      position = sum_of(g, product_of(g, position, view.extent[axis]), counters[axis]);
      for (int along = 0; along < index.size(); ++along)
        index[along] = sum_of(g, index[along], product_of(g, view.step[axis][along], counters[axis]));
    }
    body(g.tuple(index), position);
  });
}

struct face_transfer {
  region_of<id> ghosts, own_cells;
  id source = 0, destination = 0;
};

// A direction has a digit of base 3 for each axis of the grid.
constexpr int side_in(int direction, int axis) {
  return axis == 0 ? direction % 3 - 1 : side_in(direction / 3, axis - 1);
}

// Or -1, beyond an edge that is not periodic.
constexpr id neighbour_in(sdfg& g, id grid, int direction, int sign) {
  id rank = g.integer(0), exists = g.truth(true);
  for (int axis = 0; axis < g.containers[grid].grid_axes; ++axis) {
    const int side = sign * side_in(direction, axis);
    const id extent = g.parameter(extent_symbol(grid, axis)),
             moved = shifted(g, g.parameter(coord_symbol(grid, axis)), side);
    const id rows = product_of(g, rank, extent);
    rank = sum_of(g, rows, side != 0 ? make(g, op::mod, scalar::i64, moved, extent) : moved);
    if (side != 0) exists = both(g, exists, is_less(g, g.integer(0), has_neighbour(g, grid, axis, side)));
  }
  return choice_of(g, exists, rank, g.integer(-1));
}

constexpr face_transfer face_of(sdfg& g, id grid, id c, const field& cut, int direction, ghost_depths depths) {
  face_transfer face;
  face.ghosts.container = c;
  face.ghosts.rank = g.containers[c].rank;
  for (int axis = 0; axis < face.ghosts.rank; ++axis) {
    face.ghosts.origin[axis] = g.integer(0);
    face.ghosts.extent[axis] = g.extent(cut.container, axis);
    for (int along = 0; along < face.ghosts.rank; ++along)
      face.ghosts.step[axis][along] = g.integer(axis == along ? 1 : 0);
  }
  face.own_cells = face.ghosts;
  for (int d = 0; d < cut.axes; ++d) {
    const int axis = cut.along[d].axis, side = side_in(direction, d), depth = side != 0 ? depths.at(d, side) : 0;
    const id begin = g.integer(cut.along[d].low), end = shifted(g, g.extent(cut.container, axis), -cut.along[d].high);
    face.ghosts.extent[axis] = face.own_cells.extent[axis] =
        side != 0 ? g.integer(depth) : difference_of(g, end, begin);
    face.ghosts.origin[axis] = side > 0 ? end : shifted(g, begin, -depth);
    face.own_cells.origin[axis] = side < 0 ? shifted(g, end, -depth) : begin;
  }
  face.source = neighbour_in(g, grid, direction, 1);
  face.destination = neighbour_in(g, grid, direction, -1);
  return face;
}

constexpr list<face_transfer> transfers_of(sdfg& g, const statement& exchange) {
  const field_table fields(g, exchange.container);
  const list<id> words = g.items(exchange.index);
  list<face_transfer> faces;
  int at = header_words;
  for (const call_buffer& buffer : buffers_of(g, exchange)) {
    const field cut = fields.of(buffer.container);
    const int first = at + 2;
    at = first + static_cast<int>(g[words[at + 1]].immediate);
    int directions = 1;
    for (int d = 0; d < cut.axes; ++d) directions *= 3;
    for (int direction = 0; direction < directions; ++direction) {
      ghost_depths sides, depths;
      for (int d = 0; d < cut.axes; ++d)
        if (side_in(direction, d) != 0) sides.raise(d, side_in(direction, d), deepest_halo);
      for (int i = first; i < at; ++i) depths.raise(ghost_depths{g[words[i]].immediate}.part_on(sides));
      if (depths.bytes != 0) faces.push(face_of(g, exchange.container, buffer.container, cut, direction, depths));
    }
  }
  return faces;
}

}  // namespace sdfgxx::detail
