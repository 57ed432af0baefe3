// Convolution as neural networks mean it: channels first, and the kernel is not flipped.
#pragma once

#include "sdfgxx/frontend/array_operators.hpp"
#include "sdfgxx/frontend/products.hpp"
#include "sdfgxx/ops/sliding_window.hpp"

namespace sdfgxx {

struct conv_options {
  detail::per_axis stride = 1, padding = 0, dilation = 1;
  index groups = 1;  // It may be a size, as in a depthwise convolution.
};

namespace detail {

// One cell of the output, at `place`, from the input's channels that start at `first_channel`.
constexpr id convolve_at(const window& input, const window& weights, const sliding_window& kernel, id summed,
                         list<id> place, id first_channel, scalar type) {
  tracer& t = *input.owner;
  sdfg& g = t.g;
  running_total total(t, start_for(g, op::add, type), summed);
  const id weight = value_at(weights, g.prepend(place[1], total.indices()));
  const list<id> offsets = g.items(total.indices());
  place[1] = sum_of(g, first_channel, offsets[0]);
  kernel.move_to_cell(g, place, offsets);
  const id term = product_in(t, type, weight, value_at(input, g.tuple(place)));
  return total.finish(term, operator_for(g, op::add, type));
}

constexpr window convolve(const window& x, const window& weights, const conv_options& how, scalar type) {
  tracer& t = *x.owner;
  sdfg& g = t.g;
  const id weight_extents = weights.extents(), summed = g[weight_extents].b;
  const id outputs = g[weight_extents].a, inputs = g[summed].a, groups = inside::current(how.groups).in(t);
  const sliding_window kernel{g.items(g[summed].b), how.stride, how.padding, how.dilation};
  if (!kernel.is_valid() || (g.is_constant(groups) && g[groups].immediate < 1)) t.fail(fault::bad_window);
  x.check_same_extent(1, g.item(x.extents(), 1), product_of(g, inputs, groups), &weights);
  const id per_group = weights.checked_share(0, outputs, groups);

  const window input = kernel.pad(x, kernel.extents.size() + 2, start_for(g, op::add, g[formula_of(x)].type));
  const id operands = with_operands_of(weights, with_operands_of(input));
  list<id> shape = g.items(input.extents());
  shape[1] = outputs;
  kernel.count_places(g, shape);
  const window result = declare_result(t, "conv", type, g.tuple(shape));

  // The batch, the group if there are several, the channel in the group, and the place.
  const bool is_grouped = !g.is_constant(groups, 1);
  const id in_group = g.prepend(per_group, g.tuple(shape.begin() + 2, kernel.extents.size()));
  sweep cells(t, g.prepend(shape[0], is_grouped ? g.prepend(groups, in_group) : in_group));
  const id item = g[cells.indices()].a, rest = g[cells.indices()].b;
  const id group = is_grouped ? g[rest].a : g.integer(0);
  list<id> place = g.items(g.prepend(item, is_grouped ? g[rest].b : rest));
  place[1] = sum_of(g, product_of(g, group, per_group), place[1]);
  const id total = convolve_at(input, weights, kernel, summed, place, product_of(g, group, inputs), type);
  cell_in(result, g.tuple(place)).store(total);
  cells.close();
  return reading(result, operands);
}

}  // namespace detail

// `x` is (batch, channels, spatial...), with or without the batch, and `weights` (output channels, channels / groups,
// kernel...).
template <detail::element_type X, int Rank, detail::element_type W, int WeightRank>
constexpr auto conv(const array<X, Rank>& x, const array<W, WeightRank>& weights, const conv_options& how = {},
                    detail::place where = detail::place::here()) {
  using namespace detail;
  static_assert(3 <= WeightRank && WeightRank <= 2 + max_spatial_axes && (Rank == WeightRank || Rank == WeightRank - 1),
                "sdfgxx: sx::conv takes two arrays of two leading axes and the same 1 to 3 spatial ones");
  constexpr scalar type = product_type<X, W>;
  if constexpr (Rank == WeightRank - 1) {
    return conv(expand<0>(x, where), weights, how, where)[{0, where}];
  } else {
    return typed_array<type, Rank>(convolve(window_of(x, where), inside::target(weights), how, type));
  }
}

// `bias` has one cell per output channel.
template <detail::element_type X, int Rank, detail::element_type W, int WeightRank, detail::element_type B>
constexpr auto conv(const array<X, Rank>& x, const array<W, WeightRank>& weights, const array<B, 1>& bias,
                    const conv_options& how = {}, detail::place where = detail::place::here()) {
  const auto sums = conv(x, weights, how, where);
  detail::window by_channel = detail::inside::target(bias);
  for (int axis = 2; axis < WeightRank; ++axis) by_channel = insert_axis(by_channel, 1);
  return sums + detail::inside::make<array<B, WeightRank - 1>>(by_channel);
}

}  // namespace sdfgxx
