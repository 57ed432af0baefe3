// The instruction for the product of a tile, which is told where the cells are and how far apart.
#pragma once

#include "sdfgxx/analysis/product_nest.hpp"
#include "sdfgxx/ir/plan.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

// `lower` gives the slot of a formula. The others take a container and an index: `locate` gives an instruction with its
// base and offset, and `offset_of` the formula of the offset.
template <callable<id> Lower, callable<id, id> Locate, callable<id, id> Offset>
constexpr instruction describe_product(sdfg& g, const product_nest& nest, list<int>& all_operands, const Lower& lower,
                                       const Locate& locate, const Offset& offset_of) {
  list<slot> operands;
  rewriter at_origin(g);
  for (const id counter : nest.counters) {
    operands.push(lower(g.count_of(counter)));
    at_origin.replace(counter, g.integer(0));
  }
  for (const id s : {nest.left, nest.right, nest.sum}) {
    const statement access = g.at(s);
    const instruction origin = locate(access.container, at_origin(access.index));
    operands.push(origin.a);
    operands.push(origin.b);
    for (const id counter : nest.counters) {
      list<id> step;
      for (const id position : g.items(access.index)) step.push(slope_of(g, position, counter));
      operands.push(lower(offset_of(access.container, g.tuple(step))));
    }
  }
  const int depth = nest.counters.size() - nest.rows - nest.columns;
  const product_shape shape{int8_t(nest.rows), int8_t(nest.columns), int8_t(depth), int8_t(nest.overwrites)};
  const int first = all_operands.size();
  all_operands.append(operands);
  return {.kind = code::product,
          .type = g.containers[g.at(nest.sum).container].type,
          .immediate = __builtin_bit_cast(int32_t, shape),
          .first = first,
          .count = operands.size()};
}

}  // namespace sdfgxx::detail
