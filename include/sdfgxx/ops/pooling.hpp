// The largest cell, or the mean, of each window over the spatial axes.
#pragma once

#include "sdfgxx/frontend/array_operators.hpp"
#include "sdfgxx/ops/sliding_window.hpp"

namespace sdfgxx {

struct pool_options {
  detail::per_axis window{};
  detail::per_axis stride{};  // By default, the window.
  detail::per_axis padding = 0;
};

namespace detail {

// A window of several numbers says how many axes are spatial; otherwise all but the first two are.
constexpr int pooled_axes(const pool_options& how, int rank) {
  return how.window.count > 1 ? how.window.count : rank - 2;
}

// The padding holds the identity of `kind`.
constexpr window pool(const window& x, const pool_options& how, const char* name, op kind, scalar type) {
  tracer& t = *x.owner;
  sdfg& g = t.g;
  const int rank = size_of_tuple(g, x.extents()), spatial = pooled_axes(how, rank);
  sliding_window cells{{}, how.stride.count != 0 ? how.stride : how.window, how.padding, 1};
  bool is_valid = 1 <= spatial && spatial <= max_spatial_axes && spatial <= rank && how.window.suits(spatial, 1);
  for (int axis = 0; is_valid && axis < spatial; ++axis) {
    cells.extents.push(g.integer(how.window[axis]));
    is_valid = how.padding[axis] <= how.window[axis] / 2;
  }
  if (!is_valid || !cells.is_valid()) t.fail(fault::bad_window);

  const window input = cells.pad(x, rank, start_for(g, kind, g[formula_of(x)].type));
  const id operands = with_operands_of(input);
  list<id> shape = g.items(input.extents());
  cells.count_places(g, shape);
  new_array result(t, name, type, g.tuple(shape));
  const id start = start_for(g, kind, type);
  running_total total(t, start, g.tuple(cells.extents));
  list<id> indices = g.items(result.indices());
  cells.move_to_cell(g, indices, g.items(total.indices()));
  const id term = value_at(input, g.tuple(indices));
  return result.finish(total.finish(term, operator_for(g, kind, type), tie_rule::first), operands);
}

}  // namespace detail

template <detail::element_type T, int Rank>
constexpr array<T, Rank> max_pool(const array<T, Rank>& x, const pool_options& how,
                                  detail::place where = detail::place::here()) {
  using namespace detail;
  static_assert(!complex_number<T>, "sdfgxx: complex numbers have no order; pool sx::abs of them");
  return inside::make<array<T, Rank>>(pool(window_of(x, where), how, "max_pool", op::max, type_of<T>));
}

// The padding counts, as zeros.
template <detail::element_type T, int Rank>
constexpr auto avg_pool(const array<T, Rank>& x, const pool_options& how, detail::place where = detail::place::here()) {
  using namespace detail;
  constexpr scalar type = floating(type_of<T>);
  const auto sums = typed_array<type, Rank>(pool(window_of(x, where), how, "avg_pool", op::add, type));
  int64_t cells = 1;
  for (int axis = 0; axis < pooled_axes(how, Rank) && axis < max_spatial_axes; ++axis) cells *= how.window[axis];
  return sums / cells;
}

}  // namespace sdfgxx
