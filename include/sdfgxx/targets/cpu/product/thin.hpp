// Products of a matrix and up to four vectors. They read the matrix once, in place, in the order of its memory.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/tile.hpp"
#include "sdfgxx/targets/cpu/simd/transpose.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

inline constexpr int most_vectors = 4;

// One stream from memory is too few to keep it busy, so the loops below read several distant parts of the matrix
// side by side.

// For a matrix whose lines are neighbours. Vectors is 1 or most_vectors, and the sums have that many rows.
template <int Vectors, product_lane T>
__attribute__((noinline)) void add_weighted_steps(const plain_matrix<T>& matrix, const plain_matrix<T>& vectors,
                                                  int64_t depth, const destination<T>& sums) {
  using V = lanes_of_cells<T>;
  constexpr int streams = 4;
  // A power of two would put all the streams in one set of the cache.
  const int64_t apart = depth / streams - (depth >= 1024 ? 21 : 0);
  const int64_t lines = matrix.lines, stride = apart * matrix.depth_step, sums_stride = sums.row_stride;
  T* const totals = sums.cells;
  for (int64_t k = 0; k < apart; ++k) {
    const T* const cells = matrix.cells + k * matrix.depth_step;
    V weights[unsigned{Vectors * streams}];
    SDFGXX_UNROLL
    for (int i = 0; i < Vectors * streams; ++i) {
      weights[i] = simd::splat<V>(vectors.line_or_last(i / streams)[(k + i % streams * apart) * vectors.depth_step]);
    }
    const auto add = [&](int64_t line, auto... mask) SDFGXX_INLINE_LAMBDA {
      V steps[streams];
      SDFGXX_UNROLL
      for (int s = 0; s < streams; ++s) steps[s] = simd::load<V>(cells + s * stride + line, mask...);
      SDFGXX_UNROLL
      for (int v = 0; v < Vectors; ++v) {
        V sum = simd::load<V>(totals + v * sums_stride + line);
        SDFGXX_UNROLL
        for (int s = 0; s < streams; ++s) sum += weights[v * streams + s] * steps[s];
        simd::store(totals + v * sums_stride + line, sum);
      }
    };
    int64_t line = 0;
    for (; line + lanes<T> <= lines; line += lanes<T>) add(line);
    if (line < lines) add(line, first_lanes<T>(lines - line));
  }
  const int64_t done = apart * streams;
  if (done < depth) multiply_band(band_in_place(vectors.from(0, done), matrix.from(0, done), depth - done, sums));
}

// For a matrix and vectors whose depth is contiguous. Each lane of a register ends up with one of the dot products.
template <int Vectors, product_lane T>
__attribute__((noinline)) void add_dot_products(const plain_matrix<T>& matrix, const plain_matrix<T>& vectors,
                                                int64_t depth, const destination<T>& sums) {
  using V = lanes_of_cells<T>;
  constexpr int streams = lanes<T> / Vectors;
  const auto tail = first_lanes<T>(depth % lanes<T>);
  const V nothing = simd::splat<V>(empty_sum<T>);
  const int64_t apart = (matrix.lines + streams - 1) / streams;
  for (int64_t line = 0; line < apart; ++line) {
    for (int64_t first = 0; first < vectors.lines; first += Vectors) {
      const T *lines[unsigned{streams}], *weights[unsigned{Vectors}];
      V dots[lanes<T>];
      SDFGXX_UNROLL
      for (int i = 0; i < lanes<T>; ++i) {
        lines[i % streams] = matrix.line_or_last(line + i % streams * apart);
        weights[i / streams] = vectors.line_or_last(first + i / streams);
        dots[i] = nothing;
      }
      const auto add = [&](int64_t k, auto... mask) SDFGXX_INLINE_LAMBDA {
        SDFGXX_UNROLL
        for (int i = 0; i < lanes<T>; ++i) {
          V weight = simd::load<V>(weights[i / streams] + k, mask...);
          ((weight = simd::select(mask, weight, nothing)), ...);
          dots[i] = add_product(dots[i], weight, simd::load<V>(lines[i % streams] + k, mask...));
        }
      };
      int64_t k = 0;
      for (; k + lanes<T> <= depth; k += lanes<T>) add(k);
      if (k < depth) add(k, tail);
      const V totals = simd::sum_each(dots);
      SDFGXX_UNROLL
      for (int i = 0; i < lanes<T>; ++i) {
        const int64_t v = first + i / streams;
        if (v < vectors.lines) sums.cells[v * sums.row_stride + line + i % streams * apart] += totals[i];
      }
    }
  }
}

template <product_lane T>
SDFGXX_INLINE bool is_thin(const operand<T>& matrix, const operand<T>& vectors) {
  return vectors.outer.size() <= most_vectors && vectors.outer.is_even() && vectors.depth.is_even() &&
         matrix.outer.is_even() && matrix.depth.is_even() &&
         (matrix.depth.step() == 1 || (matrix.outer.step() == 1 && matrix.outer.size() > 1));
}

// The sum for line l of the matrix and vector v goes to result.cells[v * result.row_stride + l * line_stride].
template <product_lane T>
SDFGXX_COMPACT void multiply_thin(const operand<T>& matrix, const operand<T>& vectors, const destination<T>& result,
                                  int64_t line_stride, block& scratch) {
  constexpr int64_t most_cells = 16384 / sizeof(T) - 3 * lanes<T>;  // Not a power of two, like `apart`.
  const int64_t lines = matrix.outer.size(), count = vectors.outer.size(), depth = matrix.depth.size();
  const bool by_dots = matrix.depth.step() == 1, copies = by_dots && vectors.depth.step() != 1;
  const int64_t rows = count == 1 ? 1 : most_vectors, width = round_up(smaller(lines, most_cells), lanes<T>);
  const int64_t part = copies ? smaller(depth, most_cells) : depth;
  T* const sums = static_cast<T*>(reserve(scratch, (rows * width + (copies ? count * part : 0)) * int64_t{sizeof(T)}));
  auto* add = count == 1 ? add_weighted_steps<1, T> : add_weighted_steps<most_vectors, T>;
  if (by_dots) add = count == 1 ? add_dot_products<1, T> : add_dot_products<2, T>;
  T* const copy = sums + rows * width;
  for (int64_t first = 0; first < lines; first += width) {
    const int64_t used = smaller(width, lines - first);
    for (int64_t i = 0; i < rows * width; i += lanes<T>) {
      simd::store(sums + i, simd::splat<lanes_of_cells<T>>(empty_sum<T>));
    }
    for (int64_t k = 0; k < depth; k += part) {
      const int64_t steps = smaller(part, depth - k);
      plain_matrix<T> few = plain(vectors).from(0, k), many = plain(matrix).from(first, k);
      many.lines = used;
      if (copies) {
        for (int64_t v = 0; v < count; ++v) {
          for (int64_t s = 0; s < steps; ++s) copy[v * part + s] = few.cells[v * few.line_step + s * few.depth_step];
        }
        few = {copy, count, part, 1};
      }
      add(many, few, steps, {sums, width, false});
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
