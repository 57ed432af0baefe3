// Nests over all the cells of an array.
#pragma once

#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

// The body gets each index, with the contiguous axis innermost.
template <callable<id> Body>
constexpr void for_each_cell(sdfg& g, builder& code, id c, const Body& body) {
  const container own = g.containers[c];
  list<id> counts;
  for (int i = 0; i < own.rank; ++i) counts.push(without_clamp(g, g.extent(c, own.axis_in_memory(i))));
  code.nest(act::map, counts, [&](const list<id>& counters) {
    list<id> index(own.rank);
    for (int i = 0; i < own.rank; ++i) index[own.axis_in_memory(i)] = counters[i];
    body(g.tuple(index));
  });
}

// The cell need not have been written.
constexpr id read_blindly(sdfg& g, builder& code, id c, id index) {
  const id value = code.read(c, index);
  g.at(static_cast<id>(g[value].immediate)).blind = true;
  return value;
}

constexpr void copy_cells(sdfg& g, builder& code, id to, id from) {
  for_each_cell(g, code, to, [&](id index) {
    const id value = read_blindly(g, code, from, index);
    code.store(to, index, cast_to(g, g.containers[to].type, value));
  });
}

}  // namespace sdfgxx::detail
