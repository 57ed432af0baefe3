// The built-in accumulation operators, as expressions of two placeholders.
#pragma once

#include "sdfgxx/ir/fold.hpp"

namespace sdfgxx::detail {

// `kind` is add, multiply, min or max, or bit_or or bit_and for the logical two.
constexpr id operator_for(expressions& e, op kind, scalar type) {
  const bool logical = kind == op::bit_or || kind == op::bit_and;
  const scalar working = logical ? scalar::boolean : promoted(type);
  const id left = cast_to(e, working, e.placeholder(0, type));
  const id right = cast_to(e, working, e.placeholder(1, type));
  return cast_to(e, type, make(e, kind, working, left, right));
}

constexpr id extreme_of(expressions& e, scalar type, bool largest) {
  if (is_real(type)) return e.real(largest ? __builtin_inf() : -__builtin_inf(), type);
  if (!is_signed_integer(type)) return e.integer(largest ? wrap_to(type, -1) : 0, type);
  const int64_t lowest = INT64_MIN >> (64 - 8 * bytes_of(type));
  return e.integer(largest ? ~lowest : lowest, type);
}

// The value that `combine` leaves every other unchanged with, bit for bit; none if it is not known to have one.
constexpr id identity_of(expressions& e, id combine) {
  const scalar type = e[combine].type;
  if (combine == operator_for(e, op::add, type)) return constant(e, type, {0, -0.0, -0.0});
  if (is_complex(type)) return 0;  // Multiplying by one turns an infinite part into a NaN.
  if (combine == operator_for(e, op::multiply, type)) return constant(e, type, {1, 1, 0});
  if (combine == operator_for(e, op::min, type)) return extreme_of(e, type, true);
  if (combine == operator_for(e, op::max, type)) return extreme_of(e, type, false);
  if (type != scalar::boolean) return 0;
  if (combine == operator_for(e, op::bit_or, type)) return e.truth(false);
  return combine == operator_for(e, op::bit_and, type) ? e.truth(true) : 0;
}

}  // namespace sdfgxx::detail
