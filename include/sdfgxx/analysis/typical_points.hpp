// Guesses what is usual in a nest, from the values of formulas at a few iterations that are near its ends but not at
// them. Nothing that rests on a guess may change a result.
#pragma once

#include "sdfgxx/analysis/interval.hpp"
#include "sdfgxx/ir/polynomial.hpp"
#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

// A comparison, a clamp or a wrap-around of 64-bit indices that some loop moves.
constexpr bool is_index_choice(const expressions& e, const node& n) {
  if (n.kind < op::remainder || n.kind > op::equal || n.data || n.varies == 0 || is_sealed(n)) return false;
  return e[n.a].type == scalar::i64 && n.kind != op::floor_div && (n.kind <= op::bit_and || n.kind >= op::less);
}

class typical_points {
 public:
  constexpr explicit typical_points(const sdfg& graph) : g(graph) {
    for (const container& c : g.containers) {
      if (c.is_array_argument()) note_parameters(c.extents, sizes_);
      if (!c.is_array_argument() || c.is_read_only()) continue;
      for (const id extent : g.items(c.extents)) of_results_.insert(extent);
    }
    for (const node& n : g.nodes) {
      if (n.kind < op::remainder || !is_index_choice(g, n)) continue;
      note_window(n.a);
      note_window(n.b);
    }
  }

  // Whether a loop of this count supplies offsets, as `d` does in `clamp(x + d, …)`.
  constexpr bool is_window(id counter) const { return of_windows_.contains(g.count_of(counter)); }
  constexpr bool is_size(id c) const { return g.containers[c].kind == role::symbol || sizes_.contains(c); }

  // Returns the loop's largest count. The loops around it must have been entered last at their levels.
  constexpr int64_t enter(id counter, bool is_row) {
    const int level = g.level_of(counter);
    int64_t largest = 0;
    for (int point = 0; point < points; ++point) {
      const int64_t count = runs(level - 1, point) ? value_at(g.count_of(counter), point) : 0;
      const int64_t margin = smaller(count / 5, widest_margin);
      const bool is_late = (point & (is_row ? 2 : 1)) != 0;
      positions_[level][point] = count <= 0 ? -1 : is_late ? count - 1 - margin : margin;
      largest = larger(largest, count);
    }
    return largest;
  }

  constexpr int64_t least_of(id formula, int level) {
    int64_t least = INT64_MAX;
    for (int point = 0; point < points; ++point)
      if (runs(level, point)) least = smaller(least, value_at(formula, point));
    return least;
  }

 private:
  // The row and the loops around it are each early or late.
  static constexpr int points = 4;
  static constexpr int64_t large = 10'000, small = 3, widest_margin = 64, cache_bytes = 1 << 19;

  constexpr bool runs(int level, int point) const { return level < 0 || positions_[level][point] >= 0; }

  constexpr int64_t value_at(id formula, int point) {
    const node& n = g[formula];
    if (n.kind <= op::constant) return n.immediate;
    if (n.kind == op::counter) return positions_[n.immediate][point];
    if (n.kind == op::parameter || n.data) return n.data ? large : value_of(static_cast<id>(n.immediate));
    // The bounds of tiles share so much that their trees are huge.
    const id key = points * formula + point;
    if (is_sealed(n) && places_[key] != 0) return known_[places_[key] - 1];
    const int64_t value =
        integer_result(n, g[n.a].type, value_at(n.a, point), value_at(n.b, point), value_at(n.c, point));
    if (is_sealed(n)) places_.set(key, known_.push(value) + 1);
    return value;
  }

  constexpr int64_t value_of(id c) const {
    if (c == g.near_cache || c == g.far_cache) return cache_bytes;
    return is_size(c) && !in_windows_.contains(c) && c != g.threads ? large : small;
  }

  constexpr void note_window(id index) {
    id outer = 0, inner = 0;
    if (g[terms_of(g, index)].kind != op::term) return;
    for (term t = first_term(g, terms_of(g, index)); t.monomial != 0; t = first_term(g, t.rest)) {
      if (g[t.monomial].kind != op::counter || g.level_of(t.monomial) >= max_levels) continue;
      const bool is_deeper = inner == 0 || g.level_of(t.monomial) > g.level_of(inner);
      outer = is_deeper ? inner : t.monomial;
      inner = is_deeper ? t.monomial : inner;
    }
    const id count = g.count_of(inner);
    if (outer == 0 || g[count].levels != 0 || g[count].data || count == g.count_of(outer)) return;
    if (g.is_constant(count) ? g[count].immediate >= 2 * widest_margin : of_results_.contains(count)) return;
    of_windows_.insert(count);
    note_parameters(count, in_windows_);
  }

  constexpr void note_parameters(id formula, id_set& into) const {
    const node& n = g[formula];
    if (n.kind == op::parameter) into.insert(static_cast<id>(n.immediate));
    for (const id operand : {n.a, n.b, n.c})
      if (operand != 0) note_parameters(operand, into);
  }

  const sdfg& g;
  id_set sizes_, in_windows_;       // Of containers.
  id_set of_windows_, of_results_;  // Of counts, and of extents.
  id_map places_;
  list<int64_t> known_;
  int64_t positions_[max_levels + 1][points]{};
};

}  // namespace sdfgxx::detail
