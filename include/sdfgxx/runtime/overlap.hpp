// Do two strided arrays share a byte, and does one hold a cell twice? The answers are exact.
#pragma once

#include <cstdint>

#include "sdfgxx/runtime/bounded_sum.hpp"
#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/view.hpp"

namespace sdfgxx::detail {

// A view without its type. Strides are in elements, of any sign.
struct strided_cells {
  void* data = nullptr;
  int rank = 0;
  int cell_bytes = 0;
  std::int64_t extent[6]{};
  std::int64_t stride[6]{};
};

template <class T, int Rank>
strided_cells cells_of(const view<T, Rank>& array) {
  strided_cells cells{const_cast<void*>(static_cast<const void*>(array.data())), Rank, int{sizeof(T)}};
  for (int axis = 0; axis < Rank; ++axis) {
    cells.extent[axis] = array.extent(axis);
    cells.stride[axis] = array.stride(axis);
  }
  return cells;
}

// `undecided` means that the search took more than overlap_trial_limit trials, which slices of a common array never do,
// or that an axis spans more than axis_byte_limit, which no memory does.
enum class sharing { none, some, undecided };
inline constexpr int overlap_trial_limit = 1 << 18;
inline constexpr std::int64_t axis_byte_limit = std::int64_t{1} << 56;

// The first and last byte of an array, as offsets from its pointer.
struct byte_span {
  std::int64_t first = 0, last = 0;
  bool empty = false, absurd = false;
};

SDFGXX_COMPACT inline byte_span span_of(const strided_cells& cells) {
  byte_span span{.last = cells.cell_bytes - 1};
  for (int axis = 0; axis < cells.rank; ++axis) {
    if (cells.extent[axis] <= 0) return {.empty = true};
    const std::int64_t reach =
        saturating_product(saturating_product(cells.extent[axis] - 1, cells.stride[axis]), cells.cell_bytes);
    if (reach < -axis_byte_limit || reach > axis_byte_limit) {
      span.absurd = true;
    } else {
      (reach < 0 ? span.first : span.last) += reach;
    }
  }
  return span;
}

// The distance between neighbours along an axis, in cells; zero if there are none.
inline std::int64_t step_of(const strided_cells& cells, int axis) {
  if (cells.extent[axis] == 1) return 0;
  return cells.stride[axis] < 0 ? -cells.stride[axis] : cells.stride[axis];
}

// Walking up from the first byte of `a` and down from the last of `b`, `distance` apart, can the two meet?
SDFGXX_COLD inline sharing search_shared_byte(const strided_cells& a, const strided_cells& b, std::int64_t distance) {
  int budget = overlap_trial_limit;
  bounded_sum walk(budget);
  for (int axis = 0; axis < a.rank; ++axis) walk.add(step_of(a, axis) * a.cell_bytes, a.extent[axis] - 1);
  for (int axis = 0; axis < b.rank; ++axis) walk.add(step_of(b, axis) * b.cell_bytes, b.extent[axis] - 1);
  walk.add(1, a.cell_bytes + b.cell_bytes - 2);
  if (walk.reaches(distance)) return sharing::some;
  return budget < 0 ? sharing::undecided : sharing::none;
}

SDFGXX_COMPACT inline sharing shares_cells(const strided_cells& a, const strided_cells& b) {
  const byte_span of_a = span_of(a), of_b = span_of(b);
  if (of_a.empty || of_b.empty) return sharing::none;
  if (of_a.absurd || of_b.absurd) return sharing::undecided;
  const auto gap =
      static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(b.data) - reinterpret_cast<std::uintptr_t>(a.data));
  if (gap > of_a.last - of_b.first || gap < of_a.first - of_b.last) return sharing::none;
  return search_shared_byte(a, b, gap + of_b.last - of_a.first);
}

// Each axis steps over everything that the finer axes reach, as in any slice of a packed array.
SDFGXX_COMPACT inline bool strides_nest(const strided_cells& cells) {
  for (int axis = 0; axis < cells.rank; ++axis) {
    if (cells.extent[axis] == 1) continue;
    std::int64_t finer_reach = 0;
    for (int other = 0; other < cells.rank; ++other)
      if (other != axis && step_of(cells, other) <= step_of(cells, axis))
        finer_reach += step_of(cells, other) * (cells.extent[other] - 1);
    if (step_of(cells, axis) <= finer_reach) return false;
  }
  return true;
}

// Two indices of one cell first differ on some axis. Can the later axes, moving either way, undo that difference?
SDFGXX_COLD inline sharing search_repeated_cell(const strided_cells& cells) {
  int budget = overlap_trial_limit;
  for (int axis = 0; axis < cells.rank; ++axis) {
    if (cells.extent[axis] == 1) continue;
    if (cells.stride[axis] == 0) return sharing::some;
    bounded_sum walk(budget);
    walk.add(step_of(cells, axis), cells.extent[axis] - 2);
    std::int64_t later_reach = 0;
    for (int later = axis + 1; later < cells.rank; ++later) {
      if (step_of(cells, later) == 0) continue;
      walk.add(step_of(cells, later), 2 * (cells.extent[later] - 1));
      later_reach += step_of(cells, later) * (cells.extent[later] - 1);
    }
    if (walk.reaches(later_reach - step_of(cells, axis))) return sharing::some;
  }
  return budget < 0 ? sharing::undecided : sharing::none;
}

SDFGXX_COMPACT inline sharing repeats_cells(const strided_cells& cells) {
  const byte_span span = span_of(cells);
  if (span.empty) return sharing::none;
  if (span.absurd) return sharing::undecided;
  return strides_nest(cells) ? sharing::none : search_repeated_cell(cells);
}

}  // namespace sdfgxx::detail
