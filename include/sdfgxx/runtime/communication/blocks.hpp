// The geometry of a rank's block of a field: its ghost cells in each direction, and the cells that fill a neighbour's.
#pragma once

#include "sdfgxx/ir/halo.hpp"
#include "sdfgxx/runtime/communication/carrier.hpp"

namespace sdfgxx::detail {

// A face, an edge or a corner. They are numbered in base 3.
struct heading {
  static constexpr int most = 81;
  int side[max_grid_axes]{};
  ghost_depths sides{};
  int source = -1, destination = -1;  // The neighbour that lies this way, and the one that has this rank there.

  heading() = default;
  SDFGXX_COMPACT heading(int number, const membership& member) {
    int back[max_grid_axes]{};
    for (int axis = 0; axis < member.axes; ++axis, number /= 3) {
      back[axis] = -(side[axis] = number % 3 - 1);
      if (side[axis] != 0) sides.raise(axis, side[axis], deepest_halo);
    }
    source = member.neighbour(side);
    destination = member.neighbour(back);
  }

  static int count(int axes) { return axes == 0 ? 1 : 3 * count(axes - 1); }
};

struct field_block : field {
  int rank = 0;
  int64_t extent[max_rank]{};
  ghost_depths fresh[heading::most]{};  // For each heading that has a neighbour.

  SDFGXX_COMPACT void measure(const sdfg_view& g, const array_state* arrays, const field& declared) {
    static_cast<field&>(*this) = declared;
    rank = 0;
    for (id rest = g.containers[container].extents; rest != 0; rest = g.nodes[rest].b)
      extent[rank++] =
          evaluate_formula(g.nodes, g.nodes[rest].a, [&](const node& n) { return arrays[n.immediate].integer(); });
  }

  int64_t own_cells(int axis) const { return extent[along[axis].axis] - along[axis].low - along[axis].high; }

  // Beside an edge that is not periodic, a face takes in `edge_layers` of the ghost cells there.
  SDFGXX_COMPACT region cells(const membership& member, const heading& way, ghost_depths depths, int edge_layers,
                              bool is_ghost) const {
    region box{container, rank};
    for (int axis = 0; axis < rank; ++axis) {
      box.extent[axis] = extent[axis];
      box.step[axis][axis] = 1;
    }
    for (int axis = 0; axis < axes; ++axis) {
      const int side = way.side[axis], depth = depths.at(axis, side);
      int64_t begin = along[axis].low, end = begin + own_cells(axis);
      if (side == 0 && edge_layers != 0) {
        begin -= member.neighbour(axis, -1) < 0 ? edge_layers : 0;
        end += member.neighbour(axis, 1) < 0 ? edge_layers : 0;
      } else if (side != 0) {
        const int64_t border = (side < 0) == is_ghost ? begin : end;
        begin = side < 0 ? border - depth : border;
        end = begin + depth;
      }
      box.origin[along[axis].axis] = begin;
      box.extent[along[axis].axis] = end - begin;
    }
    return box;
  }

  // Neighbours cancel each other's if their faces are alike.
  SDFGXX_COMPACT uint64_t face_balance(const membership& member) const {
    uint64_t balance = 0;
    for (int axis = 0; axis < axes; ++axis) {
      uint64_t face = hash_of({container, axis});
      for (int other = 0; other < rank; ++other) face = mixed(face, other == along[axis].axis ? 0 : extent[other]);
      if (member.neighbour(axis, 1) >= 0) balance += mixed(face, member.rank);
      if (member.neighbour(axis, -1) >= 0) balance -= mixed(face, member.neighbour(axis, -1));
    }
    return balance;
  }

  SDFGXX_COMPACT void check_thickness(const sdfg_view& g, const membership& member) const {
    for (int axis = 0; axis < axes; ++axis)
      for (const int side : {-1, 1}) {
        const int needed = member.neighbour(axis, -side) >= 0 ? wanted.at(axis, side) : 0;
        if (own_cells(axis) < needed)
          refuse({"rank ", member.rank, " owns ", own_cells(axis), " cells along axis ", along[axis].axis, " of '",
                  g.name_of(container), "', but must own ", needed, ", for the ghost layers of its neighbours"});
      }
  }

  bool is_thick_enough_to_deepen() const {
    for (int axis = 0; axis < axes; ++axis)
      if (own_cells(axis) < deep) return false;
    return true;
  }
};

}  // namespace sdfgxx::detail
