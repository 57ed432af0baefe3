// sx::matmul and sx::einsum: a map over the result's axes, around a sum of products over the others.
#pragma once

#include "sdfgxx/frontend/broadcast.hpp"
#include "sdfgxx/frontend/cellwise.hpp"
#include "sdfgxx/frontend/subscripts.hpp"

namespace sdfgxx {
namespace detail {

constexpr id product_in(tracer& t, scalar type, id x, id y) {
  sdfg& g = t.g;
  const bool x_is_complex = is_complex(g[x].type);
  if (is_complex(type) && x_is_complex != is_complex(g[y].type)) {
    const handle z(t, cast_to(g, type, x_is_complex ? x : y)), real(t, cast_to(g, part_of(type), x_is_complex ? y : x));
    return mix_with_real(op::multiply, type, z, real, true).in(t);
  }
  const id left = cast_to(g, type, x);
  return make(g, op::multiply, type, left, cast_to(g, type, y));
}

// One or two factors, whose axes of the same label run together.
class labelled_product {
 public:
  // A literal extent of 1 stretches, except under the `rigid` labels.
  constexpr explicit labelled_product(const axis_labels& output, label_set rigid = 0) : rigid_(rigid) {
    for (int axis = 0; axis < output.rank; ++axis) position_of(output.labels[axis]);
    kept_ = output.rank;
  }

  constexpr void multiply_by(const window& factor, const axis_labels& labels) {
    const id extents = factor.extents();
    factors_[count_++] = {&factor, &labels, extents};
    operands_ = with_operands_of(factor, operands_);
    for (int axis = 0; axis < labels.rank; ++axis) {
      const int label = labels.labels[axis];
      const bool may_stretch = ((rigid_ | labels.repeated) & label_bit(label)) == 0;
      axes_[position_of(label)].meet(factor, axis, factor.owner->g.item(extents, axis), may_stretch);
    }
  }

  constexpr window sum(const char* name, scalar type) {
    tracer& t = *factors_[0].cells->owner;
    sdfg& g = t.g;
    list<id> extents;
    for (int i = 0; i < labels_.size(); ++i) extents.push(axes_[i].extent);
    new_array result(t, name, type, g.tuple(extents.begin(), kept_));
    list<id> indices = g.items(result.indices());
    if (extents.size() == kept_) return result.finish(term_at(indices, type), operands_);
    const id summed = g.tuple(extents.begin() + kept_, extents.size() - kept_);
    running_total total(t, start_for(g, op::add, type), summed);
    indices.append(g.items(total.indices()));
    const id term = term_at(indices, type);
    return result.finish(total.finish(term, operator_for(g, op::add, type)), operands_);
  }

 private:
  struct factor_use {
    const window* cells = nullptr;
    const axis_labels* labels = nullptr;
    id extents = 0;
  };

  constexpr int position_of(int label) {
    for (int i = 0; i < labels_.size(); ++i)
      if (labels_[i] == label) return i;
    return labels_.push(label);
  }

  constexpr id factor_at(const factor_use& factor, const list<id>& indices) {
    sdfg& g = factor.cells->owner->g;
    list<id> own = g.items(factor.extents);
    for (int axis = 0; axis < own.size(); ++axis) {
      const int position = position_of(factor.labels->labels[axis]);
      const bool stretches = own[axis] != axes_[position].extent && g.is_constant(own[axis], 1);
      own[axis] = stretches ? g.integer(0) : indices[position];
    }
    return value_at(*factor.cells, g.tuple(own));
  }

  constexpr id term_at(const list<id>& indices, scalar type) {
    tracer& t = *factors_[0].cells->owner;
    const id first = factor_at(factors_[0], indices);
    return count_ == 1 ? cast_to(t.g, type, first) : product_in(t, type, first, factor_at(factors_[1], indices));
  }

  label_set rigid_;
  list<int> labels_;  // The result's, and then those that are summed over.
  shared_extent axes_[max_nest]{};
  factor_use factors_[2]{};
  int kept_ = 0, count_ = 0;
  id operands_ = 0;
};

// "...ik,...kj->...ij", where a vector has only the k.
constexpr window multiply_matrices(const window& a, int a_rank, const window& b, int b_rank, scalar type) {
  constexpr int row = max_rank, inner = row + 1, column = row + 2;
  axis_labels left, right, output;
  left.push_ellipsis(a_rank - 2);
  right.push_ellipsis(b_rank - 2);
  output.push_ellipsis((a_rank > b_rank ? a_rank : b_rank) - 2);
  if (a_rank > 1) left.push(row), output.push(row);
  left.push(inner);
  right.push(inner);
  if (b_rank > 1) right.push(column), output.push(column);
  labelled_product product(output, label_bit(inner));
  product.multiply_by(a, left);
  product.multiply_by(b, right);
  return product.sum("matmul", type);
}

// Two factors at a time, from the left.
constexpr window sum_products(const window* const* factors, int count, const axis_labels* labels,
                              const axis_labels* after, scalar type) {
  window so_far = *factors[0];
  for (int next = count > 1 ? 1 : 0; next < count; ++next) {
    labelled_product product(after[next]);
    product.multiply_by(so_far, next > 1 ? after[next - 1] : labels[0]);
    if (next > 0) product.multiply_by(*factors[next], labels[next]);
    so_far = product.sum("einsum", type);
  }
  return so_far;
}

template <element_type... T>
inline constexpr scalar product_type = total_type(joint_type<T...>);

}  // namespace detail

template <detail::element_type A, int ARank, detail::element_type B, int BRank>
constexpr auto matmul(const array<A, ARank>& a, const array<B, BRank>& b, detail::place where = detail::place::here()) {
  using namespace detail;
  static_assert(ARank > 0 && BRank > 0, "sdfgxx: sx::matmul takes vectors and matrices; scale with *");
  constexpr scalar type = product_type<A, B>;
  constexpr int rank = ARank == 1 || BRank == 1 ? ARank + BRank - 2 : ARank > BRank ? ARank : BRank;
  return array_or_value<type, rank>(multiply_matrices(window_of(a, where), ARank, inside::target(b), BRank, type));
}

template <detail::subscript_text Text, detail::element_type... T, int... Rank>
  requires(sizeof...(T) > 0)
constexpr auto einsum(const array<T, Rank>&... factors) {
  using namespace detail;
  constexpr int count = sizeof...(T);
  constexpr subscripts<count> read(Text.letters, {Rank...});
  static_assert(read.error != misspelling::symbol, "sdfgxx: sx::einsum's subscripts are letters, commas, ... and ->");
  static_assert(read.error != misspelling::operand_count, "sdfgxx: sx::einsum takes one array per group of letters");
  static_assert(read.error != misspelling::rank, "sdfgxx: sx::einsum needs one letter for each axis of an array");
  static_assert(read.error != misspelling::output,
                "sdfgxx: sx::einsum's output names letters of the inputs, once each");
  static_assert(read.error != misspelling::too_many_axes,
                "sdfgxx: a product of sx::einsum has more than 6 axes; reorder its arrays, or sum over more");
  constexpr scalar type = product_type<T...>;
  const window* const windows[] = {&inside::target(factors)...};
  return array_or_value<type, read.after[count - 1].rank>(
      sum_products(windows, count, read.operands, read.after, type));
}

}  // namespace sdfgxx
