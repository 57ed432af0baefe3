// A kernel cannot allocate. Where its own data decides the size of an array, it gets a fixed room, and a check.
#pragma once

#include "sdfgxx/analysis/gpu/kernels.hpp"
#include "sdfgxx/analysis/outer_bounds.hpp"

namespace sdfgxx::detail {

constexpr void cap_array(sdfg& g, id declaration) {
  const statement own = g.at(declaration);
  const id beyond = g.integer(cells_sized_by_data + 1);
  id cells = g.integer(1);
  for (const id extent : g.items(g.containers[own.container].extents))
    cells = lesser_of(g, product_of(g, cells, lesser_of(g, extent, beyond)), beyond);
  g.at(declaration).next = g.add({.kind = act::check,
                                  .container = own.container,
                                  .index = g.prepend(cells, g.prepend(g.integer(cells_sized_by_data), 0)),
                                  .value = is_less(g, cells, beyond),
                                  .next = own.next,
                                  .about = demand::room,
                                  .where = own.where});
}

constexpr void cap_arrays(sdfg& g) {
  for (const id kernel : kernels_of(g)) {
    outer_bounds bounds(g, g.level_of(g.at(kernel).value));
    for (const id s : g.tree(kernel))
      if (g.at(s).kind == act::declare && bounds.highest_product(g.containers[g.at(s).container].extents) == 0)
        cap_array(g, s);
  }
}

}  // namespace sdfgxx::detail
