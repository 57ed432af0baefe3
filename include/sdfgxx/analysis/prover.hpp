// Proves inequalities between indices by replacing counters with their bounds, innermost first. "No" means "unknown".
#pragma once

#include <bit>

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

class prover {
 public:
  constexpr explicit prover(sdfg& graph) : g(graph) {}

  constexpr int facts() const { return facts_.size(); }
  constexpr void forget_after(int count) { facts_.truncate(count); }

  // Inside a loop, its range is not empty.
  constexpr void enter(id counter) { facts_.push(shifted(g, g.count_of(counter), -1)); }

  constexpr void assume(id condition, bool truth = true) {
    const node n = g[condition];
    if (n.kind == op::logical_not) return assume(n.a, !truth);
    if (n.kind == (truth ? op::bit_and : op::bit_or) && n.type == scalar::boolean) {
      assume(n.a, truth);
      assume(n.b, truth);
    } else if (compares_indices(n) && (truth || n.kind != op::equal)) {
      facts_.push(margin(n, truth));
      if (n.kind == op::equal) facts_.push(difference_of(g, n.a, n.b));
    }
  }

  constexpr bool holds(id condition) {
    const node n = g[condition];
    if (n.kind == op::constant) return n.immediate != 0;
    if (n.kind == op::bit_and) return holds(n.a) && holds(n.b);
    if (n.kind == op::bit_or) return holds(n.b) || holds(n.a);
    if (n.kind == op::logical_not) return fails(g[n.a]);
    return compares_indices(n) && nonnegative(margin(n, true)) &&
           (n.kind != op::equal || nonnegative(difference_of(g, n.a, n.b)));
  }

  constexpr bool nonnegative(id p) {
    fuel_ = max_steps;
    return prove(p);
  }

  constexpr bool positive(id p) { return nonnegative(shifted(g, p, -1)); }

  constexpr bool within(id index, id extent) { return nonnegative(index) && positive(difference_of(g, extent, index)); }

 private:
  static constexpr int max_steps = 32;

  constexpr bool compares_indices(const node& n) const {
    return op::less <= n.kind && n.kind <= op::equal && g[n.a].type == scalar::i64;
  }

  // What is at least zero if the comparison is `truth`.
  constexpr id margin(const node& n, bool truth) {
    const id gap = truth ? difference_of(g, n.b, n.a) : difference_of(g, n.a, n.b);
    return (n.kind == op::less) == truth ? shifted(g, gap, -1) : gap;
  }

  constexpr bool fails(node n) {
    if (!compares_indices(n)) return false;
    if (n.kind != op::equal) return nonnegative(margin(n, false));
    return positive(difference_of(g, n.a, n.b)) || positive(difference_of(g, n.b, n.a));
  }

  // One term of a polynomial, as `scale * atom`, where the sign of `scale` is known.
  struct pivot {
    id atom = 0, scale = 0;
    bool grows = false;
  };

  // Parameters have no bounds to use. Among the rest, what depends on a counter goes before that counter.
  constexpr int urgency(id atom) const {
    const node& n = g[atom];
    const bool bounded = n.kind == op::counter || n.kind == op::select || (op::divide <= n.kind && n.kind <= op::max);
    return bounded ? 2 * static_cast<int>(std::bit_width(n.varies)) + (n.kind == op::counter ? 1 : 2) : 0;
  }

  constexpr pivot choose_pivot(id p) {
    term chosen;
    id atom = 0;
    for (term t = first_term(g, terms_of(g, p)); t.monomial != 0; t = first_term(g, t.rest))
      for (factors f = factors_of(g, t.monomial); f.first != 0; f = factors_of(g, f.rest))
        if (urgency(f.first) > urgency(atom)) {
          atom = f.first;
          chosen = t;
        }
    if (atom == 0) return {};
    id scale = g.integer(chosen.coefficient);
    bool passed = false;
    for (factors f = factors_of(g, chosen.monomial); f.first != 0; f = factors_of(g, f.rest)) {
      const bool is_atom = f.first == atom && !passed;
      if (!is_atom && !g[f.first].nonnegative) return {};
      if (!is_atom) scale = product_of(g, scale, f.first);
      passed = passed || is_atom;
    }
    return {atom, scale, chosen.coefficient > 0};
  }

  // Arithmetic on a bound such as INT64_MAX would wrap around, and prove anything.
  constexpr bool is_immoderate(id p) const { return constant_of(g, p) > INT32_MAX || constant_of(g, p) < INT32_MIN; }

  constexpr bool prove(id p) {
    if (g[p].nonnegative) return true;
    if (g.is_constant(p) || is_immoderate(p) || --fuel_ < 0) return false;
    for (const id fact : facts_)
      if (differ_by_constant(g, p, fact) && constant_of(g, p) >= constant_of(g, fact)) return true;
    const pivot at = choose_pivot(p);
    if (at.atom != 0 && eliminate(p, at)) return true;
    for (const id fact : facts_)
      if (g[fact].varies == g[p].varies && g[difference_of(g, p, fact)].nonnegative) return true;
    return false;
  }

  constexpr bool prove_with(id p, const pivot& at, id bound) {
    return !is_immoderate(bound) && prove(sum_of(g, p, product_of(g, at.scale, difference_of(g, bound, at.atom))));
  }

  constexpr bool eliminate(id p, const pivot& at) {
    const node n = g[at.atom];
    if (n.kind == op::select) return prove_with(p, at, n.b) && prove_with(p, at, n.c);
    if (n.kind == op::min || n.kind == op::max) {
      const bool either_will_do = (n.kind == op::max) == at.grows;
      return either_will_do ? prove_with(p, at, n.b) || prove_with(p, at, n.a)
                            : prove_with(p, at, n.b) && prove_with(p, at, n.a);
    }
    if (n.kind == op::counter) {
      const int known = facts();
      enter(at.atom);
      const bool proved = prove_with(p, at, at.grows ? g.integer(0) : facts_.back());
      forget_after(known);
      return proved;
    }
    const bool rounds_down = n.kind == op::floor_div || n.kind == op::mod || prove(n.a);
    if (!rounds_down) return false;
    if (n.kind == op::divide || n.kind == op::floor_div) return eliminate_quotient(p, at, n);
    return prove(shifted(g, n.b, -1)) && prove_with(p, at, at.grows ? g.integer(0) : shifted(g, n.b, -1));
  }

  // With q = floor(a / d), d q lies in [a - d + 1, a]; and p >= 0 exactly if d p + d - 1 >= 0.
  constexpr bool eliminate_quotient(id p, const pivot& at, const node& n) {
    if (at.grows && g[at.atom].nonnegative && prove_with(p, at, g.integer(0))) return true;
    const int64_t divisor = g[n.b].immediate;
    if (!g.is_constant(n.b) || divisor <= 0 || divisor > INT32_MAX) return false;
    const id others = difference_of(g, p, product_of(g, at.scale, at.atom));
    const id bound = product_of(g, at.scale, at.grows ? shifted(g, n.a, 1 - divisor) : n.a);
    return prove(shifted(g, sum_of(g, bound, others, divisor), divisor - 1));
  }

  sdfg& g;
  list<id> facts_;  // Each is at least zero.
  int fuel_ = 0;
};

}  // namespace sdfgxx::detail
