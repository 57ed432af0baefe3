// What convolution and pooling share: a window that slides over the last axes of a padded array.
#pragma once

#include "sdfgxx/ops/rearrangement.hpp"

namespace sdfgxx::detail {

inline constexpr int max_spatial_axes = 3;

// One number for all spatial axes, or one for each.
struct per_axis {
  int count = 0;
  int64_t numbers[max_spatial_axes]{};

  constexpr per_axis() = default;
  constexpr per_axis(int64_t each) : count(1), numbers{each, each, each} {}
  constexpr per_axis(int64_t first, int64_t second) : count(2), numbers{first, second} {}
  constexpr per_axis(int64_t first, int64_t second, int64_t third) : count(3), numbers{first, second, third} {}

  constexpr int64_t operator[](int axis) const { return numbers[axis]; }

  constexpr bool suits(int axes, int64_t least) const {
    for (int axis = 0; axis < axes; ++axis)
      if (numbers[axis] < least) return false;
    return count == 1 || count == axes;
  }
};

struct sliding_window {
  list<id> extents;
  per_axis stride, padding, dilation;

  constexpr bool is_valid() const {
    return stride.suits(extents.size(), 1) && padding.suits(extents.size(), 0) && dilation.suits(extents.size(), 1);
  }

  constexpr window pad(const window& source, int rank, id fill) const {
    margins added[max_rank]{};
    bool any = false;
    for (int axis = 0; axis < extents.size(); ++axis) {
      if (padding[axis] == 0) continue;
      const id each_end = source.owner->g.integer(padding[axis]);
      added[rank - extents.size() + axis] = {each_end, each_end};
      any = true;
    }
    return any ? padded(source, added, fill) : source;
  }

  // Replaces the last of the padded `shape` with the number of places that the window fits in.
  constexpr void count_places(expressions& e, list<id>& shape) const {
    for (int axis = 0; axis < extents.size(); ++axis) {
      id& length = shape[shape.size() - extents.size() + axis];
      const id room = shifted(e, sum_of(e, length, extents[axis], -dilation[axis]), dilation[axis] - 1 + stride[axis]);
      length = make(e, op::floor_div, scalar::i64, room, e.integer(stride[axis]));
    }
  }

  // Replaces the last `indices`, of a place, with those of the cell at the last `offsets` in the window there.
  constexpr void move_to_cell(expressions& e, list<id>& indices, const list<id>& offsets) const {
    for (int axis = 0; axis < extents.size(); ++axis) {
      id& position = indices[indices.size() - extents.size() + axis];
      const id corner = scaled(e, position, stride[axis]);
      position = sum_of(e, corner, offsets[offsets.size() - extents.size() + axis], dilation[axis]);
    }
  }
};

}  // namespace sdfgxx::detail
