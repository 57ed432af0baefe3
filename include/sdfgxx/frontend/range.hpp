// Ranges, and the maps and loops over them. In the graph every loop counts from zero in steps of one.
#pragma once

#include "sdfgxx/frontend/value.hpp"

namespace sdfgxx {

// `N`, `{begin, end}` or `{begin, end, step}`.
class range {
 public:
  template <detail::operand X>
  constexpr range(const X& count) : range(0, count) {}
  constexpr range(const detail::subscript& begin, const detail::subscript& end, const detail::subscript& step = 1)
      : parts_{begin.position, end.position, step.position} {}

 private:
  friend detail::inside;

  constexpr range() = default;

  // Not an array, whose items nvcc fails to destroy in a constant evaluation.
  struct parts {
    detail::handle begin, end, step;
  };
  constexpr const parts& current() const { return parts_; }

  parts parts_;
};

namespace detail {

// A count below zero is as empty as zero.
struct progression {
  id begin = 0, step = 0, count = 0;

  constexpr id at(expressions& e, id position) const { return sum_of(e, begin, product_of(e, step, position)); }
};

constexpr bool is_huge_constant(const sdfg& g, id n) {
  constexpr int64_t huge = int64_t{1} << 61;
  return g.is_constant(n) && (g[n].immediate > huge || g[n].immediate < -huge);
}

// Sizes are moderate, but a constant, a scalar or a cell may hold INT64_MAX to mean "no limit".
constexpr bool may_be_huge(const sdfg& g, id n) {
  if (g[n].kind == op::parameter) return g.containers[static_cast<id>(g[n].immediate)].kind == role::scalar;
  return g[n].kind == op::result || is_huge_constant(g, n);
}

// Beside a huge constant it saturates, since no loop runs for long enough to tell.
constexpr id distance_between(sdfg& g, id begin, id end) {
  const id length = difference_of(g, end, begin);
  if ((g[begin].nonnegative && g[end].nonnegative) || !(is_huge_constant(g, begin) || is_huge_constant(g, end)))
    return length;
  const id farthest = g.integer(INT64_MAX), zero = g.integer(0);
  const id unsigned_length = cast_to(g, scalar::u64, length), limit = cast_to(g, scalar::u64, farthest);
  const id forwards = cast_to(g, scalar::i64, make(g, op::min, scalar::u64, unsigned_length, limit));
  const id unsigned_back = make(g, op::negate, scalar::u64, unsigned_length);
  const id backwards = cast_to(g, scalar::i64, make(g, op::min, scalar::u64, unsigned_back, limit));
  const id rises = is_less(g, begin, end);
  return make(g, op::select, scalar::i64, rises, forwards, difference_of(g, zero, backwards));
}

constexpr progression progression_of(tracer& t, const range& r) {
  sdfg& g = t.g;
  const auto& parts = inside::current(r);
  const id begin = parts.begin.in(t), end = parts.end.in(t), step = parts.step.in(t);
  const id length = distance_between(g, begin, end);
  if (g.is_constant(step, 1)) return {begin, step, without_clamp(g, length)};
  t.check_nonzero(demand::step, step, fault::zero_step);
  const id one = g.integer(1), minus_one = g.integer(-1);
  const id sign = make(g, op::select, scalar::i64, is_less(g, g.integer(0), step), one, minus_one);
  const id stride = product_of(g, step, sign);
  if (may_be_huge(g, begin) || may_be_huge(g, end) || may_be_huge(g, step)) {
    const id last = shifted(g, product_of(g, length, sign), -1);
    return {begin, step, shifted(g, make(g, op::floor_div, scalar::i64, last, stride), 1)};
  }
  const id rounded_up = shifted(g, sum_of(g, product_of(g, length, sign), stride), -1);
  return {begin, step, make(g, op::floor_div, scalar::i64, rounded_up, stride)};
}

// A product may sum over all the axes of both its factors.
inline constexpr int max_nest = 2 * max_rank;

// Open from its construction until close(), which emits it: one statement per range, each inside the one before.
class loop_nest {
 public:
  constexpr loop_nest(tracer& owner, act kind, const progression* ranges, int size)
      : t(owner), kind_(kind), size_(size), where_(owner.last_place) {
    for (int i = 0; i < size; ++i) {
      counters_[i] = t.g.counter(t.depth() + i, ranges[i].count);
      indices_[i] = ranges[i].step != 0 ? ranges[i].at(t.g, counters_[i]) : counters_[i];
    }
    t.open(kind == act::map ? scope_kind::map : scope_kind::loop, size);
  }

  constexpr index operator[](int i) const { return index_for(t, indices_[i]); }
  constexpr id indices() const { return t.g.tuple(indices_, size_); }

  // Returns the outermost statement.
  constexpr id close() {
    const scope closed = t.close();
    id body = t.g.chain(closed.statements);
    t.last_place = where_;
    for (int i = size_ - 1; i > 0; --i)
      body = t.g.add({.kind = kind_, .value = counters_[i], .body = body, .where = where_});
    const id outermost = t.emit({.kind = kind_, .value = counters_[0], .body = body});
    t.append_label(closed.exit);
    return outermost;
  }

 private:
  tracer& t;
  act kind_;
  int size_;
  place where_;
  id counters_[max_nest]{}, indices_[max_nest]{};
};

}  // namespace detail
}  // namespace sdfgxx
