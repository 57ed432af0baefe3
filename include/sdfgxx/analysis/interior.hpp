// Settles the choices on indices in a map's body the way that they usually go, and collects the bounds of the
// iterations for which that is right: the interior.
#pragma once

#include "sdfgxx/analysis/split_row.hpp"
#include "sdfgxx/analysis/typical_points.hpp"
#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

class interior_finder {
 public:
  list<id> inner_counters;    // Of the loops around the choice, inside the map.
  bool may_bound_row = true;  // Otherwise it settles only what is the same all along the row.
  bool has_settled = false;

  constexpr interior_finder(sdfg& graph, typical_points& points, id counter)
      : g(graph), points_(points), counter_(counter), level_(graph.level_of(counter)) {
    firsts_.push(g.integer(0));
    negated_ends_.push(scaled(g, g.count_of(counter), -1));
  }

  // What a node is in the interior, given that its operands are settled.
  constexpr id settle(id formula) {
    const node n = g[formula];
    if (!is_index_choice(g, n) || is_fixed_index(n, level_) || (n.levels & placeholder_bit) != 0) return formula;
    if (!is_moderate(n.a) || !is_moderate(n.b)) return formula;
    const id settled = n.kind >= op::less                       ? compared(n)
                       : n.kind == op::min || n.kind == op::max ? clamped(n)
                                                                : wrapped(n);
    has_settled = has_settled || settled != 0;
    return settled != 0 ? settled : formula;
  }

  constexpr int level() const { return level_; }
  constexpr id first() const {
    id greatest = firsts_[0];
    for (const id bound : firsts_) greatest = greater_of(g, greatest, bound);
    return greatest;
  }
  constexpr id end() const {
    id least = scaled(g, negated_ends_[0], -1);
    for (const id negated : negated_ends_) least = lesser_of(g, least, scaled(g, negated, -1));
    return least;
  }

  // What the loops around the map must satisfy.
  constexpr id condition() const {
    id holds = g.truth(true);
    for (const id excess : excesses_) holds = both(g, holds, is_at_most(g, excess, g.integer(0)));
    return holds;
  }

  // Whether sums of a few such formulas cannot wrap around.
  constexpr bool is_moderate(id formula) { return !g[formula].data && magnitude_of(formula) < immoderate; }

 private:
  static constexpr int64_t largest_leaf = 1 << 18, steepest = 64;
  static constexpr double immoderate = 0x1p56;

  // As for the prover, sizes are moderate. But a scalar may well be INT64_MAX, so the condition bounds it.
  constexpr double magnitude_of(id formula) {
    const node n = g[formula];
    const double own = n.immediate < 0 ? -static_cast<double>(n.immediate) : static_cast<double>(n.immediate);
    if (n.kind <= op::constant) return own;
    if (n.kind == op::parameter && !points_.is_size(static_cast<id>(n.immediate)))
      for (const int sign : {1, -1})
        keep_greater(excesses_, shifted(g, scaled(g, cast_to(g, scalar::i64, formula), sign), -largest_leaf));
    if (n.weight == 1) return largest_leaf;
    if (n.kind == op::select) return magnitude_of(n.b) + magnitude_of(n.c);
    if (n.kind == op::cast && g[n.a].kind == op::parameter) return magnitude_of(n.a);
    if (n.kind > op::max || n.type != scalar::i64 || n.kind == op::cast) return immoderate;
    const double a = magnitude_of(n.a), b = magnitude_of(n.b);
    const double bound = n.kind == op::term ? own * a + b : n.kind == op::multiply ? a * b : a + b + own;
    return bound < immoderate ? bound : immoderate;
  }

  constexpr id compared(const node& n) {
    const id gap = difference_of(g, n.b, n.a);
    if (assume(shifted(g, gap, n.kind == op::less_equal ? 0 : -1))) return g.truth(n.kind != op::equal);
    return assume(shifted(g, scaled(g, gap, -1), n.kind == op::less ? 0 : -1)) ? g.truth(false) : 0;
  }

