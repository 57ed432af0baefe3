// Products of a matrix and up to four vectors. They read the matrix once, in place, in the order of its memory.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/registers.hpp"
#include "sdfgxx/targets/cpu/simd/transpose.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

inline constexpr int most_vectors = 4;

// Cell (line, k) is cells[line * line_step + k * depth_step].
template <product_lane T>
struct plain_matrix {
  const T* cells;
  int64_t lines, line_step, depth_step;
};

// Fetches the next group of runs while this one is in use. The passes over a group share that work, so that memory
// is busy during all of them.
struct lookahead {
  int64_t distance, pace;

  template <product_lane T>
  SDFGXX_INLINE void fetch(const T* run) const {
    prefetch(run, distance);
  }
  SDFGXX_INLINE void advance() { distance += pace; }
};

// For groups of `runs` runs of `length` cells, `stride` apart, that `passes` passes read a register at a time.
template <product_lane T>
SDFGXX_INLINE lookahead look_ahead(int64_t runs, int64_t length, int64_t stride, int64_t passes) {
  const int64_t groups = 1 + 4096 / (runs * length * int64_t{sizeof(T)});
  return {groups * runs * stride, (lanes<T> + passes - 1) / passes};
}

// Adds Steps steps of a matrix whose lines are neighbours, each weighted by a cell of a vector, to the sums.
template <int Steps, product_lane T>
SDFGXX_INLINE void add_weighted(const plain_matrix<T>& matrix, int64_t k, const T* vector, int64_t step, T* sums,
                                lookahead& ahead) {
  using V = lanes_of_cells<T>;
  const T* const cells = matrix.cells + k * matrix.depth_step;
  const int64_t stride = matrix.depth_step, lines = matrix.lines;
  V weights[Steps];
  SDFGXX_UNROLL
  for (int s = 0; s < Steps; ++s) weights[s] = simd::splat<V>(vector[(k + s) * step]);
  const auto add = [&](int64_t line, auto... mask) SDFGXX_INLINE_LAMBDA {
    V sum = simd::load<V>(sums + line);
    SDFGXX_UNROLL
    for (int s = 0; s < Steps; ++s) {
      sum = add_product(sum, weights[s], simd::load<V>(cells + s * stride + line, mask...));
      ahead.fetch(cells + s * stride);
    }
    ahead.advance();
    simd::store(sums + line, sum);
  };
  int64_t line = 0;
  for (; line + lanes<T> <= lines; line += lanes<T>) add(line);
  if (line < lines) add(line, first_lanes<T>(lines - line));
}

template <product_lane T>
__attribute__((noinline)) void add_weighted_steps(const plain_matrix<T>& matrix, const plain_matrix<T>& vectors,
                                                  int64_t depth, T* sums, int64_t sums_stride) {
  constexpr int steps_at_once = 4;
  const lookahead next_group = look_ahead<T>(steps_at_once, matrix.lines, matrix.depth_step, vectors.lines);
  for (int64_t k = 0; k < depth; k += depth - k >= steps_at_once ? steps_at_once : 1) {
    lookahead ahead = next_group;
    for (int64_t v = 0; v < vectors.lines; ++v) {
      const T* const vector = vectors.cells + v * vectors.line_step;
      if (depth - k >= steps_at_once) {
        add_weighted<steps_at_once>(matrix, k, vector, vectors.depth_step, sums + v * sums_stride, ahead);
      } else {
        add_weighted<1>(matrix, k, vector, vectors.depth_step, sums + v * sums_stride, ahead);
      }
    }
  }
}

