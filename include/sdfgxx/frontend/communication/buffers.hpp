// What a program may send, and receive into: an array, or one number.
#pragma once

#include "sdfgxx/frontend/communication/messages.hpp"

namespace sdfgxx::detail {

template <class X>
concept sendable = whole<X> || traced<X>;

template <class X>
concept is_variable = traced<X> && std::same_as<X, variable<typename X::traced_type>>;

template <class X>
concept receivable = (whole<X> && !loose<X>) || is_variable<X>;

template <sendable X>
constexpr window source_window(tracer& t, const X& x) {
  if constexpr (loose<X>) {
    const auto made = x.in(t);
    return inside::target(made);
  } else if constexpr (whole<X>) {
    return inside::target(x);
  } else {
    const id number = inside::current(x).in(t);
    const window copy = declare_result(t, "message", type_in<X>, 0);
    cell_in(copy, 0).store(number);
    return copy;
  }
}

template <receivable X>
constexpr window destination_window(tracer& t, const X& x) {
  if constexpr (whole<X>) {
    return inside::target(x);
  } else {
    return {&t, inside::target(x).container, t.now()};
  }
}

template <sendable From, receivable To>
constexpr void require_same_cells() {
  static_assert(type_in<From> == type_in<To>,
                "sdfgxx: a message's buffers have different element types; convert the source with sx::cast");
}

}  // namespace sdfgxx::detail
