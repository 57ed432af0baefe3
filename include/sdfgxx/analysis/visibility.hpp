// Where a score is minus infinity whatever the data, as a condition on a whole tile.
#pragma once

#include "sdfgxx/analysis/recall.hpp"

namespace sdfgxx::detail {

class visibility {
 public:
  constexpr explicit visibility(sdfg& graph) : g(graph) {}

  // A cell that must not be read.
  constexpr void rule_out(id cell) { unreadable_.push(cell); }

  // In the tile, `counter` runs from `first` to `last`.
  constexpr void span(id counter, id first, id last) {
    lowest_.set(counter, first);
    highest_.set(counter, last);
    spanned_ |= g[counter].varies;
  }

  // Holds only if the score is hidden throughout the tile. What is added to a hidden score is taken to be finite.
  constexpr id hides(id score, bool may_read = true) {
    const node n = g[score];
    if (n.kind == op::constant) return g.truth(score == extreme_of(g, n.type, false));
    if (n.kind == op::cast && is_real(g[n.a].type)) return hides(n.a, may_read);
    if (n.kind == op::subtract || ((n.kind == op::multiply || n.kind == op::divide) && is_positive(n.b)))
      return hides(n.a, may_read);
    if (n.kind == op::multiply && is_positive(n.a)) return hides(n.b, may_read);
    if (n.kind == op::add) {
      const id first = hides(n.a, may_read);
      return either(g, first, hides(n.b, may_read));
    }
    if (n.kind != op::select && n.kind != op::guarded) return g.truth(false);
    const bool sides_may_read = may_read && n.kind == op::select;
    const id taken = hides(n.b, sides_may_read), other = hides(n.c, sides_may_read);
    const id by_taken = both(g, always(n.a, true, may_read), taken);
    const id by_other = both(g, always(n.a, false, may_read), other);
    const id by_one = either(g, by_taken, by_other);
    return either(g, by_one, both(g, taken, other));
  }

 private:
  constexpr bool is_positive(id factor) const {
    const node& n = g[factor];
    if (n.kind == op::constant) return n.immediate > 0 && is_finite(real_of(n));
    if (n.kind == op::cast) return is_real(g[n.a].type) ? is_positive(n.a) : g[n.a].nonnegative && n.levels == 0;
    if (n.kind == op::sqrt) return is_positive(n.a);
    return (n.kind == op::divide || n.kind == op::multiply) && is_positive(n.a) && is_positive(n.b);
  }

  constexpr bool is_fixed(id n, bool may_read) const {
    if ((g[n].varies & spanned_) != 0 || (g[n].data && !may_read)) return false;
    bool is_readable = true;
    for_each_recalled(g, n, [&](id cell, bool) { is_readable = is_readable && !unreadable_.contains(cell); });
    return is_readable;
  }

  // Holds only if `condition` is `truth` throughout the tile.
  constexpr id always(id condition, bool truth, bool may_read) {
    const node n = g[condition];
    if (is_fixed(condition, may_read)) return truth ? condition : negation(g, condition);
    if (n.kind == op::logical_not) return always(n.a, !truth, may_read);
    if (n.kind == op::bit_and || n.kind == op::bit_or) {
      const id first = always(n.a, truth, may_read), second = always(n.b, truth, may_read);
      return (n.kind == op::bit_and) == truth ? both(g, first, second) : either(g, first, second);
    }
    if (n.kind < op::less || n.kind > op::equal || g[n.a].type != scalar::i64) return g.truth(false);
    if (n.kind != op::equal)
      return truth ? lies_below(n.a, n.b, n.kind, may_read)
                   : lies_below(n.b, n.a, n.kind == op::less ? op::less_equal : op::less, may_read);
    if (truth) return g.truth(false);
    const id below = lies_below(n.a, n.b, op::less, may_read);
    return either(g, below, lies_below(n.b, n.a, op::less, may_read));
  }

  constexpr id lies_below(id a, id b, op comparison, bool may_read) {
    const id highest = bound(a, true, may_read), lowest = bound(b, false, may_read);
    return highest != 0 && lowest != 0 ? make(g, comparison, scalar::boolean, highest, lowest) : g.truth(false);
  }

  // An upper or a lower bound on an index, or none.
  constexpr id bound(id index, bool upper, bool may_read) {
    const node n = g[index];
    if (is_fixed(index, may_read)) return index;
    if (n.kind == op::counter) return (upper ? highest_ : lowest_)[index];
    if (n.kind == op::abs) {
      const id as_is = bound(n.a, upper, may_read), opposite = bound(scaled(g, n.a, -1), upper, may_read);
      return as_is != 0 && opposite != 0 ? greater_of(g, as_is, opposite) : 0;
    }
    const bool divides =
        (n.kind == op::divide || n.kind == op::floor_div) && g.is_constant(n.b) && g[n.b].immediate > 0;
    const bool is_sum = n.kind == op::offset || (n.kind == op::term && is_moderate(n.immediate));
    if (!divides && !is_sum && n.kind != op::min && n.kind != op::max) return 0;
    const id a = bound(n.a, upper != (n.kind == op::term && n.immediate < 0), may_read);
    const id b = n.b != 0 ? bound(n.b, upper, may_read) : 0;
    return a != 0 && (b != 0 || n.b == 0) ? remake(g, n, a, b, 0) : 0;
  }

  // A larger coefficient is there to wrap around.
  static constexpr bool is_moderate(int64_t coefficient) { return -65'536 <= coefficient && coefficient <= 65'536; }

  sdfg& g;
  id_map lowest_, highest_;
  list<id> unreadable_;
  level_mask spanned_ = 0;
};

}  // namespace sdfgxx::detail
