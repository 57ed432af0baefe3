// Whole arrays, as a gradient copies, clears and stacks them.
#pragma once

#include "sdfgxx/passes/gradient/derivatives.hpp"
#include "sdfgxx/passes/whole_arrays.hpp"

namespace sdfgxx::detail {

constexpr void clear_cells(sdfg& g, builder& code, id c) {
  for_each_cell(g, code, c, [&](id index) { code.store(c, index, constant_in(g, g.containers[c].type, 0)); });
}

constexpr id declare_like(sdfg& g, builder& code, id model, scalar type, id extents) {
  const id c = code.declare(type, g.containers[model].name, extents);
  g.containers[c].column_major = g.containers[model].column_major;
  return c;
}

constexpr id declare_like(sdfg& g, builder& code, id model) {
  return declare_like(g, code, model, g.containers[model].type, g.containers[model].extents);
}

constexpr id copy_of_array(sdfg& g, builder& code, id c) {
  const id copy = declare_like(g, code, c);
  copy_cells(g, code, copy, c);
  return copy;
}

// Tapes and stacks may have more axes than a container. Those that it has no room for share its first.
constexpr bool is_folded(int axis, int rank) { return axis > 0 && axis <= rank - max_rank; }

constexpr id folded_index(expressions& e, const list<id>& extents, const list<id>& positions) {
  list<id> folded;
  for (int axis = 0; axis < extents.size(); ++axis) {
    if (is_folded(axis, extents.size()))
      folded[0] = sum_of(e, product_of(e, folded[0], extents[axis]), positions[axis]);
    else
      folded.push(positions[axis]);
  }
  return e.tuple(folded);
}

struct folded_array {
  id container = 0;
  list<id> extents;

  constexpr folded_array() = default;
  constexpr folded_array(sdfg& g, builder& code, scalar type, id name, const list<id>& counts) {
    list<id> folded;
    for (int axis = 0; axis < counts.size(); ++axis) {
      extents.push(at_least(g, without_clamp(g, counts[axis]), 0));
      if (is_folded(axis, counts.size()))
        folded[0] = product_of(g, folded[0], extents[axis]);
      else
        folded.push(extents[axis]);
    }
    container = code.declare(type, name, g.tuple(folded));
  }

  constexpr id index(sdfg& g, const list<id>& positions) const { return folded_index(g, extents, positions); }
};

// Numbered copies of one array.
class array_stack {
 public:
  constexpr array_stack() = default;
  constexpr array_stack(sdfg& g, builder& code, id model, id count) : model_(g.containers[model]) {
    cells_ = folded_array(g, code, model_.type, model_.name, in_memory_order(g, count, model_.extents));
  }

  constexpr void put(sdfg& g, builder& code, id slot, id from) const {
    for_each_cell(g, code, from, [&](id index) {
      const id value = read_blindly(g, code, from, index);
      code.store(cells_.container, cells_.index(g, in_memory_order(g, slot, index)), value);
    });
  }

  // Declares an array with that copy's cells.
  constexpr id take(sdfg& g, builder& code, id slot) const {
    const id c = code.declare(model_.type, model_.name, model_.extents);
    g.containers[c].column_major = model_.column_major;
    for_each_cell(g, code, c, [&](id index) {
      code.store(c, index, read_blindly(g, code, cells_.container, cells_.index(g, in_memory_order(g, slot, index))));
    });
    return c;
  }

 private:
  constexpr list<id> in_memory_order(const sdfg& g, id first, id tuple) const {
    list<id> all(&first, 1);
    for (int i = 0; i < model_.rank; ++i) all.push(g.item(tuple, model_.axis_in_memory(i)));
    return all;
  }

  container model_;
  folded_array cells_;
};

}  // namespace sdfgxx::detail
