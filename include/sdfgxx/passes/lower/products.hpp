// Lowers the product of a tile, or one that a library may take, to one instruction.
#pragma once

#include "sdfgxx/passes/lower/columns.hpp"
#include "sdfgxx/passes/lower/product_operands.hpp"

namespace sdfgxx::detail {

class product_lowering : public column_lowering {
 public:
  using column_lowering::column_lowering;

 protected:
  constexpr slot lower_product(const product_nest& nest, code kind) {
    instruction product;
    scoped([&] {
      product = describe_product(
          g, nest, p.made.operands, [&](id n) { return one_value(n); },
          [&](id c, id index) { return located({.container = c, .index = index}, {}); },
          [&](id c, id index) { return offset_of(c, index); });
    });
    product.kind = kind;
    if (kind == code::library_product) product.to = fresh(scalar::boolean);
    p.made.packs_factors = true;
    return emit(product);
  }
};

}  // namespace sdfgxx::detail
