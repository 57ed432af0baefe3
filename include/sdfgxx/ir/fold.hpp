// Builds expressions, folding only what is exact: `x * 0`, `x + 0` and `x - x` stay as they are for floating point.
#pragma once

#include "sdfgxx/ir/integers.hpp"
#include "sdfgxx/ir/polynomial.hpp"

namespace sdfgxx::detail {

constexpr double real_of(const node& constant) { return __builtin_bit_cast(double, constant.immediate); }

// Constant evaluation refuses to order or produce a NaN, so these look at bits.
constexpr int exponent_of(double x) { return static_cast<int>(__builtin_bit_cast(uint64_t, x) >> 52 & 0x7FF) - 1023; }
constexpr bool is_finite(double x) { return exponent_of(x) != 1024; }
constexpr bool is_zero(double x) { return __builtin_bit_cast(uint64_t, x) << 1 == 0; }

template <class T>
  requires std::is_arithmetic_v<T>
constexpr double rounded_to(scalar type, T x) {
  if constexpr (std::same_as<T, double>) {
    if (!is_finite(x) || type == scalar::f64) return x;
    if (x >= 0x1.ffffffp127 || x <= -0x1.ffffffp127) return x > 0 ? __builtin_inf() : -__builtin_inf();
  }
  if (type == scalar::f16) return half(x);
  if (type == scalar::bf16) return bfloat16(x);
  return type == scalar::f32 ? static_cast<float>(x) : static_cast<double>(x);
}

constexpr double integer_to_real(scalar to, scalar from, int64_t x) {
  return from == scalar::u64 ? rounded_to(to, uint64_t(x)) : rounded_to(to, x);
}

constexpr id make(expressions& e, op kind, scalar type, id a, id b = 0, id c = 0);

constexpr id cast_constant(expressions& e, scalar type, const node& n) {
  if (is_integer(n.type))
    return is_integer(type) ? e.integer(wrap_to(type, n.immediate), type)
                            : e.real(integer_to_real(type, n.type, n.immediate), type);
  const double x = real_of(n);
  if (is_real(type)) return e.real(rounded_to(type, x), type);
  if (type == scalar::boolean) return e.truth(!is_zero(x));
  return exponent_of(x) < 63 ? e.integer(wrap_to(type, static_cast<int64_t>(x)), type) : 0;
}

constexpr id cast_to(expressions& e, scalar type, id x) {
  const node n = e[x];
  if (n.type == type) return x;
  if (is_complex(type)) {
    const scalar part = part_of(type), old_part = part_of(n.type);
    const id real = cast_to(e, part, is_complex(n.type) ? make(e, op::real, old_part, x) : x);
    const id imag = cast_to(e, part, is_complex(n.type) ? make(e, op::imag, old_part, x) : e.integer(0));
    return make(e, op::complex, type, real, imag);
  }
  if (n.kind == op::constant)
    if (const id folded = cast_constant(e, type, n)) return folded;
  // Sizes given as `int` join the index algebra.
  if (type == scalar::i64 && n.type == scalar::i32 && !n.data && n.levels == 0 && op::negate <= n.kind &&
      n.kind <= op::max) {
    const id left = cast_to(e, type, n.a);
    return make(e, n.kind, type, left, n.b != 0 ? cast_to(e, type, n.b) : 0);
  }
  return e.intern({.kind = op::cast, .type = type, .a = x});
}

constexpr id fold_integers(expressions& e, op kind, scalar type, id a, id b) {
  const scalar from = e[a].type;
  if (e.is_constant(a) && (b == 0 || e.is_constant(b)))
    return e.integer(integer_result({.kind = kind, .type = type}, from, e[a].immediate, e[b].immediate, 0), type);
  if (kind == op::logical_not) return e[a].kind == op::logical_not ? e[a].a : 0;
  if (type == scalar::boolean && (kind == op::bit_and || kind == op::bit_or)) {
    const int64_t neutral = kind == op::bit_and ? 1 : 0;
    if (e.is_constant(a)) return e[a].immediate == neutral ? b : a;
    return e.is_constant(b) ? (e[b].immediate == neutral ? a : b) : a == b ? a : 0;
  }
  if (op::less <= kind && kind <= op::equal) {
    if (a == b) return e.truth(kind != op::less);
    if (from != scalar::i32 || e[a].data || e[b].data || (e[a].levels | e[b].levels) != 0) return 0;
    const id left = cast_to(e, scalar::i64, a);
    return make(e, kind, type, left, cast_to(e, scalar::i64, b));
  }
  if ((kind == op::divide || kind == op::floor_div || kind == op::multiply) && e.is_constant(b, 1)) return a;
  return (kind == op::min || kind == op::max) && a == b ? a : 0;
}

constexpr id fold_indices(expressions& e, op kind, id a, id b) {
  if (kind == op::add || kind == op::subtract) return sum_of(e, a, b, kind == op::add ? 1 : -1);
  if (kind == op::negate) return scaled(e, a, -1);
  if (kind == op::multiply) return product_of(e, a, b);
  if (!e[a].nonnegative) return 0;
  if (kind == op::max && e.is_constant(b, 0)) return a;
  if (!e[b].nonnegative || (kind != op::floor_div && kind != op::mod)) return 0;
  return make(e, kind == op::mod ? op::remainder : op::divide, scalar::i64, a, b);
}

constexpr id fold_reals(expressions& e, op kind, scalar type, id a, id b) {
  constexpr int tame_exponent = 400;  // No sum, product or quotient of two such numbers overflows.
  const auto tame = [&](id n) {
    const double x = real_of(e[n]);
    return e.is_constant(n) && (is_zero(x) || (-tame_exponent < exponent_of(x) && exponent_of(x) < tame_exponent));
  };
  if (kind == op::negate && e.is_constant(a))
    return e.real(__builtin_bit_cast(double, e[a].immediate ^ INT64_MIN), type);
  if (kind == op::multiply && tame(a) && real_of(e[a]) == 1) return b;
  if (b == 0 || !tame(b)) return 0;
  const double y = real_of(e[b]);
  if ((kind == op::multiply || kind == op::divide) && y == 1) return a;
  if (kind == op::pow && y == 2) return make(e, op::multiply, type, a, a);
  if (!tame(a)) return 0;
  const double x = real_of(e[a]);
  if (kind == op::add || kind == op::subtract) return e.real(rounded_to(type, kind == op::add ? x + y : x - y), type);
  if (kind == op::multiply) return e.real(rounded_to(type, x * y), type);
  if (kind == op::divide && y != 0) return e.real(rounded_to(type, x / y), type);
  if (kind == op::less || kind == op::less_equal) return e.truth(kind == op::less ? x < y : x <= y);
  return kind == op::equal ? e.truth(x == y) : 0;
}

constexpr id make(expressions& e, op kind, scalar type, id a, id b, id c) {
  if (kind == op::cast) return cast_to(e, type, a);
  const scalar from = e[a].type;
  id folded = 0;
  if (kind == op::select) {
    folded = b == c ? b : e.is_constant(a) ? (e[a].immediate != 0 ? b : c) : 0;
  } else if (is_integer(from)) {
    folded = fold_integers(e, kind, type, a, b);
    if (folded == 0 && type == scalar::i64) folded = fold_indices(e, kind, a, b);
  } else if (is_real(from)) {
    folded = fold_reals(e, kind, type, a, b);
  } else if (e[a].kind == op::complex && (kind == op::real || kind == op::imag)) {
    folded = kind == op::real ? e[a].a : e[a].b;
  }
  return folded != 0 ? folded : e.intern({.kind = kind, .type = type, .a = a, .b = b, .c = c});
}

// The lesser or the greater of two bounds of tiles.
constexpr id sealed_extreme(expressions& e, op kind, id a, id b) {
  if (differ_by_constant(e, a, b)) return (constant_of(e, a) < constant_of(e, b)) == (kind == op::min) ? a : b;
  return e.intern({.kind = kind, .a = a, .b = b, .immediate = sealed});
}

// `old` with other operands.
constexpr id remake(expressions& e, const node& old, id a, id b, id c) {
  if (old.kind == op::offset) return shifted(e, a, old.immediate);
  if (old.kind == op::term) return sum_of(e, b, a, old.immediate);
  if (is_sealed(old)) return sealed_extreme(e, old.kind, a, b);
  if (old.kind == op::counter) return e.counter(static_cast<int>(old.immediate), a);
  if (old.kind == op::cell) return e.unread_cell(old.type, old.immediate, a);
  if (old.kind == op::guarded && e.is_constant(a)) return e[a].immediate != 0 ? b : c;
  const bool is_opaque = old.kind == op::tasklet || old.kind >= op::recalled;
  if (old.kind != op::tuple && !is_opaque) return make(e, old.kind, old.type, a, b, c);
  return e.intern({old.kind, old.type, a, b, c, old.immediate, 0, 0, is_opaque});
}

constexpr id constant(expressions& e, scalar type, const number& x) {
  if (!is_complex(type)) return is_integer(type) ? e.integer(x.integer, type) : e.real(x.real, type);
  const id real = e.real(x.real, part_of(type));
  return make(e, op::complex, type, real, e.real(x.imag, part_of(type)));
}

// An extent, as the count of a loop, for which anything below zero is as good as zero.
constexpr id without_clamp(const expressions& e, id count) {
  return e[count].kind == op::max && e.is_constant(e[count].b, 0) ? e[count].a : count;
}

constexpr id is_less(expressions& e, id a, id b) { return make(e, op::less, scalar::boolean, a, b); }
constexpr id is_at_most(expressions& e, id a, id b) { return make(e, op::less_equal, scalar::boolean, a, b); }
constexpr id is_equal(expressions& e, id a, id b) { return make(e, op::equal, scalar::boolean, a, b); }
constexpr id negation(expressions& e, id a) { return make(e, op::logical_not, scalar::boolean, a); }
constexpr id both(expressions& e, id a, id b) { return make(e, op::bit_and, scalar::boolean, a, b); }
constexpr id either(expressions& e, id a, id b) { return make(e, op::bit_or, scalar::boolean, a, b); }

constexpr id is_within(expressions& e, id index, id extent) {
  const id from_zero = is_at_most(e, e.integer(0), index);
  return both(e, from_zero, is_less(e, index, extent));
}

}  // namespace sdfgxx::detail
