// How a matrix product is described, and how its cells are found.
#pragma once

#include <concepts>
#include <cstdint>

#include "sdfgxx/runtime/workspace.hpp"
#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/number.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// Up to four axes that count as one, in row-major order. Strides are in cells, of any sign or zero.
struct axis_group {
  int axes;
  int64_t extent[4];
  int64_t stride[4];
};

template <class T>
concept product_lane =
    std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, std::uint32_t> || std::same_as<T, uint64_t>;

template <class T>
concept product_cell = product_lane<T> || complex_number<T>;

template <product_cell T>
struct factor {
  const T* cells;
  axis_group outer, depth;  // The outer axes are the rows of the left factor, and the columns of the right.
};

// The result's columns are contiguous. Both depth groups have the same extents.
template <product_cell T>
struct product {
  factor<T> left, right;
  T* result;
  int64_t row_stride;
  bool overwrites;  // Otherwise the sums are added to the result.
};

namespace products {

SDFGXX_INLINE constexpr int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
SDFGXX_INLINE constexpr int64_t magnitude(int64_t a) { return a < 0 ? -a : a; }
SDFGXX_INLINE constexpr int64_t round_up(int64_t count, int64_t unit) { return (count + unit - 1) / unit * unit; }

// The size of the fewest, equal parts of at most `limit`, which is a multiple of `unit`.
SDFGXX_INLINE constexpr int64_t even_part(int64_t count, int64_t limit, int64_t unit) {
  if (count <= limit) return count;
  const int64_t parts = (count + limit - 1) / limit;
  return round_up((count + parts - 1) / parts, unit);
}

// The positions along an axis group. They come in runs, within which they are evenly spaced.
class course {
 public:
  SDFGXX_INLINE explicit course(const axis_group& group) : group_(group) {
    if (group.axes == 1) {
      size_ = run_ = group.extent[0];
      step_ = size_ == 1 ? 1 : group.stride[0];
    } else {
      collapse();
    }
  }

  SDFGXX_INLINE int64_t size() const { return size_; }
  SDFGXX_INLINE int64_t step() const { return step_; }
  SDFGXX_INLINE bool is_even() const { return run_ == size_; }
  SDFGXX_INLINE bool is_contiguous() const { return is_even() && step_ == 1; }

  // Writes the offsets of `count` positions.
  SDFGXX_COMPACT void list(int64_t first, int64_t count, int64_t* offsets) const {
    const int64_t step = step_;
    for (const int64_t* const end = offsets + count; offsets != end;) {
      const int64_t length = smaller(run_ - first % run_, end - offsets);
      int64_t offset = (*this)[first];
      for (const int64_t* const stop = offsets + length; offsets != stop; offset += step) *offsets++ = offset;
      first += length;
    }
  }

  SDFGXX_INLINE int64_t operator[](int64_t position) const { return is_even() ? position * step_ : locate(position); }

 private:
  SDFGXX_COMPACT void collapse() {
    for (int axis = group_.axes - 1; axis >= 0; --axis) {
      const int64_t extent = group_.extent[axis];
      if (size_ == 1 && extent != 1) step_ = group_.stride[axis];
      if (is_even() && group_.stride[axis] == size_ * step_) run_ *= extent;
      size_ *= extent;
    }
  }

  SDFGXX_COMPACT int64_t locate(int64_t position) const {
    int64_t offset = 0;
    for (int axis = group_.axes - 1; axis >= 0; position /= group_.extent[axis--]) {
      offset += position % group_.extent[axis] * group_.stride[axis];
    }
    return offset;
  }

  const axis_group& group_;
  int64_t size_ = 1, run_ = 1, step_ = 1;
};

template <product_cell T>
struct operand {
  SDFGXX_INLINE explicit operand(const factor<T>& given) : cells(given.cells), outer(given.outer), depth(given.depth) {}

  const T* cells;
  course outer, depth;
};

// A factor with one axis in each group.
template <product_lane T>
struct plain_matrix {
  SDFGXX_INLINE const T* line_or_last(int64_t line) const { return cells + smaller(line, lines - 1) * line_step; }
  SDFGXX_INLINE plain_matrix from(int64_t line, int64_t k) const {
    return {cells + line * line_step + k * depth_step, lines - line, line_step, depth_step};
  }

  const T* cells;
  int64_t lines, line_step, depth_step;
};

template <product_lane T>
SDFGXX_INLINE plain_matrix<T> plain(const operand<T>& even) {
  return {even.cells, even.outer.size(), even.outer.step(), even.depth.step()};
}

// A complex cell is two lanes.
template <product_cell T>
using lane_of = cpp_type<part_of(type_of<T>)>;

template <product_cell T>
struct destination {
  T* cells;
  int64_t row_stride;
  bool overwrites;
};

// What a sum starts from: adding any number to it gives that number, even -0.0.
template <product_lane T>
inline constexpr T empty_sum = -T{};

SDFGXX_COMPACT inline void* reserve(block& scratch, int64_t bytes) {
  array_state shape{};
  shape.extent[0] = bytes;
  return scratch.scratch(shape, 1, 1, "the panels of a matrix product");
}

}  // namespace products
}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
