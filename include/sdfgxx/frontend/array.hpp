// An array in the graph: an argument, a transient, a constant, a view of one, or an expression of them.
#pragma once

#include <cstddef>
#include <utility>

#include "sdfgxx/frontend/element.hpp"
#include "sdfgxx/frontend/whole_array.hpp"

namespace sdfgxx {
namespace detail {

struct whole_axis {};

// A braced or named range, or sx::all. A bare integer would read as NumPy's index, so it does not convert.
struct slice_range {
  range cells;
  bool whole = true;

  constexpr slice_range(whole_axis) : cells(inside::make<range>()) {}
  template <std::same_as<range> Named>
  constexpr slice_range(const Named& named) : cells(named), whole(false) {}
  constexpr slice_range(const subscript& begin, const subscript& end, const subscript& step = 1)
      : cells(begin, end, step), whole(false) {}
};

template <std::size_t>
using subscript_for = const subscript&;

template <element_type T, class Axes>
class indexed;

template <element_type T, std::size_t... Axis>
class indexed<T, std::index_sequence<Axis...>> {
 public:
  constexpr element<T> operator()(subscript_for<Axis>... position, place where = place::here()) const {
    tracer& t = *window_.owner;
    t.last_place = where;
    const id indices[] = {position.position.in(t)..., 0};
    const id tuple = t.g.tuple(indices, sizeof...(Axis));
    if (window_.is_expression) return inside::make<element<T>>(cell{&t}, checked_value_at(window_, tuple));
    const cell chosen = window_.at(tuple);
    return inside::make<element<T>>(chosen, chosen.read());
  }

  template <operand... X>
    requires(sizeof...(X) != sizeof...(Axis))
  constexpr element<T> operator()(const X&...) const {
    static_assert(sizeof...(X) == sizeof...(Axis), "sdfgxx: wrong number of indices; give one for each axis");
  }

 protected:
  // Constructors only initialise: g++ 12 takes an assignment in one for a write, if the handle is in a const struct.
  constexpr explicit indexed(const window& w) : window_(w) {}

  window window_;
};

}  // namespace detail

inline constexpr detail::whole_axis all;

template <detail::element_type T, int Rank>
class array : public detail::indexed<T, std::make_index_sequence<std::size_t{Rank}>> {
  static_assert(Rank <= detail::max_rank, "sdfgxx: an array has rank 0 to 6");
  using slice_range = detail::slice_range;

 public:
  using value_type = T;
  using traced_cell = T;
  static constexpr int rank() { return Rank; }

  constexpr array(const array& other) : array(other.window_) {}
  constexpr array(array&& other) noexcept : array(other.window_) { other.moved_from_ = true; }
  constexpr ~array() = default;

  template <bool IsAllowed = false>
  constexpr explicit operator bool() const {
    static_assert(IsAllowed, "sdfgxx: an array is no condition; use sx::select, or g.if_ on a(i, j) or on sx::any(a)");
    return false;
  }

  // NOLINTBEGIN(misc-unconventional-assign-operator): it writes cells, not the handle, so a const handle will do
  constexpr const array& operator=(const array& from) const {
    copy_array(this->window_, detail::op::none, from.window_);
    return *this;
  }

  template <detail::element_type U, int FromRank>
  constexpr const array& operator=(const array<U, FromRank>& from) const {
    update<detail::op::none>(from);
    return *this;
  }

  template <class X>
    requires detail::operand<X> || detail::loose<X>
  constexpr const array& operator=(const X& x) const {
    update<detail::op::none>(x);
    return *this;
  }

  // std::swap assigns only to handles that it has moved from, and those take the other's place instead of its data.
  constexpr const array& operator=(array&& from) {  // NOLINT(performance-noexcept-move-constructor)
    if (!moved_from_) return *this = static_cast<const array&>(from);
    if (!trace().is_current(home_)) trace().fail(detail::fault::swapped_handles, own().name);
    trace().require_alive(from.window_.born);
    this->window_ = from.window_;
    this->window_.born.time = trace().now().time;  // A jump that passes over the swap must not see its effect.
    moved_from_ = false;
    from.moved_from_ = true;
    return *this;
  }
  // NOLINTEND(misc-unconventional-assign-operator)