  constexpr id clamped(const node& n) {
    if (assume(difference_of(g, n.b, n.a))) return n.kind == op::min ? n.a : n.b;
    return assume(difference_of(g, n.a, n.b)) ? (n.kind == op::min ? n.b : n.a) : 0;
  }

  // Where 0 <= a - k b < b, that is the remainder.
  constexpr id wrapped(const node& n) {
    const bool masks_low_bits = g.is_constant(n.b) && (g[n.b].immediate & (g[n.b].immediate + 1)) == 0;
    if (n.kind == op::bit_and && !masks_low_bits) return 0;
    const id period = n.kind == op::bit_and ? shifted(g, n.b, 1) : n.b;
    for (int periods = 0; periods <= 2; ++periods) {
      const id rest = sum_of(g, n.a, period, -periods);
      const id above = usual_bound(rest);
      if (above == 0) return 0;
      const id below = usual_bound(shifted(g, difference_of(g, period, rest), -1));
      if (below != 0) return require(above) && require(below) ? rest : 0;
    }
    return 0;
  }

  constexpr bool assume(id margin) { return require(usual_bound(margin)); }

  // The least that `margin` gets in the inner loops, if that is linear along the row and usually not negative.
  constexpr id usual_bound(id margin) {
    for (int i = inner_counters.size() - 1; i >= 0 && (g[margin].levels >> (level_ + 1)) != 0; --i) {
      const id counter = inner_counters[i], slope = slope_of(g, margin, counter);
      if (!is_gentle(slope) || (g[slope].immediate < 0 && !is_moderate(g.count_of(counter)))) return 0;
      const id worst = g[slope].immediate < 0 ? shifted(g, g.count_of(counter), -1) : g.integer(0);
      margin = sum_of(g, margin, difference_of(g, worst, counter), g[slope].immediate);
    }
    if (g[margin].data || (g[margin].levels >> (level_ + 1)) != 0) return 0;
    if (g[margin].nonnegative) return margin;
    const id slope = slope_of(g, margin, counter_);
    if (!is_gentle(slope) || (!may_bound_row && g[slope].immediate != 0)) return 0;
    return lowest_of(terms_of(g, margin)) >= -constant_of(g, margin) ? margin : 0;
  }

  constexpr bool is_gentle(id slope) const {
    return g.is_constant(slope) && -steepest <= g[slope].immediate && g[slope].immediate <= steepest;
  }

  constexpr int64_t lowest_of(id terms) {
    if (terms == 0) return 0;
    if (sampled_[terms] == 0) sampled_.set(terms, lowest_.push(points_.least_of(terms, level_)) + 1);
    return lowest_[sampled_[terms] - 1];
  }

  // Confines the interior to where `slope * counter + rest` is not negative. False for none.
  constexpr bool require(id margin) {
    if (margin == 0 || g[margin].nonnegative) return margin != 0;
    const int64_t slope = g[slope_of(g, margin, counter_)].immediate;
    const id rest = sum_of(g, margin, counter_, -slope);
    const id reach = slope == 0 ? rest : quotient_of(g, rest, g.integer(slope < 0 ? -slope : slope));
    list<id>& bounds = slope == 0 ? excesses_ : slope > 0 ? firsts_ : negated_ends_;
    keep_greater(bounds, shifted(g, scaled(g, reach, -1), slope < 0 ? -1 : 0));
    return true;
  }

  constexpr void keep_greater(list<id>& bounds, id bound) const {
    for (id& known : bounds) {
      if (!differ_by_constant(g, known, bound)) continue;
      if (constant_of(g, bound) > constant_of(g, known)) known = bound;
      return;
    }
    bounds.push(bound);
  }

  sdfg& g;
  typical_points& points_;
  id counter_;
  int level_;
  list<id> firsts_, negated_ends_;
  list<id> excesses_;  // None may be positive.
  id_map sampled_;
  list<int64_t> lowest_;
};

}  // namespace sdfgxx::detail
