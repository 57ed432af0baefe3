// C++'s operators on values, and the types that they give.
#pragma once

#include "sdfgxx/frontend/value.hpp"

namespace sdfgxx {
namespace detail {

constexpr scalar complex_of(scalar type) { return part_of(promoted(type)) == scalar::f32 ? scalar::c32 : scalar::c64; }

// C++'s usual conversions. The enumerators are ordered so that the later one wins.
constexpr scalar usual_type(scalar a, scalar b) {
  const scalar left = promoted(part_of(a)), right = promoted(part_of(b)), wider = left > right ? left : right;
  return is_complex(a) || is_complex(b) ? complex_of(wider) : wider;
}

// The type that holds cells of all these types.
template <element_type First, element_type... Rest>
inline constexpr scalar joint_type = [] {
  scalar type = type_of<First>;
  ((type = type == type_of<Rest> ? type : usual_type(type, type_of<Rest>)), ...);
  const bool loses_signs =
      type == scalar::u32 && (is_signed_integer(type_of<First>) || ... || is_signed_integer(type_of<Rest>));
  return loses_signs ? scalar::i64 : type;
}();

// A plain number takes the type of the value beside it, as far as its kind allows.
constexpr scalar type_beside(scalar of_value, scalar of_number) {
  if (is_complex(of_number)) return complex_of(of_value);
  return is_integer(of_value) && !is_integer(of_number) ? scalar::f64 : promoted(of_value);
}

template <operand A, operand B>
inline constexpr scalar common_type = traced<A> == traced<B> ? usual_type(type_in<A>, type_in<B>)
                                      : traced<A>            ? type_beside(type_in<A>, type_in<B>)
                                                             : type_beside(type_in<B>, type_in<A>);

template <class A, class B>
concept operands = operand<A> && operand<B> && (traced<A> || traced<B>);

template <op Kind, scalar Working, scalar Result = Working, operand A, operand B>
constexpr value_of<Result> binary(const A& a, const B& b) {
  const handle& left = converted<Working, true>(a);
  return typed<Result>(apply(Kind, Result, left, converted<Working, true>(b)));
}

// As in std::complex, a real operand acts on the parts. Giving it a zero imaginary part would turn infinities to NaN.
constexpr handle mix_with_real(op kind, scalar type, const handle& z, const handle& x, bool complex_first) {
  const scalar part = part_of(type);
  const handle re = apply(op::real, part, z), im = apply(op::imag, part, z);
  const handle real = complex_first ? apply(kind, part, re, x) : apply(kind, part, x, re);
  if (kind == op::multiply || kind == op::divide) return apply(op::complex, type, real, apply(kind, part, im, x));
  return apply(op::complex, type, real, kind == op::subtract && !complex_first ? apply(op::negate, part, im) : im);
}

template <op Kind, operand A, operand B>
constexpr auto arithmetic(const A& a, const B& b) {
  constexpr scalar type = common_type<A, B>;
  if constexpr (is_complex(type) && real_operand<B>) {
    const handle& z = converted<type, true>(a);
    return typed<type>(mix_with_real(Kind, type, z, converted<part_of(type), true>(b), true));
  } else if constexpr (is_complex(type) && real_operand<A> && Kind != op::divide) {
    const handle& x = converted<part_of(type), true>(a);
    return typed<type>(mix_with_real(Kind, type, converted<type, true>(b), x, false));
  } else {
    return binary<Kind, type>(a, b);
  }
}

template <op Kind, operand A, operand B>
constexpr auto on_integers(const A& a, const B& b) {
  static_assert(integer_operand<A> && integer_operand<B>,
                "sdfgxx: % and the bit operators take integers; use sx::mod, or convert with sx::cast");
  if constexpr (Kind == op::shift_left || Kind == op::shift_right) {
    return binary<Kind, traced<A> ? promoted(type_in<A>) : usual_type(type_in<A>, type_in<B>)>(a, b);
  } else {
    return binary<Kind, common_type<A, B>>(a, b);
  }
}

template <op Kind, operand A, operand B>
constexpr auto compare(const A& a, const B& b) {
  static_assert(Kind == op::equal || (real_operand<A> && real_operand<B>),
                "sdfgxx: complex numbers have no order; compare sx::abs or sx::real of them");
  return binary<Kind, common_type<A, B>, scalar::boolean>(a, b);
}

template <op Kind, real_operand A, real_operand B>
constexpr value<bool> logical(const A& a, const B& b) {
  const handle& left = converted<scalar::boolean>(a);
  return typed<scalar::boolean>(apply(Kind, scalar::boolean, left, converted<scalar::boolean>(b)));
}

template <op Kind, scalar Working, scalar Result = Working, operand X>
constexpr value_of<Result> unary(const X& x) {
  return typed<Result>(apply(Kind, Result, converted<Working>(x)));
}

}  // namespace detail

template <detail::traced X>
constexpr value<bool> operator!(const X& x) {
  return detail::unary<detail::op::logical_not, detail::scalar::boolean>(x);
}

template <detail::traced X>
constexpr auto operator-(const X& x) {
  return detail::unary<detail::op::negate, promoted(detail::type_in<X>)>(x);
}

template <detail::traced X>
constexpr detail::value_of<promoted(detail::type_in<X>)> operator+(const X& x) {
  return x;
}

template <detail::traced X>
constexpr auto operator~(const X& x) {
  using result = detail::cpp_type<promoted(detail::type_in<X>)>;
  return detail::on_integers<detail::op::bit_xor>(x, static_cast<result>(-1));
}

#define SDFGXX_OPERATOR(symbol, ...)                       \
  template <class A, class B>                              \
    requires detail::operands<A, B>                        \
  constexpr auto operator symbol(const A& a, const B& b) { \
    using enum detail::op;                                 \
    return __VA_ARGS__;                                    \
  }
SDFGXX_OPERATOR(+, detail::arithmetic<add>(a, b))
SDFGXX_OPERATOR(-, detail::arithmetic<subtract>(a, b))
SDFGXX_OPERATOR(*, detail::arithmetic<multiply>(a, b))
SDFGXX_OPERATOR(/, detail::arithmetic<divide>(a, b))
SDFGXX_OPERATOR(%, detail::on_integers<remainder>(a, b))
SDFGXX_OPERATOR(&, detail::on_integers<bit_and>(a, b))
SDFGXX_OPERATOR(|, detail::on_integers<bit_or>(a, b))
SDFGXX_OPERATOR(^, detail::on_integers<bit_xor>(a, b))
SDFGXX_OPERATOR(<<, detail::on_integers<shift_left>(a, b))
SDFGXX_OPERATOR(>>, detail::on_integers<shift_right>(a, b))
SDFGXX_OPERATOR(<, detail::compare<less>(a, b))
SDFGXX_OPERATOR(>, detail::compare<less>(b, a))
SDFGXX_OPERATOR(<=, detail::compare<less_equal>(a, b))
SDFGXX_OPERATOR(>=, detail::compare<less_equal>(b, a))
SDFGXX_OPERATOR(==, detail::compare<equal>(a, b))
SDFGXX_OPERATOR(!=, !detail::compare<equal>(a, b))
SDFGXX_OPERATOR(&&, detail::logical<bit_and>(a, b))
SDFGXX_OPERATOR(||, detail::logical<bit_or>(a, b))
#undef SDFGXX_OPERATOR

}  // namespace sdfgxx
