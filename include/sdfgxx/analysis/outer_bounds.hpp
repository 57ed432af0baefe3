// Bounds on an integer formula over all the iterations of the loops from some level on, as formulas of what lies
// outside those loops. A launcher sizes teams and their arrays by them.
#pragma once

#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

class outer_bounds {
 public:
  constexpr outer_bounds(sdfg& graph, int level) : g(graph), level_(level) {}

  // None if data from inside the loops decides it.
  constexpr id highest(id n) { return bound(n, true); }

  // Of the product of a tuple's items, none of which counts as less than zero.
  constexpr id highest_product(id tuple) {
    id product = g.integer(1);
    for (; tuple != 0; tuple = g[tuple].b) {
      const id factor = highest(g[tuple].a);
      if (factor == 0) return 0;
      product = product_of(g, product, at_least(g, factor, 0));
    }
    return product;
  }

 private:
  static constexpr id unknown = -1;

  constexpr id bound(id n, bool high) {
    if (n == 0) return g.integer(0);
    if ((g[n].levels >> level_) == 0) return n;
    const id key = 2 * n + (high ? 1 : 0);
    if (known_[key] == 0) {
      const id found = g[n].type == scalar::i64 ? bound_of(node(g[n]), high) : 0;
      known_.set(key, found != 0 ? found : unknown);
    }
    return known_[key] != unknown ? known_[key] : 0;
  }

  constexpr id extreme(id a, id b, bool high) {
    if (a == 0 || b == 0) return 0;
    return high ? greater_of(g, a, b) : lesser_of(g, a, b);
  }

  constexpr id plus(id a, id b, int64_t scale) { return a != 0 && b != 0 ? sum_of(g, a, b, scale) : 0; }

  // A product, or a quotient by one divisor, is extreme where its operands are.
  constexpr id at_corners(const node& n, bool high) {
    id best = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const id a = bound(n.a, corner < 2), b = bound(n.b, corner % 2 == 0);
      if (a == 0 || b == 0) return 0;
      const id value = make(g, n.kind, scalar::i64, a, b);
      best = corner == 0 ? value : extreme(best, value, high);
    }
    return best;
  }

  // One operand is enough to bound a minimum from above.
  constexpr id of_extreme(const node& n, bool high) {
    const id a = bound(n.a, high), b = bound(n.b, high);
    if ((n.kind == op::min) == high && (a == 0 || b == 0)) return a + b;
    return extreme(a, b, n.kind == op::max);
  }

  constexpr id of_remainder(const node& n, bool high) {
    const id size = extreme(bound(n.b, true), plus(g.integer(0), bound(n.b, false), -1), true);
    return high ? size : plus(g.integer(0), size, -1);
  }

  constexpr id bound_of(const node& n, bool high) {
    // clang-format off
    switch (n.kind) {
      case op::counter: return high ? plus(bound(n.a, true), g.integer(1), -1) : g.integer(0);
      case op::offset: return plus(bound(n.a, high), g.integer(n.immediate), 1);
      case op::term: return plus(bound(n.b, high), bound(n.a, high == (n.immediate > 0)), n.immediate);
      case op::min: case op::max: return of_extreme(n, high);
      case op::select: return extreme(bound(n.b, high), bound(n.c, high), high);
      case op::multiply: return at_corners(n, high);
      case op::divide: case op::floor_div: return (g[n.b].levels >> level_) == 0 ? at_corners(n, high) : 0;
      case op::remainder: case op::mod: return of_remainder(n, high);
      default: return 0;
    }
    // clang-format on
  }

  sdfg& g;
  int level_;
  id_map known_;
};

// The cells that a team gets for an array whose size has no such bound.
inline constexpr int64_t cells_sized_by_data = 65'536;

}  // namespace sdfgxx::detail
