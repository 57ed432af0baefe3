// The array whose cells are their own indices.
#pragma once

#include "sdfgxx/frontend/cellwise.hpp"

namespace sdfgxx {
namespace detail {

constexpr window counting(tracer& t, id count) {
  sdfg& g = t.g;
  const id position = g.unread_cell(scalar::i64, 0, placeholders_for(g, 1));
  const id length = make(g, op::max, scalar::i64, count, g.integer(0));
  return make_expression(t, position, g.prepend(length, 0), 0);
}

}  // namespace detail

constexpr array<std::int64_t, 1> iota(const detail::subscript& count) {
  detail::tracer& t = *count.position.owner();
  t.last_place = count.where;
  return detail::typed_array<detail::scalar::i64, 1>(counting(t, count.position.in(t)));
}

}  // namespace sdfgxx
