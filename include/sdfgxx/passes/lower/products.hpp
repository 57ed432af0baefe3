// Lowers the product of a tile to one instruction, which is told where the cells are and how far apart.
#pragma once

#include "sdfgxx/analysis/product_nest.hpp"
#include "sdfgxx/passes/lower/columns.hpp"

namespace sdfgxx::detail {

class product_lowering : public column_lowering {
 public:
  using column_lowering::column_lowering;

 protected:
  constexpr slot lower_product(const product_nest& nest, code kind) {
    list<slot> operands;
    scoped([&] {
      for (const id counter : nest.counters) operands.push(one_value(g.count_of(counter)));
      for (const id access : {nest.left, nest.right, nest.sum}) describe(g.at(access), nest.counters, operands);
    });
    const int depth = nest.counters.size() - nest.rows - nest.columns;
    const slot is_done = kind == code::library_product ? fresh(scalar::boolean) : 0;
    emit({.kind = kind,
          .type = g.containers[g.at(nest.sum).container].type,
          .to = is_done,
          .immediate = __builtin_bit_cast(int32_t, (product_shape{int8_t(nest.rows), int8_t(nest.columns),
                                                                  int8_t(depth), int8_t(nest.overwrites)})),
          .first = p.made.operands.size(),
          .count = operands.size()});
    p.made.operands.append(operands);
    p.made.packs_factors = true;
    return is_done;
  }

 private:
  constexpr void describe(statement access, const list<id>& counters, list<slot>& operands) {
    const list<id> index = g.items(access.index);
    rewriter at_origin(g);
    for (const id counter : counters) at_origin.replace(counter, g.integer(0));
    access.index = at_origin(access.index);
    const instruction origin = located(access, {});
    operands.push(origin.a);
    operands.push(origin.b);
    for (const id counter : counters) {
      list<id> step;
      for (const id position : index) step.push(slope_of(g, position, counter));
      operands.push(one_value(offset_of(access.container, g.tuple(step))));
    }
  }
};

}  // namespace sdfgxx::detail
