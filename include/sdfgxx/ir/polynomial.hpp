// Index arithmetic. A 64-bit sum or product is kept as one canonical polynomial, so that `i + 1 - 1` is `i`:
// a constant offset around a chain of terms, newest monomial first, each monomial a chain of atoms.
#pragma once

#include "sdfgxx/ir/integers.hpp"
#include "sdfgxx/ir/node.hpp"

namespace sdfgxx::detail {

// The polynomial without its constant; none if that is all there is.
constexpr id terms_of(const expressions& e, id p) {
  const node& n = e[p];
  return n.kind == op::offset ? n.a : n.kind == op::constant ? 0 : p;
}

constexpr int64_t constant_of(const expressions& e, id p) {
  const node& n = e[p];
  return n.kind == op::offset || n.kind == op::constant ? n.immediate : 0;
}

constexpr bool differ_by_constant(const expressions& e, id p, id q) { return terms_of(e, p) == terms_of(e, q); }

struct term {
  id monomial = 0;
  int64_t coefficient = 0;
  id rest = 0;
};

// Walk with `for (term t = first_term(e, terms); t.monomial; t = first_term(e, t.rest))`.
constexpr term first_term(const expressions& e, id terms) {
  const node& n = e[terms];
  return n.kind == op::term ? term{n.a, n.immediate, n.b} : term{terms, 1, 0};
}

constexpr id join_term(expressions& e, id monomial, int64_t coefficient, id rest) {
  if (coefficient == 0) return rest;
  if (coefficient == 1 && rest == 0) return monomial;
  return e.intern({.kind = op::term, .a = monomial, .b = rest, .immediate = coefficient});
}

constexpr id join_constant(expressions& e, id terms, int64_t constant) {
  if (terms == 0) return e.integer(constant);
  return constant == 0 ? terms : e.intern({.kind = op::offset, .a = terms, .immediate = constant});
}

constexpr id add_terms(expressions& e, id p, id q, int64_t scale) {
  if (q == 0 || (p == q && scale == -1)) return q == 0 ? p : 0;
  if (p == 0 && scale == 1) return q;
  const term x = first_term(e, p), y = first_term(e, q);
  if (x.monomial > y.monomial) return join_term(e, x.monomial, x.coefficient, add_terms(e, x.rest, q, scale));
  const int64_t scaled = wrapping_multiply(y.coefficient, scale);
  if (x.monomial < y.monomial) return join_term(e, y.monomial, scaled, add_terms(e, p, y.rest, scale));
  return join_term(e, x.monomial, wrapping_add(x.coefficient, scaled), add_terms(e, x.rest, y.rest, scale));
}

// p + scale * q
constexpr id sum_of(expressions& e, id p, id q, int64_t scale = 1) {
  const int64_t constant = wrapping_add(constant_of(e, p), wrapping_multiply(constant_of(e, q), scale));
  return join_constant(e, add_terms(e, terms_of(e, p), terms_of(e, q), scale), constant);
}

constexpr id difference_of(expressions& e, id p, id q) { return sum_of(e, p, q, -1); }
constexpr id scaled(expressions& e, id p, int64_t scale) { return sum_of(e, 0, p, scale); }
constexpr id shifted(expressions& e, id p, int64_t shift) {
  return join_constant(e, terms_of(e, p), wrapping_add(constant_of(e, p), shift));
}

// A monomial's first atom, and the product of the others.
struct factors {
  id first = 0, rest = 0;
};

constexpr factors factors_of(const expressions& e, id monomial) {
  const node& n = e[monomial];
  return n.kind == op::multiply ? factors{n.a, n.b} : factors{monomial, 0};
}

constexpr id multiply_monomials(expressions& e, id m, id n) {
  if (m == 0 || n == 0) return m + n;
  const factors x = factors_of(e, m), y = factors_of(e, n);
  if (x.first < y.first) return multiply_monomials(e, n, m);
  return e.intern({.kind = op::multiply, .a = x.first, .b = multiply_monomials(e, x.rest, n)});
}

constexpr id product_of(expressions& e, id p, id q) {
  constexpr int max_expanded_weight = 200;  // Repeated squaring must not expand without end.
  if (e.is_constant(p)) return scaled(e, q, e[p].immediate);
  if (e.is_constant(q)) return scaled(e, p, e[q].immediate);
  if (e[p].weight * e[q].weight > max_expanded_weight) return e.intern({.kind = op::multiply, .a = p, .b = q});
  const id p_terms = terms_of(e, p), q_terms = terms_of(e, q);
  id total = sum_of(e, scaled(e, p, constant_of(e, q)), q_terms, constant_of(e, p));
  for (term x = first_term(e, p_terms); x.monomial != 0; x = first_term(e, x.rest))
    for (term y = first_term(e, q_terms); y.monomial != 0; y = first_term(e, y.rest)) {
      const id monomial = multiply_monomials(e, x.monomial, y.monomial);
      total = sum_of(e, total, monomial, wrapping_multiply(x.coefficient, y.coefficient));
    }
  return total;
}

// How much `p` grows when `atom` grows by one; none if `p` is not linear in it. `mentions` tells which nodes hold it.
template <callable<const node&> Mentions>
constexpr id slope_in(expressions& e, id p, id atom, const Mentions& mentions) {
  id slope = e.integer(0);
  for (term t = first_term(e, terms_of(e, p)); t.monomial != 0; t = first_term(e, t.rest)) {
    if (!mentions(e[t.monomial])) continue;
    id others = e.integer(t.coefficient);
    int found = 0;
    for (factors f = factors_of(e, t.monomial); f.first != 0; f = factors_of(e, f.rest)) {
      if (f.first != atom && mentions(e[f.first])) return 0;
      if (f.first != atom) others = product_of(e, others, f.first);
      found += f.first == atom ? 1 : 0;
    }
    if (found != 1) return 0;
    slope = sum_of(e, slope, others);
  }
  return slope;
}

constexpr id slope_of(expressions& e, id p, id counter) {
  if (terms_of(e, p) == counter) return e.integer(1);
  const level_mask own = e[counter].varies;
  return slope_in(e, p, counter, [own](const node& n) { return (n.varies & own) != 0; });
}

}  // namespace sdfgxx::detail
