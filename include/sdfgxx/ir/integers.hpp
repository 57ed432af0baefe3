// What each operation means on integers. Every one is total: overflow wraps, and division by zero, which a check
// refuses first, gives zero. So a pass may move any of them past a guard.
#pragma once

#include "sdfgxx/ir/node.hpp"

namespace sdfgxx::detail {

constexpr int64_t wrapping_add(int64_t a, int64_t b) { return static_cast<int64_t>(uint64_t(a) + uint64_t(b)); }
constexpr int64_t wrapping_multiply(int64_t a, int64_t b) { return static_cast<int64_t>(uint64_t(a) * uint64_t(b)); }

// `value` converted to `type`, and back.
constexpr int64_t wrap_to(scalar type, int64_t value) {
  if (type == scalar::boolean) return value != 0 ? 1 : 0;
  const int unused = 64 - 8 * bytes_of(type);
  const uint64_t raised = uint64_t(value) << unused;
  return is_signed_integer(type) ? static_cast<int64_t>(raised) >> unused : static_cast<int64_t>(raised >> unused);
}

constexpr int64_t divide_integers(op kind, scalar type, int64_t a, int64_t b) {
  const bool wants_quotient = kind == op::divide || kind == op::floor_div;
  if (b == 0) return 0;
  if (type == scalar::u64)
    return static_cast<int64_t>(wants_quotient ? uint64_t(a) / uint64_t(b) : uint64_t(a) % uint64_t(b));
  if (b == -1) return wants_quotient ? wrapping_multiply(a, -1) : 0;
  const bool rounds_down = (kind == op::floor_div || kind == op::mod) && a % b != 0 && (a < 0) != (b < 0);
  return wants_quotient ? a / b - (rounds_down ? 1 : 0) : a % b + (rounds_down ? b : 0);
}

// The result of `n`, before it is wrapped to its type, for operands of type `from`.
constexpr int64_t unwrapped_integer(const node& n, scalar from, int64_t a, int64_t b, int64_t c) {
  const bool below = from == scalar::u64 ? uint64_t(a) < uint64_t(b) : a < b;
  // clang-format off
  switch (n.kind) {
    case op::term: return wrapping_add(wrapping_multiply(n.immediate, a), b);
    case op::offset: return wrapping_add(a, n.immediate);
    case op::cast: return a;
    case op::select: return a != 0 ? b : c;
    case op::logical_not: return a ^ 1;
    case op::negate: return wrapping_multiply(a, -1);
    case op::add: return wrapping_add(a, b);
    case op::subtract: return wrapping_add(a, wrapping_multiply(b, -1));
    case op::multiply: return wrapping_multiply(a, b);
    case op::min: return below ? a : b;
    case op::max: return below ? b : a;
    case op::bit_and: return a & b;
    case op::bit_or: return a | b;
    case op::bit_xor: return a ^ b;
    case op::shift_left: return static_cast<int64_t>(uint64_t(a) << (b & (8 * bytes_of(from) - 1)));
    case op::shift_right:
      return from == scalar::u64 ? static_cast<int64_t>(uint64_t(a) >> (b & 63)) : a >> (b & (8 * bytes_of(from) - 1));
    case op::less: return below ? 1 : 0;
    case op::less_equal: return below || a == b ? 1 : 0;
    case op::equal: return a == b ? 1 : 0;
    default: return divide_integers(n.kind, from, a, b);
  }
  // clang-format on
}

constexpr int64_t integer_result(const node& n, scalar from, int64_t a, int64_t b, int64_t c) {
  return wrap_to(n.type, unwrapped_integer(n, from, a, b, c));
}

// The value of an integer formula. `leaf` gives those of parameters and counters.
template <callable<const node&> Leaf>
SDFGXX_COMPACT constexpr int64_t evaluate_formula(const node* nodes, id formula, const Leaf& leaf) {
  const node& n = nodes[formula];
  if (n.kind <= op::constant) return n.immediate;
  if (n.kind <= op::placeholder) return leaf(n);
  return integer_result(n, nodes[n.a].type, evaluate_formula(nodes, n.a, leaf), evaluate_formula(nodes, n.b, leaf),
                        evaluate_formula(nodes, n.c, leaf));
}

}  // namespace sdfgxx::detail
