// Concrete iterations of an access, with which to show that two of them collide.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

// An access that only sizes and counters decide on.
struct site {
  id access = 0;
  list<id> loops;   // Outermost first.
  list<id> guards;  // All hold where it runs.
};

// One iteration of a site, at one choice of sizes.
class sample {
 public:
  static constexpr int size_choices = 3, starting_points = 4;

  constexpr sample(const sdfg& graph, const site& where, int sizes) : g(graph), site_(where), sizes_(sizes) {}

  // Near the start, in two orders, and at the end.
  constexpr void start_at(int point) {
    for (int level = 0; level < site_.loops.size(); ++level) {
      const int64_t wanted = point == 0 ? 0 : point == 1 ? level + 1 : point == 2 ? 8 - level % 8 : INT64_MAX;
      const int64_t last = count(level) - 1;
      counters_[level] = wanted < last ? wanted : last;
    }
  }

  // Looks for an iteration that reaches the cell of `other`, and differs from it first at `level`.
  constexpr bool collides_with(const sample& other, int level) {
    for (int l = 0; l < site_.loops.size(); ++l)
      counters_[l] = l <= level || other.counters_[l] < count(l) ? other.counters_[l] : 0;
    counters_[level] += counters_[level] + 1 < count(level) ? 1 : -1;
    level_mask fixed = levels_below(level);
    for (id p = index(), q = other.index(); p != 0; p = g[p].b, q = g[q].b)
      aim(g[p].a, other.value(g[q].a), level, fixed);
    for (id p = index(), q = other.index(); p != 0; p = g[p].b, q = g[q].b)
      if (value(g[p].a) != other.value(g[q].a)) return false;
    return counters_[level] != other.counters_[level] && runs();
  }

  constexpr bool runs() const {
    for (int level = 0; level < site_.loops.size(); ++level)
      if (counters_[level] < 0 || counters_[level] >= count(level)) return false;
    for (const id guard : site_.guards)
      if (value(guard) == 0) return false;
    return true;
  }

 private:
  static constexpr int64_t large = 1200;

  constexpr id index() const { return g.at(site_.access).index; }

  constexpr int64_t count(int level) const {
    const id formula = g.count_of(g.at(site_.loops[level]).value);
    return g[formula].data ? large : value(formula);
  }

  // Sizes that rise, that fall, and that are equal: a race must show in each, whatever is larger than what.
  constexpr int64_t value(id formula) const {
    return evaluate_formula(g.nodes.begin(), formula, [&](const node& leaf) {
      if (leaf.kind == op::counter) return counters_[leaf.immediate];
      const int64_t rank = sizes_ == 0 ? leaf.immediate : sizes_ == 1 ? g.containers.size() - leaf.immediate : 0;
      return wrap_to(leaf.type, large + 120 * rank);
    });
  }

  // Moves one counter that is still free, `level` last, so that `position` becomes `wanted`.
  constexpr void aim(id position, int64_t wanted, int level, level_mask& fixed) {
    const int64_t now = value(position);
    for (int l = site_.loops.size() - 1; l >= level && now != wanted; --l) {
      if ((g[position].varies & ~fixed & level_bit(l)) == 0) continue;
      ++counters_[l];
      const int64_t slope = wrapping_add(value(position), wrapping_multiply(now, -1));
      const int64_t gap = wrapping_add(wanted, wrapping_multiply(now, -1));
      counters_[l] = wrapping_add(counters_[l] - 1, divide_integers(op::divide, scalar::i64, gap, slope));
      fixed |= level_bit(l);
      return;
    }
  }

  const sdfg& g;
  const site& site_;
  int sizes_;
  int64_t counters_[max_levels]{};
};

}  // namespace sdfgxx::detail
