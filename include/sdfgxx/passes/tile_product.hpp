// Writes the product of one tile: a nest that reads both factors at even strides, as the kernels for products need.
#pragma once

#include "sdfgxx/passes/task_nest.hpp"

namespace sdfgxx::detail {

constexpr level_mask levels_along(const sdfg& g, const task_axes& axes) {
  level_mask all = 0;
  for (const task_axis& axis : axes) all |= g[axis.counter].varies;
  return all;
}

// Whether most of the matrices that a formula reads have their neighbours along `outer`, and not along `inner`.
constexpr bool reads_transposed(const sdfg& g, id formula, const task_axes& outer, const task_axes& inner) {
  const level_mask outside = levels_along(g, outer), inside = levels_along(g, inner);
  int majority = 0;
  for_each_recalled(g, formula, [&](id cell, bool) {
    const id index = g[cell].a;
    if ((g[index].varies & outside) == 0 || (g[index].varies & inside) == 0) return;
    const level_mask along = g[g.item(index, g.containers[container_of(g, cell)].contiguous_axis())].varies;
    majority += ((along & outside) != 0 ? 1 : 0) - ((along & inside) != 0 ? 1 : 0);
  });
  return majority > 0;
}

// Whether an index moves in even steps along each of the axes.
constexpr bool moves_evenly(sdfg& g, id index, const task_axes& axes) {
  const level_mask all = levels_along(g, axes);
  for (const id position : g.items(index)) {
    if (g[position].data && (g[position].varies & all) != 0) return false;
    for (const task_axis& axis : axes) {
      const id slope = slope_of(g, position, axis.counter);
      if (slope == 0 || (g[slope].varies & all) != 0) return false;
    }
  }
  return true;
}

class tile_product {
 public:
  constexpr tile_product(sdfg& graph, task_nest& nest, builder& code) : g(graph), nest_(nest), code_(code) {}

  // Whether the kernel can read a factor where it lies.
  static constexpr bool is_plain(sdfg& g, id factor, const task_axes& axes) {
    return g[factor].kind == op::recalled && g[factor].a != 0 && moves_evenly(g, g[factor].a, axes);
  }

  // Tensor cores take 16-bit factors as they are, if both have one type.
  static constexpr bool are_narrow(sdfg& g, id left, const task_axes& left_axes, id right,
                                   const task_axes& right_axes) {
    const node first = g[left], second = g[right];
    return g.for_gpu && first.kind == op::cast && second.kind == op::cast && first.type == scalar::f32 &&
           is_narrow_real(g[first.a].type) && g[first.a].type == g[second.a].type && is_plain(g, first.a, left_axes) &&
           is_plain(g, second.a, right_axes);
  }

  constexpr void clear(id tile, const list<id>& batch, const task_axes& axes) {
    nest_.sweep(code_, act::map, axes,
                [&](const list<id>& at) { nest_.store(code_, tile, batch + at, nothing(tile)); });
  }

  struct shape {
    task_axes rows, columns, depth;
  };

  // A factor that is not plain is first computed into an array of the task's own.
  template <callable<const list<id>&> Index>
  constexpr id multiply_into(id tile, const Index& index_of, const shape& axes, id left, id right, bool overwrites) {
    const bool stay_narrow = are_narrow(g, left, axes.rows + axes.depth, right, axes.depth + axes.columns);
    const operand first = prepared(left, axes.rows, axes.depth, stay_narrow);
    const operand second = prepared(right, axes.depth, axes.columns, stay_narrow);
    const id head = nest_.sweep(code_, act::map, axes.rows + axes.columns, [&](const list<id>& cell) {
      const id index = index_of(cell);
      if (overwrites) code_.store(tile, index, nothing(tile));
      nest_.sweep(code_, act::loop, axes.depth, [&](const list<id>& step) {
        const list<id> row(cell.begin(), axes.rows.size()), column(cell.begin() + row.size(), axes.columns.size());
        const id x = read(first, row, step), y = read(second, step, column);
        code_.accumulate(tile, index, g.intern({.kind = op::multiply, .type = g[x].type, .a = x, .b = y}));
      });
    });
    if (head == 0) return 0;
    g.at(head).heads = purpose::product;
    g.at(head).axis = axes.rows.size();
    return head;
  }

  constexpr void multiply(id tile, const list<id>& batch, const shape& axes, id left, id right, bool overwrites) {
    multiply_into(
        tile, [&](const list<id>& cell) { return nest_.index_in(tile, batch + cell); }, axes, left, right, overwrites);
  }

  // Stands for the cells of a task's own array, whose axes are those of the factor.
  static constexpr id whole(sdfg& g, id array) { return g.placeholder(array, g.containers[array].type); }

 private:
  struct operand {
    id formula = 0, array = 0;
    bool is_transposed = false;
  };

  constexpr id nothing(id tile) { return identity_of(g, operator_for(g, op::add, g.containers[tile].type)); }

  // The kernel takes either layout, so the array has that of the cells it is computed from.
  constexpr operand prepared(id factor, const task_axes& outer, const task_axes& inner, bool stays_narrow) {
    if (g[factor].kind == op::placeholder) return {0, static_cast<id>(g[factor].immediate)};
    const bool is_transposed = !g.for_gpu && reads_transposed(g, factor, outer, inner);
    const task_axes axes = (is_transposed ? inner : outer) + (is_transposed ? outer : inner);
    if (stays_narrow || is_plain(g, factor, axes)) return {factor};
    const id array = nest_.declare(code_, g[factor].type, "factor", axes);
    nest_.sweep(code_, act::map, axes,
                [&](const list<id>& at) { nest_.store(code_, array, at, code_.evaluate(nest_.position(factor))); });
    return {0, array, is_transposed};
  }

  constexpr id read(const operand& from, const list<id>& outer, const list<id>& inner) {
    if (from.array == 0) return code_.evaluate(nest_.position(from.formula));
    if (from.is_transposed) return nest_.read(code_, from.array, inner + outer);
    return nest_.read(code_, from.array, outer + inner);
  }

  sdfg& g;
  task_nest& nest_;
  builder& code_;
};

}  // namespace sdfgxx::detail
