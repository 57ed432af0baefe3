// Bounds on an integer formula, given bounds on its leaves. They are exact where every leaf is one number.
#pragma once

#include "sdfgxx/ir/integers.hpp"
#include "sdfgxx/support/overflow.hpp"

namespace sdfgxx::detail {

struct interval {
  int64_t low = INT64_MIN, high = INT64_MAX;

  constexpr bool is_point() const { return low == high; }
  constexpr bool is_only(int64_t x) const { return low == x && high == x; }
};

constexpr int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t larger(int64_t a, int64_t b) { return a < b ? b : a; }
constexpr interval hull(interval a, interval b) { return {smaller(a.low, b.low), larger(a.high, b.high)}; }
constexpr interval verdict_of(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

constexpr interval interval_sum(interval a, interval b) {
  if (sum_overflows(a.low, b.low) || sum_overflows(a.high, b.high)) return {};
  return {a.low + b.low, a.high + b.high};
}

constexpr interval interval_product(interval a, interval b) {
  interval product{INT64_MAX, INT64_MIN};
  for (int corner = 0; corner < 4; ++corner) {
    const int64_t x = corner < 2 ? a.low : a.high, y = corner % 2 == 0 ? b.low : b.high;
    if (product_overflows(x, y)) return {};
    product = hull(product, {x * y, x * y});
  }
  return product;
}

constexpr interval interval_division(op kind, interval a, interval b) {
  if (b.low <= 0) return {};
  const op rounding = kind == op::floor_div || kind == op::mod ? op::floor_div : op::divide;
  interval quotient{INT64_MAX, INT64_MIN};
  for (int corner = 0; corner < 4; ++corner) {
    const int64_t x =
        divide_integers(rounding, scalar::i64, corner < 2 ? a.low : a.high, corner % 2 == 0 ? b.low : b.high);
    quotient = hull(quotient, {x, x});
  }
  if (kind == rounding) return quotient;
  if (quotient.is_point() && b.is_point())
    return {divide_integers(kind, scalar::i64, a.low, b.low), divide_integers(kind, scalar::i64, a.high, b.low)};
  return {kind == op::mod || a.low >= 0 ? 0 : 1 - b.high, b.high - 1};
}

SDFGXX_COMPACT constexpr interval unwrapped_interval(const node& n, interval a, interval b, interval c) {
  constexpr interval minus_one{-1, -1};
  const bool is_logical = n.type == scalar::boolean;
  // clang-format off
  switch (n.kind) {
    case op::term: return interval_sum(interval_product({n.immediate, n.immediate}, a), b);
    case op::offset: return interval_sum(a, {n.immediate, n.immediate});
    case op::cast: return is_logical ? verdict_of(a.low > 0 || a.high < 0, false) : a;
    case op::select: return a.is_only(1) ? b : a.is_only(0) ? c : hull(b, c);
    case op::negate: return interval_product(a, minus_one);
    case op::add: return interval_sum(a, b);
    case op::subtract: return interval_sum(a, interval_product(b, minus_one));
    case op::multiply: return interval_product(a, b);
    case op::divide: case op::remainder: case op::floor_div: case op::mod: return interval_division(n.kind, a, b);
    case op::min: return {smaller(a.low, b.low), smaller(a.high, b.high)};
    case op::max: return {larger(a.low, b.low), larger(a.high, b.high)};
    case op::bit_and:
      if (is_logical) return {a.low & b.low, a.high & b.high};
      return a.low >= 0 ? interval{0, a.high} : b.low >= 0 ? interval{0, b.high} : interval{};
    case op::bit_or: return is_logical ? interval{a.low | b.low, a.high | b.high} : interval{};
    case op::shift_right:
      return b.is_point() && 0 <= b.low && b.low < 32 ? interval{a.low >> b.low, a.high >> b.low} : interval{};
    case op::less: return verdict_of(a.high < b.low, a.low >= b.high);
    case op::less_equal: return verdict_of(a.high <= b.low, a.low > b.high);
    case op::equal: return verdict_of(false, a.high < b.low || b.high < a.low);
    default: return {};
  }
  // clang-format on
}

template <callable<const node&> Leaf>
SDFGXX_COMPACT constexpr interval bound_formula(const node* nodes, id formula, const Leaf& leaf) {
  const node& n = nodes[formula];
  if (n.kind <= op::constant) return {n.immediate, n.immediate};
  if (n.kind <= op::placeholder) return leaf(n);
  const interval a = bound_formula(nodes, n.a, leaf), b = bound_formula(nodes, n.b, leaf);
  const interval c = bound_formula(nodes, n.c, leaf);
  const scalar from = nodes[n.a].type;
  if (a.is_point() && b.is_point() && c.is_point()) {
    const int64_t exact = integer_result(n, from, a.low, b.low, c.low);
    return {exact, exact};
  }
  const bool is_ordered = from != scalar::u64 || (a.low >= 0 && b.low >= 0);
  const interval bounds = is_ordered ? unwrapped_interval(n, a, b, c) : interval{};
  if (wrap_to(n.type, bounds.low) == bounds.low && wrap_to(n.type, bounds.high) == bounds.high) return bounds;
  return n.type == scalar::boolean ? interval{0, 1} : interval{};
}

}  // namespace sdfgxx::detail
