// The matrix product that the threads of a block compute together.
#pragma once

#include <concepts>
#include <cstdint>

#include "sdfgxx/ir/product_staging.hpp"
#include "sdfgxx/targets/gpu/product/fragment_tile.hpp"
#include "sdfgxx/targets/gpu/product/tile_driver.hpp"

namespace sdfgxx::detail {

// The strides are along the rows, the columns and the depth, and are 0 where the operand does not move.
template <element_type Cell, int Axes>
struct product_operand {
  Cell* origin;
  std::int64_t stride[unsigned{Axes}];
};

// result = (overwrites ? -0 : result) + the sum over the depth of left * right, in any order. The numbers count axes.
template <element_type Sum, element_type Factor, int Rows, int Columns, int Depth>
struct block_product {
  static_assert(Rows >= 0 && Columns >= 0 && Depth >= 1);
  static_assert(narrow_real<Factor> ? std::same_as<Sum, float> : std::same_as<Sum, Factor>);

  std::int64_t extent[unsigned{Rows + Columns + Depth}];
  product_operand<Factor, Rows + Columns + Depth> left, right;
  product_operand<Sum, Rows + Columns + Depth> result;
  bool overwrites;
};

inline namespace SDFGXX_BUILD {

// All block_threads threads call it with the same arguments, once the operands are ready. It ends with a barrier.
// `staging` is product_staging_bytes of shared memory, aligned to 16 bytes. It uses 16 sites, from `site` on.
template <gpu_thread Thread, element_type Sum, element_type Factor, int Rows, int Columns, int Depth>
SDFGXX_PORTABLE void team_product(const Thread& t, const block_product<Sum, Factor, Rows, Columns, Depth>& p,
                                  unsigned char* staging, int site) {
  using driver = product_tiles::tile_driver<Sum, Factor, Rows, Columns, Depth>;
  static_assert(driver::area::bytes == product_staging_bytes(type_of<Sum>, type_of<Factor>));
  constexpr int lines = Rows + Columns;
  const driver tiles{{p.extent, p.left.stride, p.result.stride},
                     {p.extent + Rows, p.right.stride + Rows, p.result.stride + Rows},
                     {p.extent + lines, p.left.stride + lines, p.right.stride + lines},
                     p.left.origin,
                     p.right.origin,
                     p.result.origin,
                     p.overwrites,
                     {staging},
                     site};
  if constexpr (narrow_real<Factor> && fragment_thread<Thread>) {
    if (t.has_tensor_cores()) return tiles.template run<product_tiles::fragment_tile<Factor>>(t);
  }
  tiles.template run<product_tiles::register_tile<product_tiles::staged_as<Factor>>>(t);
}

}  // namespace SDFGXX_BUILD
}  // namespace sdfgxx::detail
