// The array whose cells are their own indices.
#pragma once

#include "sdfgxx/frontend/cellwise.hpp"

namespace sdfgxx {
namespace detail {

constexpr array<int64_t, 1> counting(tracer& t, id count) {
  sdfg& g = t.g;
  const id position = g.unread_cell(scalar::i64, 0, placeholders_for(g, 1));
  const id length = make(g, op::max, scalar::i64, count, g.integer(0));
  return inside::make<array<int64_t, 1>>(make_expression(t, position, g.prepend(length, 0), 0));
}

// Not constexpr, so the compiler shows its name.
inline void the_count_of_iota_is_made_of_plain_numbers_so_pass_it_as_one() {}

}  // namespace detail

template <detail::integer_operand Count>
constexpr auto iota(const Count& count, detail::place where = detail::place::here()) {
  using namespace detail;
  if constexpr (traced<Count>) {
    const index length = count;
    tracer* const t = inside::current(length).owner();
    if (t == nullptr) the_count_of_iota_is_made_of_plain_numbers_so_pass_it_as_one();
    t->last_place = where;
    return counting(*t, inside::current(length).in(*t));
  } else {
    return loose_array([count](tracer& t) { return counting(t, t.g.integer(static_cast<int64_t>(count))); });
  }
}

template <int Axis, detail::loose X>
constexpr auto expand(const X& x, detail::place where = detail::place::here()) {
  return detail::loose_array([=](detail::tracer& t) { return expand<Axis>(x.in(t), where); });
}

template <detail::loose X, detail::integer_operand... Extents>
constexpr auto reshape(const X& x, const Extents&... extents) {
  return detail::loose_array([x, ... shape = index(extents)](detail::tracer& t) { return reshape(x.in(t), shape...); });
}

}  // namespace sdfgxx
