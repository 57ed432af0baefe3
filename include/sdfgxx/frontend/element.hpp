// What can be both read and written: an element of an array, and a variable.
#pragma once

#include <type_traits>

#include "sdfgxx/frontend/cell.hpp"

namespace sdfgxx {

// `a(i)` reads at once, and with a name it is just that value. Unnamed, it can be stored to, which takes the read back.
template <detail::element_type T>
class element : public value<T> {
 public:
  constexpr element(const element& other) : value<T>(other.current()), cell_(other.cell_), read_(other.read_) {}
  constexpr ~element() = default;

  // NOLINTBEGIN(misc-unconventional-assign-operator): a store gives nothing back
  constexpr void operator=(const element& x) && { store(x.current()); }

  template <detail::operand X>
  constexpr void operator=(const X& x) && {
    store(detail::converted<detail::type_of<T>>(x));
  }
  // NOLINTEND(misc-unconventional-assign-operator)

  constexpr element& operator=(const element& x) & { return *this = static_cast<const value<T>&>(x); }

  template <detail::operand X>
  constexpr element& operator=(const X& x) & {
    value<T>::operator=(value<T>(x));
    return *this;
  }

  template <detail::operand X, detail::operator_on<T> Op>
  constexpr void accumulate(const X& term, const Op& combine) && {
    detail::accumulate_into<T>(target(), term, combine, false);
  }

  template <detail::operand X, detail::operator_on<T> Op>
  constexpr value<T> fetch(const X& term, const Op& combine) && {
    const detail::id old = detail::accumulate_into<T>(target(), term, combine, true);
    return detail::inside::make<value<T>>(detail::handle(*cell_.owner, old));
  }

 private:
  friend detail::inside;

  constexpr element(const detail::cell& c, detail::id result)
      : value<T>(detail::handle(*c.owner, result)),
        cell_(c),
        read_(c.container != 0 ? static_cast<detail::id>(c.owner->g[result].immediate) : 0) {}

  constexpr const detail::handle& current() const {
    if (read_ != 0) cell_.owner->g.at(read_).other = 1;
    return value<T>::current();
  }

  constexpr const detail::cell& target() {
    if (read_ != 0 && cell_.owner->g.at(read_).other == 0) cell_.owner->g.at(read_).kind = detail::act::none;
    return cell_;
  }

  constexpr void store(const detail::handle& x) { target().store(x.in(*cell_.owner)); }

  detail::cell cell_;
  detail::id read_ = 0;  // Its `other` is set once its value is used.
};

template <detail::element_type T>
class variable {
 public:
  using traced_type = T;
  using value_type = T;

  constexpr variable(const variable& other) : variable(*other.cell_.owner, other.current().in(*other.cell_.owner)) {}
  constexpr ~variable() = default;

  constexpr variable& operator=(const variable& other) { return *this = value<T>(other); }

  template <detail::operand X>
  constexpr variable& operator=(const X& x) {
    target().store(detail::converted<detail::type_of<T>>(x).in(*cell_.owner));
    return *this;
  }

  template <detail::operand X, detail::operator_on<T> Op>
  constexpr void accumulate(const X& term, const Op& combine) {
    detail::accumulate_into<T>(target(), term, combine, false);
  }

  template <detail::operand X, detail::operator_on<T> Op>
  constexpr value<T> fetch(const X& term, const Op& combine) {
    const detail::id old = detail::accumulate_into<T>(target(), term, combine, true);
    return detail::inside::make<value<T>>(detail::handle(*cell_.owner, old));
  }

  constexpr explicit operator bool() const { return current().as_condition(); }

 private:
  friend detail::inside;

  constexpr variable(detail::tracer& t, detail::id initial)
      : cell_(declare_variable(t, detail::type_of<T>, initial)), born_(t.now()) {}
  constexpr variable(detail::tracer* t, detail::id initial) : variable(*t, initial) {}

  constexpr const detail::cell& target() const {
    cell_.owner->require_alive(born_);
    return cell_;
  }

  constexpr detail::handle current() const { return {*cell_.owner, target().read()}; }

  detail::cell cell_;
  detail::birth born_;
};

namespace detail {

// `L` is as a forwarding reference deduces it.
template <class L>
concept assignable_number =
    traced<std::remove_reference_t<L>> && requires(L&& target) { static_cast<L&&>(target) = 0; };

template <class L>
concept accumulator = assignable_number<L> && requires(L&& target) { static_cast<L&&>(target).accumulate(0, plus); };

}  // namespace detail

// On an unnamed element or a variable, the first three accumulate. On a named value, they reassign.
template <detail::assignable_number L, detail::operand R>
constexpr void operator+=(L&& target, const R& term) {
  if constexpr (detail::accumulator<L>) {
    static_cast<L&&>(target).accumulate(term, plus);
  } else {
    target = target + term;
  }
}

template <detail::assignable_number L, detail::operand R>
constexpr void operator-=(L&& target, const R& term) {
  if constexpr (detail::accumulator<L>) {
    const detail::cell& from = detail::inside::target(target);
    from.subtract(detail::converted<detail::type_in<std::remove_reference_t<L>>>(term).in(*from.owner));
  } else {
    target = target - term;
  }
}

template <detail::assignable_number L, detail::operand R>
constexpr void operator*=(L&& target, const R& factor) {
  if constexpr (detail::accumulator<L>) {
    static_cast<L&&>(target).accumulate(factor, times);
  } else {
    target = target * factor;
  }
}

// These exist only to say what to write instead.
#define SDFGXX_NO_UPDATE(update)                                                                            \
  template <detail::plain L, detail::traced R>                                                              \
  constexpr void operator update(L& /*target*/, const R& /*term*/) {                                        \
    static_assert(!detail::traced<R>, "sdfgxx: a C++ number cannot hold a value; declare it with g.local"); \
  }
SDFGXX_NO_UPDATE(+=)
SDFGXX_NO_UPDATE(-=)
SDFGXX_NO_UPDATE(*=)
SDFGXX_NO_UPDATE(/=)
#undef SDFGXX_NO_UPDATE

#define SDFGXX_UPDATE(update, symbol)                          \
  template <detail::assignable_number L, detail::operand R>    \
  constexpr void operator update(L&& target, const R& other) { \
    const auto result = target symbol other;                   \
    static_cast<L&&>(target) = result;                         \
  }
SDFGXX_UPDATE(/=, /)
SDFGXX_UPDATE(%=, %)
SDFGXX_UPDATE(&=, &)
SDFGXX_UPDATE(|=, |)
SDFGXX_UPDATE(^=, ^)
SDFGXX_UPDATE(<<=, <<)
SDFGXX_UPDATE(>>=, >>)
#undef SDFGXX_UPDATE

}  // namespace sdfgxx
