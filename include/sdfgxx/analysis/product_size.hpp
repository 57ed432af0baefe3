// Which products are worth a kernel. Plain loops over a few known cells beat any, since the C++ compiler unrolls them.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/contraction.hpp"

namespace sdfgxx::detail {

// A product with no more rows or columns than this is bound by memory, as that of a matrix and a vector is.
inline constexpr int thin_side = 4;

struct product_size {
  double rows = 1, columns = 1, depth = 1;

  constexpr product_size(const sdfg& g, const contraction& found) {
    constexpr double many = 1000;
    for (const id loop : found.outputs) {
      const id counter = g.at(loop).value;
      if ((g[counter].varies & found.rows) != 0) rows *= trips_of(g, counter, many);
      if ((g[counter].varies & found.columns) != 0) columns *= trips_of(g, counter, many);
    }
    for (const id loop : found.sums) depth *= trips_of(g, g.at(loop).value, many);
  }
};

constexpr bool deserves_a_kernel(const sdfg& g, const contraction& found) {
  constexpr double fewest_terms = 2048;
  if (g.tile_limit != 0) return found.is_of_matrices();
  const product_size size(g, found);
  return size.rows > thin_side && size.columns > thin_side && size.depth > thin_side &&
         size.rows * size.columns * size.depth >= fewest_terms;
}

// Whether it streams a large matrix past a few vectors, and does nothing else that could share the pass.
constexpr bool streams_a_matrix(const sdfg& g, const provenance& versions, const contraction& found) {
  constexpr double shortest = 64;
  if (found.sides() == 0 || found.sums.size() != 1 || g.at(found.sums[0]).kind != act::map) return false;
  if (!is_real(g[found.left].type) || versions.is_in_a_map(found.anchor)) return false;
  const product_size size(g, found);
  if (g.tile_limit == 0 && (size.depth < shortest || (size.rows < shortest && size.columns < shortest))) return false;
  const node matrix = g[size.rows > size.columns ? found.left : found.right];
  if (matrix.kind != op::recalled || is_window(g, matrix.a)) return false;
  for (const id s : g.tree(found.anchor)) {
    const statement& own = g.at(s);
    if (own.is_loop() && !found.outputs.contains(s) && s != found.sums[0]) return false;
    if (own.is_write() && s != found.site && versions.parent_of(s) == found.sums[0]) return false;
  }
  return true;
}

}  // namespace sdfgxx::detail