// For a matrix and vectors whose depth is contiguous. It takes as many lines at once as a register has lanes.
template <product_lane T>
__attribute__((noinline)) void add_dot_products(const plain_matrix<T>& matrix, const plain_matrix<T>& vectors,
                                                int64_t depth, T* sums, int64_t sums_stride) {
  using V = lanes_of_cells<T>;
  const auto tail = first_lanes<T>(depth % lanes<T>);
  const V nothing = simd::splat<V>(empty_sum<T>);
  const lookahead next_group = look_ahead<T>(lanes<T>, depth, matrix.line_step, vectors.lines);
  for (int64_t line = 0; line < matrix.lines; line += lanes<T>) {
    lookahead ahead = next_group;
    const T* lines[lanes<T>];
    SDFGXX_UNROLL
    for (int l = 0; l < lanes<T>; ++l) lines[l] = matrix.cells + smaller(line + l, matrix.lines - 1) * matrix.line_step;
    for (int64_t v = 0; v < vectors.lines; ++v) {
      const T* const vector = vectors.cells + v * vectors.line_step;
      V dots[lanes<T>];
      SDFGXX_UNROLL
      for (int l = 0; l < lanes<T>; ++l) dots[l] = nothing;
      const auto add = [&](int64_t k, V weights, auto... mask) SDFGXX_INLINE_LAMBDA {
        SDFGXX_UNROLL
        for (int l = 0; l < lanes<T>; ++l) {
          dots[l] = add_product(dots[l], weights, simd::load<V>(lines[l] + k, mask...));
          ahead.fetch(lines[l]);
        }
        ahead.advance();
      };
      int64_t k = 0;
      for (; k + lanes<T> <= depth; k += lanes<T>) add(k, simd::load<V>(vector + k));
      if (k < depth) add(k, simd::select(tail, simd::load<V>(vector + k, tail), nothing), tail);
      T* const to = sums + v * sums_stride + line;
      simd::store(to, simd::load<V>(to) + simd::sum_each(dots));
    }
  }
}

template <product_lane T>
bool is_thin(const operand<T>& matrix, const operand<T>& vectors) {
  return vectors.outer.size() <= most_vectors && vectors.outer.is_even() && vectors.depth.is_even() &&
         matrix.outer.is_even() && matrix.depth.is_even() &&
         (matrix.depth.step() == 1 || (matrix.outer.step() == 1 && matrix.outer.size() > 1));
}

// The sum for line l of the matrix and vector v goes to result.cells[v * result.row_stride + l * line_stride].
template <product_lane T>
SDFGXX_COMPACT void multiply_thin(const operand<T>& matrix, const operand<T>& vectors, const destination<T>& result,
                                  int64_t line_stride, block& scratch) {
  constexpr int64_t most_cells = 16384 / sizeof(T);
  const int64_t lines = matrix.outer.size(), count = vectors.outer.size(), depth = matrix.depth.size();
  const bool by_dots = matrix.depth.step() == 1, copies = by_dots && vectors.depth.step() != 1;
  const int64_t width = round_up(smaller(lines, most_cells / count), lanes<T>);
  const int64_t part = copies ? smaller(depth, most_cells) : depth;
  T* const sums = static_cast<T*>(reserve(scratch, count * (width + (copies ? part : 0)) * int64_t{sizeof(T)}));
  T* const copy = sums + count * width;
  for (int64_t first = 0; first < lines; first += width) {
    const int64_t used = smaller(width, lines - first);
    for (int64_t i = 0; i < count * width; i += lanes<T>) {
      simd::store(sums + i, simd::splat<lanes_of_cells<T>>(empty_sum<T>));
    }
    for (int64_t k = 0; k < depth; k += part) {
      const int64_t steps = smaller(part, depth - k);
      plain_matrix<T> few{vectors.cells + vectors.depth[k], count, vectors.outer.step(), vectors.depth.step()};
      if (copies) {
        for (int64_t v = 0; v < count; ++v) {
          for (int64_t s = 0; s < steps; ++s) copy[v * part + s] = few.cells[v * few.line_step + s * few.depth_step];
        }
        few = {copy, count, part, 1};
      }
      const plain_matrix<T> many{matrix.cells + matrix.outer[first] + matrix.depth[k], used, matrix.outer.step(),
                                 matrix.depth.step()};
      (by_dots ? add_dot_products<T> : add_weighted_steps<T>)(many, few, steps, sums, width);
    }
    for (int64_t v = 0; v < count; ++v) {
      T* to = result.cells + v * result.row_stride + first * line_stride;
      for (int64_t l = 0; l < used; ++l) {
        to[l * line_stride] = result.overwrites ? sums[v * width + l] : to[l * line_stride] + sums[v * width + l];
      }
    }
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
