// Sorts the factors of a term into the two sides of a matrix product.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

class factor_list {
 public:
  constexpr factor_list(sdfg& graph, id term) : g(graph), type_(graph[term].type) { take_apart(term, op::multiply); }

  // The product of the factors for which `belongs` holds; none if there are none.
  template <std::predicate<id> Belongs>
  constexpr id product(const Belongs& belongs) const {
    id total = 0;
    for (const item& own : items_) {
      if (!belongs(own.factor)) continue;
      if (total == 0 && own.how == op::divide) total = constant(g, type_, {1, 1, 0});
      total = total == 0 ? own.factor : make(g, own.how, type_, total, own.factor);
    }
    return total;
  }

  // The loops of the last factor whose loops are not all among another's.
  constexpr level_mask last_widest() const {
    level_mask widest = 0;
    for (const item& own : items_) {
      const level_mask loops = g[own.factor].varies;
      bool is_widest = true;
      for (const item& other : items_) is_widest = is_widest && !is_proper_part(loops, g[other.factor].varies);
      if (is_widest) widest = loops;
    }
    return widest;
  }

 private:
  struct item {
    id factor = 0;
    op how = op::multiply;
  };

  static constexpr bool is_proper_part(level_mask part, level_mask whole) {
    return part != whole && (part & ~whole) == 0;
  }

  // Integers round when they are divided, so those quotients stay whole.
  constexpr void take_apart(id n, op how) {
    const node own = g[n];
    const bool splits = own.kind == op::multiply || (own.kind == op::divide && !is_integer(own.type));
    if (how == op::divide || !splits) return void(items_.push({n, how}));
    take_apart(own.a, how);
    take_apart(own.b, own.kind);
  }

  sdfg& g;
  scalar type_;
  list<item> items_;
};

struct sides {
  id left = 0, right = 0;
};

// As the program grouped them, unless only another grouping leaves each side a loop of its own.
constexpr sides sides_of(sdfg& g, id term) {
  const node n = g[term];
  const level_mask left = g[n.a].varies, right = g[n.b].varies;
  if (n.kind == op::multiply && (left & ~right) != 0 && (right & ~left) != 0) return {n.a, n.b};
  const factor_list factors(g, term);
  const level_mask loops = factors.last_widest();
  const auto is_right = [&](id factor) { return g[factor].varies != 0 && (g[factor].varies & ~loops) == 0; };
  if ((n.varies & ~loops) == 0) return n.kind == op::multiply ? sides{n.a, n.b} : sides{};
  return {factors.product([&](id factor) { return !is_right(factor); }), factors.product(is_right)};
}

}  // namespace sdfgxx::detail