  // clang-format off
  template <std::destructible X> constexpr void operator+=(const X& x) const { update<detail::op::add>(x); }
  template <std::destructible X> constexpr void operator-=(const X& x) const { update<detail::op::subtract>(x); }
  template <std::destructible X> constexpr void operator*=(const X& x) const { update<detail::op::multiply>(x); }
  template <std::destructible X> constexpr void operator/=(const X& x) const { update<detail::op::divide>(x); }
  // clang-format on

  constexpr index extent(int axis, detail::place where = detail::place::here()) const {
    trace().last_place = where;
    if (0 <= axis && axis < Rank) return index_for(trace(), trace().g.item(this->window_.extents(), axis));
    trace().fail(detail::fault::no_such_axis, own().name);
    return 0;
  }

  constexpr auto operator[](const detail::subscript& position) const
    requires(Rank > 0)
  {
    trace().last_place = position.where;
    return detail::inside::make<array<T, Rank - 1>>(fix_axis(this->window_, 0, position.position.in(trace())));
  }

  constexpr array slice(const slice_range& r0, const slice_range& r1 = all, const slice_range& r2 = all,
                        const slice_range& r3 = all, const slice_range& r4 = all, const slice_range& r5 = all,
                        detail::place where = detail::place::here()) const {
    trace().last_place = where;
    const range* ranges[detail::max_rank]{};
    int axis = 0;
    for (const slice_range* r : {&r0, &r1, &r2, &r3, &r4, &r5}) ranges[axis++] = r->whole ? nullptr : &r->cells;
    return array(slice_axes(this->window_, ranges));
  }

  constexpr array lifetime(sdfgxx::lifetime span, detail::place where = detail::place::here()) const {
    detail::container& kept = hinted(own().kind == detail::role::transient, where);
    kept.persistent = span == sdfgxx::lifetime::persistent;
    if (kept.persistent && kept.depth > 0) trace().fail(detail::fault::persistent_in_loop, kept.name);
    if (kept.persistent && trace().g[kept.extents].data) trace().fail(detail::fault::extent_not_a_size, kept.name);
    return *this;
  }

  // The CPU has one kind of memory.
  constexpr array storage(sdfgxx::storage kind, detail::place where = detail::place::here()) const {
    hinted(own().kind == detail::role::transient, where).storage = kind;
    return *this;
  }

  constexpr array layout(sdfgxx::layout order, detail::place where = detail::place::here()) const {
    hinted(true, where).column_major = order == sdfgxx::layout::column_major;
    return *this;
  }

 protected:
  constexpr explicit array(const detail::window& w) : array::indexed(w), home_(w.owner->now()) {}
  constexpr const detail::window& target() const { return this->window_; }
  constexpr detail::tracer& trace() const { return *this->window_.owner; }

 private:
  friend detail::inside;

  constexpr detail::container& own() const { return trace().g.containers[this->window_.container]; }

  constexpr detail::container& hinted(bool applies, detail::place where) const {
    trace().last_place = where;
    if (!applies || !this->window_.whole) trace().fail(detail::fault::misplaced_hint, own().name);
    return own();
  }

  template <detail::op How, detail::element_type U, int FromRank>
  constexpr void update(const array<U, FromRank>& from) const {
    static_assert(FromRank <= Rank, "sdfgxx: the right side has more axes than the left; reduce or index it");
    static_assert(detail::complex_number<T> || !detail::complex_number<U>,
                  "sdfgxx: a complex number does not convert to a real one; use sx::real, sx::imag or sx::abs");
    copy_array(this->window_, How, detail::inside::target(from));
  }

  template <detail::op How, detail::loose X>
  constexpr void update(const X& x) const {
    update<How>(x.in(trace()));
  }

  template <detail::op How, detail::operand X>
  constexpr void update(const X& x) const {
    constexpr bool divides = How == detail::op::divide;
    constexpr detail::scalar type = divides ? detail::common_type<value<T>, X> : detail::type_of<T>;
    fill_array(this->window_, How, detail::converted<type, divides>(x).in(trace()));
  }

  detail::birth home_;
  bool moved_from_ = false;
};

}  // namespace sdfgxx
