// Copies expressions into a new table, in an order that owes nothing to their old ids. A polynomial is sorted by id, so
// its terms and factors are taken by a hash of what they mean.
#pragma once

#include "sdfgxx/ir/fold.hpp"
#include "sdfgxx/support/sort.hpp"

namespace sdfgxx::detail {

// Finishes each node after its parts. An unrolled sum may be deeper than the compiler's limit on recursion.
template <callable<id> IsDone, callable<id> Parts, callable<id> Finish>
constexpr void from_below(id root, const IsDone& is_done, const Parts& parts, const Finish& finish) {
  if (is_done(root)) return;
  list<id> path;  // Negative once its parts are on the path.
  for (path.push(root); !path.empty();) {
    const id n = path.back();
    if (n < 0 || is_done(n)) {
      if (n < 0) finish(-n);
      path.pop();
      continue;
    }
    path.back() = -n;
    for (const id part : parts(n))
      if (!is_done(part)) path.push(part);
  }
}

class transcriber {
 public:
  struct summary {
    uint64_t hash = 0;  // It is linear in an index, so that neighbouring cells stay in order.
    int divisions = 0;  // Inside one another.
    bool is_known = false;
  };

  constexpr transcriber(const expressions& from, expressions& to)
      : old_(from), new_(to), summaries_(from.nodes.size()), copies_(from.nodes.size()) {}

  // Each result needs this before its first use.
  constexpr void rename(id result, id fresh) {
    copies_[result] = fresh;
    summaries_[result] = {scrambled(uint64_t(fresh)), 0, true};
  }

  constexpr summary summary_of(id root) {
    const auto is_known = [this](id n) { return n == 0 || summaries_[n].is_known; };
    from_below(root, is_known, [this](id n) { return operands_of(n); }, [this](id n) { summarise(n); });
    return summaries_[root];
  }

  constexpr id operator()(id root) {
    summary_of(root);
    const auto is_copied = [this](id n) { return n == 0 || copies_[n] != 0; };
    from_below(root, is_copied, [this](id n) { return parts_of(n); }, [this](id n) { copies_[n] = copy_of(n); });
    return copies_[root];
  }

 private:
  static constexpr uint64_t scrambled(uint64_t x) {
    x = (x ^ x >> 31) * 0x9E37'79B9'7F4A'7C15 + 1;
    return (x ^ x >> 29) * 0xBF58'476D'1CE4'E5B9 | 1;
  }

  static constexpr bool is_monomial(const node& n) { return n.kind == op::multiply && n.type == scalar::i64; }

  constexpr list<id> operands_of(id n) const {
    const id operands[] = {old_[n].c, old_[n].b, old_[n].a};
    return {operands, 3};
  }

  constexpr void summarise(id n) {
    const node& own = old_[n];
    const summary a = summaries_[own.a], b = summaries_[own.b], c = summaries_[own.c];
    const auto immediate = static_cast<uint64_t>(own.immediate);
    summary made{0, a.divisions > b.divisions ? a.divisions : b.divisions, true};
    if (c.divisions > made.divisions) made.divisions = c.divisions;
    if (op::divide <= own.kind && own.kind <= op::mod) ++made.divisions;
    if (own.kind == op::term) {
      made.hash = immediate * a.hash + b.hash;
    } else if (own.kind == op::offset || (own.kind == op::constant && own.type == scalar::i64)) {
      made.hash = a.hash + immediate;
    } else if (is_monomial(own)) {
      made.hash = a.hash * b.hash;
    } else {
      made.hash = uint64_t(own.kind) << 8 | uint64_t(own.type);
      for (const uint64_t part : {immediate, a.hash, b.hash, c.hash})
        made.hash = scrambled(scrambled(made.hash) + part);
    }
    summaries_[n] = made;
  }

  constexpr list<id> parts_of(id n) const {
    list<id> parts;
    if (old_[n].kind == op::term) {
      for (term t = first_term(old_, n); t.monomial != 0; t = first_term(old_, t.rest)) parts.push(t.monomial);
    } else if (is_monomial(old_[n])) {
      for (factors f = factors_of(old_, n); f.first != 0; f = factors_of(old_, f.rest)) parts.push(f.first);
    } else {
      return operands_of(n);
    }
    sort(parts, [this](id x, id y) { return summaries_[x].hash < summaries_[y].hash; });
    return parts;
  }

  constexpr id copy_of(id n) {
    const node& own = old_[n];
    if (own.a == 0 && own.b == 0) return new_.intern(own);
    if (own.kind == op::term) return copy_of_sum(n);
    if (!is_monomial(own)) return remake(new_, own, copies_[own.a], copies_[own.b], copies_[own.c]);
    id product = 0;
    for (const id factor : parts_of(n))
      product = product == 0 ? copies_[factor] : product_of(new_, product, copies_[factor]);
    return product;
  }

  // Oldest first, so that each term goes to the front.
  constexpr id copy_of_sum(id n) {
    list<term> terms;
    for (term t = first_term(old_, n); t.monomial != 0; t = first_term(old_, t.rest))
      terms.push({copies_[t.monomial], t.coefficient});
    sort(terms, [](const term& x, const term& y) {
      return x.monomial != y.monomial ? x.monomial < y.monomial : x.coefficient < y.coefficient;
    });
    id total = 0;
    for (const term& t : terms) total = sum_of(new_, total, t.monomial, t.coefficient);
    return total;
  }

  const expressions& old_;
  expressions& new_;
  list<summary> summaries_;
  list<id> copies_;
};

}  // namespace sdfgxx::detail
