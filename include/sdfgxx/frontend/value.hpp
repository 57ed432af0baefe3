// One number in the graph, and what may stand for one.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "sdfgxx/frontend/handle.hpp"

namespace sdfgxx {
namespace detail {

// Only the library looks inside handles.
struct inside {
  template <class X>
    requires requires(const X& x) { x.current(); }
  static constexpr decltype(auto) current(const X& x) {
    return x.current();
  }

  template <class X>
    requires requires(X& x) { x.target(); }
  static constexpr decltype(auto) target(X& x) {
    return x.target();
  }

  template <std::destructible X, std::move_constructible... Parts>
  static constexpr X make(Parts... parts) {
    return X(static_cast<Parts&&>(parts)...);
  }
};

// A value, an element or a variable.
template <class X>
concept traced = requires { typename X::traced_type; };

template <class X>
concept plain = element_type<X> || std::same_as<X, long double> || (std::is_enum_v<X> && std::convertible_to<X, int>);

template <class X>
concept operand = traced<X> || plain<X>;

// An array, a view or an expression.
template <class X>
concept whole = requires { typename X::traced_cell; };

template <class X>
concept loose = whole<X> && requires { typename X::made; };

template <class X>
concept whole_or_operand = whole<X> || operand<X>;

template <class... X>
concept array_operands = (whole<X> || ...) && (whole_or_operand<X> && ...);

template <whole_or_operand X>
inline constexpr scalar type_in = [] {
  if constexpr (whole<X>) {
    return type_of<typename X::traced_cell>;
  } else if constexpr (traced<X>) {
    return type_of<typename X::traced_type>;
  } else if constexpr (std::is_enum_v<X>) {
    return type_of<std::underlying_type_t<X>>;
  } else {
    return type_of<std::conditional_t<element_type<X>, X, double>>;
  }
}();

template <class X>
concept integer_operand = operand<X> && is_integer(type_in<X>);

template <class X>
concept real_operand = operand<X> && !is_complex(type_in<X>);

// `x` converted to Type: as by assignment, or, with MustFit, refusing a plain number that it would spoil.
template <scalar Type, bool MustFit = false, operand X>
constexpr decltype(auto) converted(const X& x) {
  static_assert(is_complex(Type) || !is_complex(type_in<X>),
                "sdfgxx: a complex number does not convert to a real one; use sx::real, sx::imag or sx::abs");
  if constexpr (plain<X>) {
    const number literal = to_number(static_cast<cpp_type<type_in<X>>>(x));
    return handle(recipe{.type = Type, .written_as = type_in<X>, .must_fit = MustFit, .literal = literal});
  } else if constexpr (type_in<X> == Type) {
    return inside::current(x);
  } else {
    return apply(op::cast, Type, inside::current(x));
  }
}

}  // namespace detail

template <detail::element_type T>
class value {
 public:
  using traced_type = T;
  using value_type = T;

  constexpr value() : value(0) {}

  // The noexcept makes g++ check the conversion at once, while it still knows the user's line.
  template <detail::operand X>
  constexpr value(const X& x) noexcept(noexcept(detail::converted<detail::type_of<T>>(x)))
      : handle_(detail::converted<detail::type_of<T>>(x)) {}

  constexpr value(const value&) = default;
  constexpr value(value&&) noexcept = default;
  constexpr value& operator=(const value&) & = default;
  constexpr ~value() = default;

  constexpr explicit operator bool() const { return handle_.as_condition(); }

 protected:
  constexpr explicit value(detail::handle h) : handle_(static_cast<detail::handle&&>(h)) {}
  constexpr const detail::handle& current() const { return handle_; }

 private:
  friend detail::inside;
  detail::handle handle_;
};

using index = value<std::int64_t>;

namespace detail {

template <scalar Type>
using value_of = value<cpp_type<Type>>;

template <scalar Type>
constexpr value_of<Type> typed(handle h) {
  return inside::make<value_of<Type>>(static_cast<handle&&>(h));
}

constexpr index index_for(tracer& t, id n) { return typed<scalar::i64>({t, n}); }

// Any integer, as an index, with the line that it is written on.
struct subscript {
  handle position;
  place where;

  template <operand X>
  constexpr subscript(const X& x, place written_at = place::here())
      : position(converted<scalar::i64>(x)), where(written_at) {
    static_assert(integer_operand<X>, "sdfgxx: an index, extent or bound must be an integer; convert it with sx::cast");
  }
};

// A condition, with the line that it is written on.
struct condition {
  handle holds;
  place where;

  template <real_operand X>
  constexpr condition(const X& x, place written_at = place::here())
      : holds(converted<scalar::boolean>(x)), where(written_at) {}
};

// A name, with the line that it is written on.
struct title {
  const char* text;
  place where;

  constexpr title(const char* letters, place written_at = place::here()) : text(letters), where(written_at) {}
};

}  // namespace detail
}  // namespace sdfgxx
