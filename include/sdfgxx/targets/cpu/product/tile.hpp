// The innermost loops of a product: a tile of the result, summed in registers.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/product/operands.hpp"
#include "sdfgxx/targets/cpu/simd/memory.hpp"
#include "sdfgxx/targets/cpu/simd/real.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::products {

template <product_lane T>
inline constexpr int lanes = SDFGXX_VECTOR_BYTES / sizeof(T);

template <product_lane T>
using lanes_of_cells = simd::vec<T, lanes<T>>;

// Three vectors of sums for each row, three of the right factor and one of the left must fit the registers.
#ifdef __aarch64__
inline constexpr int tile_rows = 6;
#else
inline constexpr int tile_rows = SDFGXX_VECTOR_BYTES == 64 ? 8 : 4;
#endif

// How many vectors wide the next strip of tiles is. One vector has too few sums to hide their latency, so four are
// cut in halves. A last, partial vector is a strip of its own.
constexpr int strip_vectors(int64_t whole_vectors_left) {
  if (whole_vectors_left == 4 || whole_vectors_left == 2) return 2;
  return whole_vectors_left < 2 ? 1 : 3;
}

// Spelled out, since whether g++ fuses a sum in a loop depends on its flags and on the processor it tunes for.
template <simd::vector V>
SDFGXX_INLINE V add_product(V sum, V a, V b) {
#if defined(__FMA__) && !defined(__clang__)
  if constexpr (simd::real_vector<V>) {
    SDFGXX_REAL_ASM(V, "vfmadd231ps %2, %1, %0", "vfmadd231pd %2, %1, %0", "+v"(sum) : "v"(a), "v"(b))
    return sum;
  }
#endif
  return sum + a * b;
}

template <product_lane T>
SDFGXX_INLINE auto first_lanes(int64_t count) {
  using mask = simd::mask_for<lanes_of_cells<T>>;
  return simd::iota<mask>() < simd::splat<mask>(static_cast<simd::lane_t<mask>>(count));
}

// In pieces, since AVX2's masked store is slow on AMD processors.
template <product_lane T>
SDFGXX_INLINE void store_first(T* to, lanes_of_cells<T> v, int64_t count) {
  if constexpr (SDFGXX_VECTOR_BYTES == 64) return simd::store(to, v, first_lanes<T>(count));
  if (count == lanes<T>) return simd::store(to, v);
  T cells[lanes<T>];
  simd::store(cells, v);
  int done = 0;
  SDFGXX_UNROLL
  for (int piece = lanes<T> / 2; piece > 0; piece /= 2) {
    if ((count & piece) == 0) continue;
    __builtin_memcpy(to + done, cells + done, static_cast<unsigned>(piece) * sizeof(T));
    done += piece;
  }
}

// In integers, since what lies ahead may be outside every operand.
template <product_lane T>
SDFGXX_INLINE void prefetch(const T* cell, int64_t ahead = 0) {
  __builtin_prefetch(cell_address(const_cast<T*>(cell), ahead, sizeof(T)));
}

// Up to tile_rows rows of the result, over one block of the depth.
template <product_lane T>
struct band {
  const T* left[tile_rows];  // Rows that the result lacks repeat one that it has.
  int64_t left_step;
  int64_t next_left;  // From these rows to the next band's.
  const T* right;
  int64_t right_step;  // Of a right factor that is read in place.
  bool is_packed;
  int64_t rows, columns, depth;
  destination<T> result;
};

template <int Vectors, product_lane T>
SDFGXX_INLINE void multiply_tile(const band<T>& b, int64_t column, const T* upcoming) {
  using V = lanes_of_cells<T>;
  const T* right = b.right + (b.is_packed ? column * b.depth : column);
  const int64_t right_step = b.is_packed ? Vectors * lanes<T> : b.right_step, left_step = b.left_step;
  const int64_t width = smaller(b.columns - column, lanes<T>);
  const auto load = [mask = first_lanes<T>(width)](const T* cells) SDFGXX_INLINE_LAMBDA {
    if constexpr (Vectors == 1) return simd::load<V>(cells, mask);
    return simd::load<V>(cells);
  };

  V sums[tile_rows][Vectors];
  SDFGXX_UNROLL
  for (int r = 0; r < tile_rows; ++r) {
    SDFGXX_UNROLL
    for (int v = 0; v < Vectors; ++v) sums[r][v] = simd::splat<V>(empty_sum<T>);
    if constexpr (Vectors > 1) {
      prefetch(b.result.cells, r * b.result.row_stride + column);
      prefetch(b.result.cells, r * b.result.row_stride + column + Vectors * lanes<T> - 1);
    }
  }
  int64_t left_at = 0, right_at = 0;
  const auto step = [&]() SDFGXX_INLINE_LAMBDA {
    V across[Vectors];
    SDFGXX_UNROLL
    for (int v = 0; v < Vectors; ++v) across[v] = load(right + right_at + v * lanes<T>);
    SDFGXX_UNROLL
    for (int r = 0; r < tile_rows; ++r) {
      const V down = simd::splat<V>(b.left[r][left_at]);
      SDFGXX_UNROLL
      for (int v = 0; v < Vectors; ++v) sums[r][v] = add_product(sums[r][v], down, across[v]);
    }
    left_at += left_step;
    right_at += right_step;
  };
  for (int64_t k = b.depth; k > 0; --k) {
    prefetch(upcoming, left_at);
    step();
  }

  SDFGXX_UNROLL
  for (int r = 0; r < tile_rows; ++r) {
    if (r >= b.rows) break;
    SDFGXX_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      T* const cells = b.result.cells + r * b.result.row_stride + column + v * lanes<T>;
      store_first(cells, b.result.overwrites ? sums[r][v] : load(cells) + sums[r][v], Vectors == 1 ? width : lanes<T>);
    }
  }
}

template <product_lane T>
__attribute__((noinline)) void multiply_band(const band<T>& b) {
  for (int64_t column = 0, strip = 0; column < b.columns; ++strip) {
    // Each tile fetches one row of the next band.
    const T* upcoming =
        static_cast<T*>(cell_address(const_cast<T*>(b.left[strip % tile_rows]), b.next_left, sizeof(T)));
    const int vectors = strip_vectors((b.columns - column) / lanes<T>);
    if (vectors == 3) multiply_tile<3>(b, column, upcoming);
    if (vectors == 2) multiply_tile<2>(b, column, upcoming);
    if (vectors == 1) multiply_tile<1>(b, column, upcoming);
    column += vectors * lanes<T>;
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::products
