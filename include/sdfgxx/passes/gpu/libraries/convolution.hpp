// Describes a sum in which weights slide over an array, which may have zeros around it.
#pragma once

#include <utility>

#include "sdfgxx/passes/gpu/libraries/outcome.hpp"

namespace sdfgxx::detail {

class convolution_describer {
 public:
  constexpr convolution_describer(sdfg& graph, const contraction& found, const linear_outcome& outcome)
      : g(graph), found_(found), outcome_(outcome) {}

  // None if it is no convolution with these factors in these roles.
  constexpr id describe(id input, id weights) {
    const node padded = g[without_widening(g, input)];
    const bool has_zeros = padded.kind == op::guarded && is_zero_value(g, padded.c);
    input_ = cell_read(g, has_zeros ? padded.b : input);
    weights_ = cell_read(g, weights);
    if (input_.container == 0 || weights_.container == 0 || !outcome_.overwrites || outcome_.negates) return 0;
    const scalar type = g.containers[input_.container].type, result = g.containers[outcome_.target.container].type;
    if (!is_real(type) || g.containers[weights_.container].type != type) return 0;
    if (result != type && result != promoted(type)) return 0;
    if (!find_windows() || !find_other_axes() || (has_zeros && !narrow_windows(padded.a))) return 0;
    return write();
  }

 private:
  // Along one axis of the input, the index is `offset + moved`, and cells exist where `moved` is within the bounds.
  struct window {
    int axis = 0;
    id place = 0, tap = 0, stride = 0, dilation = 0;
    id moved = 0, offset = 0, first = 0, last = 0;
  };

  constexpr bool is_step(id slope) const { return g.is_constant(slope) && g[slope].immediate > 0; }

  constexpr bool find_windows() {
    const list<id> positions = g.items(input_.index);
    for (int axis = 0; axis < positions.size(); ++axis) {
      window own{axis};
      for (const id counter : counters_of(g, found_.outputs))
        if (moves_with(g, positions[axis], counter) && !moves_with(g, weights_.index, counter)) own.place = counter;
      for (const id counter : counters_of(g, found_.sums))
        if (moves_with(g, positions[axis], counter)) own.tap = counter;
      if (own.place != 0 && own.tap != 0 && !add_window(own, positions[axis])) return false;
    }
    return !windows_.empty() && windows_.size() <= 3 && found_.sums.size() > 1;
  }

  // Up to a stride of cells after the last tap are taken in, unread, so that a whole array stays whole.
  constexpr bool add_window(window own, id position) {
    own.stride = slope_of(g, position, own.place);
    own.dilation = slope_of(g, position, own.tap);
    if (!is_step(own.stride) || !is_step(own.dilation) || taken_.contains(own.place) || taken_.contains(own.tap))
      return false;
    own.moved = sum_of(g, product_of(g, own.stride, own.place), product_of(g, own.dilation, own.tap));
    own.offset = difference_of(g, position, own.moved);
    const id reach = sum_of(g, product_of(g, own.stride, g.count_of(own.place)),
                            product_of(g, own.dilation, shifted(g, g.count_of(own.tap), -1)));
    own.first = at_least(g, scaled(g, own.offset, -1), 0);
    own.last = shifted(g, lesser_of(g, reach, difference_of(g, g.extent(input_.container, own.axis), own.offset)), -1);
    taken_.append(ids(own.place, own.tap));
    windows_.push(own);
    return true;
  }

  constexpr bool find_other_axes() {
    const auto claims = [&](id& role, id counter) {
      return taken_.contains(counter) || std::exchange(role, counter) == 0;
    };
    for (const id counter : counters_of(g, found_.sums))
      if (!claims(channel_, counter)) return false;
    for (const id counter : counters_of(g, found_.outputs)) {
      const bool in_input = moves_with(g, input_.index, counter), in_weights = moves_with(g, weights_.index, counter);
      if (!claims(!in_weights ? batch_ : in_input ? group_ : filter_, counter)) return false;
    }
    return true;
  }

  // Each part of the condition must bound one window at one end.
  constexpr bool narrow_windows(id condition) {
    const node n = g[condition];
    if (n.kind == op::bit_and) return narrow_windows(n.a) && narrow_windows(n.b);
    const id slack = slack_of(g, condition);
    if (slack == 0) return false;
    for (window& own : windows_) {
      if (!moves_with(g, slack, own.place)) continue;
      const bool is_start = slope_of(g, slack, own.place) == own.stride;
      if (is_start) own.first = greater_of(g, own.first, difference_of(g, own.moved, slack));
      if (!is_start) own.last = lesser_of(g, own.last, sum_of(g, slack, own.moved));
      return true;
    }
    return false;
  }

  // The writer refuses any bound or index that a counter still moves.
  constexpr id write() {
    description_writer call(g, found_);
    call.add_number(g.integer(outcome_.rectifies ? 1 : 0));
    list<id> positions = g.items(input_.index);
    tensor_axes of_input = along(ids(batch_, group_, channel_)), of_weights = along(ids(group_, filter_, channel_));
    tensor_axes of_result = along(ids(batch_, group_, filter_));
    for (const window& own : windows_) {
      for (const id number : {own.stride, own.dilation, own.first}) call.add_number(number);
      call.require_on_host(own.offset);
      positions[own.axis] = sum_of(g, sum_of(g, own.offset, own.first), own.place);
      of_input.push({own.place, shifted(g, difference_of(g, own.last, own.first), 1)});
      of_weights.push({own.tap});
      of_result.push({own.place});
    }
    for (int axis = 0; axis < positions.size(); ++axis)
      for (const window& own : windows_)
        if (own.axis != axis && moves_with(g, positions[axis], own.place)) return 0;
    call.add_tensor({input_.container, g.tuple(positions)}, of_input);
    call.add_tensor(weights_, of_weights);
    call.add_tensor(outcome_.target, of_result);
    if (outcome_.bias.container != 0) call.add_tensor(outcome_.bias, along(ids(group_, filter_)));
    return call.finish(library_job::convolution);
  }

  sdfg& g;
  const contraction& found_;
  linear_outcome outcome_;
  array_cell input_{}, weights_{};
  list<window> windows_;
  list<id> taken_;
  id batch_ = 0, group_ = 0, filter_ = 0, channel_ = 0;
};

constexpr id describe_convolution(sdfg& g, const contraction& found, const linear_outcome& outcome) {
  const id call = convolution_describer(g, found, outcome).describe(found.right, found.left);
  return call != 0 ? call : convolution_describer(g, found, outcome).describe(found.left, found.right);
}

}  // namespace sdfgxx::detail
