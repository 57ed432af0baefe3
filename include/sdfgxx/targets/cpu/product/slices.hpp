// Copies slices of a factor: a few adjacent lines, step by step.
#pragma once

#include <bit>
#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/registers.hpp"
#include "sdfgxx/targets/cpu/simd/transpose.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

// A block of a factor, by the offsets of its lines (rows or columns) and of its steps in depth.
template <product_lane T>
struct excerpt {
  const T* cells;
  const int64_t *lines, *steps;
  int64_t line_count, depth;
  bool has_contiguous_depth;
};

// Where a few adjacent lines go. Step k of them starts at to[k * stride].
template <product_lane T>
struct slice {
  T* to;
  int stride;
  unsigned breaks;  // Bit l is set if a run of neighbours in memory ends before line l.
};

SDFGXX_INLINE unsigned breaks_in(const int64_t* lines, int64_t count) {
  unsigned breaks = 1U << count;
  for (int l = 1; l < count; ++l) breaks |= unsigned{lines[l] != lines[l - 1] + 1} << l;
  return breaks;
}

// Fills the lanes of the next few runs, from lane `first` on, and returns the lane after them. Each step is put
// together in a register.
template <int Runs, product_lane T>
SDFGXX_INLINE int join_runs(const excerpt<T>& from, const slice<T> s, int first) {
  using V = lanes_of_cells<T>;
  const bool starts_slice = first == 0;
  simd::mask_for<V> masks[unsigned{Runs}];
  const T* runs[unsigned{Runs}];
  SDFGXX_UNROLL
  for (int r = 0; r < Runs; ++r) {
    const unsigned later = s.breaks >> first >> 1;
    const int end = later == 0 ? first : first + 1 + std::countr_zero(later);
    masks[r] = first_lanes<T>(end) & ~first_lanes<T>(first);
    runs[r] = later == 0 ? from.cells : ahead_of(from.cells, from.lines[first] - first);
    first = end;
  }
  T* to = s.to;
  for (const int64_t *step = from.steps, *const stop = step + from.depth; step != stop; ++step, to += s.stride) {
    V joined = starts_slice ? V{} : simd::load<V>(to);
    SDFGXX_UNROLL
    for (int r = 0; r < Runs; ++r)
      joined = simd::select(masks[r], simd::load<V>(ahead_of(runs[r], *step), masks[r]), joined);
    simd::store(to, joined);
  }
  return first;
}

// One slice that is short, or whose lines are not all neighbours. The excerpt starts at its first line.
template <int Width, product_lane T>
__attribute__((noinline)) void gather_slice(const excerpt<T> from, const slice<T> s) {
  for (int line = 0; line < from.line_count;) {
    if constexpr (Width == lanes<T> && SDFGXX_VECTOR_BYTES > 16) {
      line = std::popcount(s.breaks >> line >> 1) <= 2 ? join_runs<2>(from, s, line) : join_runs<4>(from, s, line);
    } else {
      const T* const cells = from.cells + from.lines[line];
      for (int64_t k = 0; k < from.depth; ++k) s.to[k * s.stride + line] = cells[from.steps[k]];
      ++line;
    }
  }
}

// The slices whose lines are all neighbours, as far as whole groups of steps reach. Returns the number of steps done.
template <int Width, product_lane T>
__attribute__((noinline)) int64_t copy_whole_slices(const excerpt<T> from, int64_t k, const slice<T>* slices) {
  // Few enough to stay in L1 until the next slice reads its part of them.
  constexpr int steps_at_once = Width == lanes<T> ? 8 : 4;
  for (; k + steps_at_once <= from.depth; k += steps_at_once) {
    const int64_t* const steps = from.steps + k;
    const int64_t ahead = from.steps[smaller(k + 4 * steps_at_once, from.depth - 1)] - steps[0];
    for (int64_t line = 0; line < from.line_count; line += Width) {
      const slice<T> s = slices[line / Width];
      if (s.breaks != 1U << Width) continue;
      T* const to = s.to + k * s.stride;
      const T* const cells = from.cells + from.lines[line];
      SDFGXX_UNROLL
      for (int i = 0; i < steps_at_once; ++i) __builtin_memcpy(to + i * s.stride, cells + steps[i], Width * sizeof(T));
      if (line % (64 / int{sizeof(T)}) < Width) {  // Once for each cache line.
        SDFGXX_UNROLL
        for (int i = 0; i < steps_at_once; ++i) prefetch(cells, steps[i] + ahead);
      }
    }
  }
  return k;
}

// Any block, in slices of Width lines.
template <int Width, product_lane T>
SDFGXX_COMPACT void copy_slices(const excerpt<T>& from, int64_t first_step, const slice<T>* slices) {
  const int64_t reached = copy_whole_slices<Width>(from, first_step, slices);
  for (int64_t line = 0; line < from.line_count; line += Width) {
    const slice<T> s = slices[line / Width];
    const int64_t k = s.breaks == 1U << Width ? reached : first_step, count = smaller(Width, from.line_count - line);
    if (k == from.depth) continue;
    gather_slice<Width, T>({from.cells, from.lines + line, from.steps + k, count, from.depth - k, false},
                           {s.to + k * s.stride, s.stride, s.breaks});
  }
}

// A block whose depth is contiguous, as far as whole squares reach. Returns the number of steps done.
template <product_lane T>
__attribute__((noinline)) int64_t transpose_slices(const excerpt<T>& from, const slice<T>* slices) {
  const int64_t depth = from.depth / lanes<T> * lanes<T>;
  for (int64_t line = 0; line < from.line_count; line += lanes<T>) {
    const slice<T> s = slices[line / lanes<T>];
    const T* lines[lanes<T>];
    SDFGXX_UNROLL
    for (int l = 0; l < lanes<T>; ++l) {
      lines[l] = from.cells + from.steps[0] + from.lines[smaller(line + l, from.line_count - 1)];
    }
    const int64_t ahead = from.lines[smaller(line + lanes<T>, from.line_count - 1)] - from.lines[line];
    for (int64_t k = 0; k < depth; k += lanes<T>) {
      lanes_of_cells<T> square[lanes<T>];
      SDFGXX_UNROLL
      for (int l = 0; l < lanes<T>; ++l) {
        square[l] = simd::load<lanes_of_cells<T>>(lines[l] + k);
        prefetch(lines[l] + k, ahead);
      }
      simd::transpose(square);
      SDFGXX_UNROLL
      for (int l = 0; l < lanes<T>; ++l) simd::store(s.to + (k + l) * s.stride, square[l]);
    }
  }
  return depth;
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
