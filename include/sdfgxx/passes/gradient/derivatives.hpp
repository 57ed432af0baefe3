// The derivative of each operation, as PyTorch has it at kinks and for complex numbers.
#pragma once

#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

constexpr id constant_in(expressions& e, scalar type, double x) { return cast_to(e, type, e.real(x, scalar::f64)); }
constexpr id zero_like(expressions& e, id x) { return constant_in(e, e[x].type, 0); }
constexpr id choice_of(expressions& e, id holds, id a, id b) { return make(e, op::select, e[a].type, holds, a, b); }
constexpr id is_real_zero(expressions& e, id x) { return is_equal(e, x, zero_like(e, x)); }

// For one operation `y` of `a` and `b`, given the gradient of `y`.
class derivative {
 public:
  constexpr derivative(expressions& graph, op kind, id y, id a, id b)
      : e(graph), kind_(kind), type_(promoted(graph[a].type)), y_(y), a_(a), b_(b) {}

  // clang-format off
  constexpr id by_first(id seed) const {
    switch (kind_) {
      case op::cast: return cast_to(e, type_, seed);
      case op::negate: return apply(op::negate, seed);
      case op::multiply: return times(seed, b_);
      case op::divide: return over(seed, b_);
      case op::abs: return is_complex(type_) ? of_modulus(seed) : times(seed, sign_of(a_));
      case op::copysign: return times(seed, apply(op::multiply, sign_of(a_), sign_of(y_)));
      case op::sqrt: return over(seed, apply(op::add, y_, y_));
      case op::exp: return times(seed, y_);
      case op::expm1: return times(seed, one_plus(y_));
      case op::log: return over(seed, a_);
      case op::log1p: return over(seed, one_plus(a_));
      case op::sin: return times(seed, apply(op::cos, a_));
      case op::cos: return apply(op::negate, times(seed, apply(op::sin, a_)));
      case op::tan: return times(seed, one_plus(squared(y_)));
      case op::tanh: return times(seed, apply(op::subtract, number(1), squared(y_)));
      case op::erf: return times(seed, apply(op::multiply, number(two_over_root_of_pi), bell(a_)));
      case op::pow: return times(seed, power_by_base());
      case op::atan2: return times(seed, apply(op::divide, b_, squared_radius()));
      case op::complex: return make(e, op::real, type_, seed);
      case op::real: return make(e, op::complex, type_, seed, zero_like(e, seed));
      case op::imag: return make(e, op::complex, type_, zero_like(e, seed), seed);
      default: return seed;
    }
  }

  constexpr id by_second(id seed) const {
    switch (kind_) {
      case op::subtract: return apply(op::negate, seed);
      case op::multiply: return times(seed, a_);
      case op::divide: return apply(op::negate, times(seed, apply(op::divide, y_, b_)));
      case op::remainder:
      case op::mod: return times(seed, apply(op::round, apply(op::divide, apply(op::subtract, y_, a_), b_)));
      case op::pow: return times(seed, power_by_exponent());
      case op::atan2: return apply(op::negate, times(seed, apply(op::divide, a_, squared_radius())));
      case op::complex: return make(e, op::imag, type_, seed);
      default: return seed;
    }
  }
  // clang-format on

 private:
  static constexpr double two_over_root_of_pi = 1.1283791670955125739;

  constexpr id apply(op kind, id x, id y = 0) const { return make(e, kind, e[x].type, x, y); }
  constexpr id number(double x) const { return constant_in(e, type_, x); }
  constexpr id one_plus(id x) const { return apply(op::add, x, number(1)); }
  constexpr id squared(id x) const { return apply(op::multiply, x, x); }
  constexpr id bell(id x) const { return apply(op::exp, apply(op::negate, squared(x))); }
  constexpr id squared_radius() const { return apply(op::add, squared(a_), squared(b_)); }
  constexpr id times(id seed, id slope) const { return apply(op::multiply, seed, conjugate(slope)); }
  constexpr id over(id seed, id slope) const { return apply(op::divide, seed, conjugate(slope)); }
  constexpr id part(op which, id z) const { return make(e, which, part_of(type_), z); }

  constexpr id conjugate(id z) const {
    if (!is_complex(e[z].type)) return z;
    return make(e, op::complex, type_, part(op::real, z), apply(op::negate, part(op::imag, z)));
  }

  // Zero at zero.
  constexpr id sign_of(id x) const {
    return choice_of(e, is_real_zero(e, x), number(0), apply(op::copysign, number(1), x));
  }

  constexpr id of_modulus(id seed) const {
    const id scale = choice_of(e, is_real_zero(e, y_), y_, apply(op::divide, seed, y_));
    const id real = apply(op::multiply, scale, part(op::real, a_));
    return make(e, op::complex, type_, real, apply(op::multiply, scale, part(op::imag, a_)));
  }

  constexpr id power_by_base() const {
    const id slope = apply(op::multiply, b_, apply(op::pow, a_, apply(op::subtract, b_, number(1))));
    return choice_of(e, is_real_zero(e, b_), number(0), slope);
  }

  constexpr id power_by_exponent() const {
    const id exponent = is_complex(type_) ? part(op::real, b_) : b_;
    const id is_flat = both(e, is_real_zero(e, a_), is_at_most(e, zero_like(e, exponent), exponent));
    return choice_of(e, is_flat, number(0), apply(op::multiply, y_, apply(op::log, a_)));
  }

  expressions& e;
  op kind_;
  scalar type_;
  id y_, a_, b_;
};

}  // namespace sdfgxx::detail
