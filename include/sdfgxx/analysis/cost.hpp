// Rough costs, in additions. They only rank choices, so they need be right only in proportion.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

constexpr int cost_of(op kind) {
  if (kind <= op::tuple || kind == op::real || kind == op::imag || kind == op::complex) return 0;
  if ((op::divide <= kind && kind <= op::mod) || kind == op::sqrt) return 8;
  return kind >= op::exp ? 20 : 1;
}

// An index that is divided by a constant takes only a multiplication and a shift.
constexpr int cost_of(const expressions& e, const node& n) {
  const bool divides_index = op::divide <= n.kind && n.kind <= op::mod && n.type == scalar::i64;
  return divides_index && e.is_constant(n.b) ? 2 : cost_of(n.kind);
}

// Whether the vector form is a loop over the lanes.
constexpr bool works_lane_by_lane(const expressions& e, const node& n) {
  if (op::divide <= n.kind && n.kind <= op::mod)
    return is_integer(n.type) ? !e.is_constant(n.b) || e[n.b].immediate <= 0 : n.kind != op::divide;
  return (op::expm1 <= n.kind && n.kind <= op::atan2) || n.kind == op::tasklet ||
         (n.kind == op::cast && is_narrow_real(n.type));
}

struct operation_cost {
  int total = 0;
  int lane_by_lane = 0;
  bool has_complex = false;
};

// Charges each node once. Index arithmetic is free, since it leaves the inner loop.
class cost_meter {
 public:
  constexpr explicit cost_meter(const sdfg& graph) : g(graph) {}

  constexpr operation_cost of(const statement& s) {
    operation_cost cost;
    if (s.is_loop()) return cost;
    for (const id formula : {s.index, s.value})
      if (formula != 0) unseen_.push(formula);
    while (!unseen_.empty()) {
      const id n = unseen_.back();
      unseen_.pop();
      const node& own = g[n];
      if (!own.data || !seen_.visit(n)) continue;
      cost.total += cost_of(g, own);
      if (works_lane_by_lane(g, own)) cost.lane_by_lane += cost_of(own.kind);
      cost.has_complex = cost.has_complex || is_complex(own.type);
      for (const id operand : {own.a, own.b, own.c})
        if (operand != 0) unseen_.push(operand);
    }
    return cost;
  }

 private:
  const sdfg& g;
  id_map seen_;
  list<id> unseen_;
};

// How often a loop is taken to run.
constexpr double trips_of(const sdfg& g, id counter, double if_unknown) {
  const id count = g.count_of(counter);
  return g.is_constant(count) && g[count].immediate < INT32_MAX ? static_cast<double>(g[count].immediate) : if_unknown;
}

}  // namespace sdfgxx::detail
