// The parts of loops that a task has, and the arrays of its own that lie along them.
#pragma once

#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/support/array_state.hpp"

namespace sdfgxx::detail {

// One loop of a sum, and the part of it that a task has.
struct task_axis {
  id loop = 0, counter = 0;
  id size = 0;  // Of a task's part. None if it is the whole.
  id origin = 0, count = 0;
};

using task_axes = list<task_axis>;

template <class T>
  requires std::is_object_v<T>
constexpr list<T> operator+(list<T> first, const list<T>& second) {
  first.append(second);
  return first;
}

constexpr task_axis untiled_axis(sdfg& g, id counter, id loop = 0) {
  return {loop, counter, 0, g.integer(0), g.count_of(counter)};
}

constexpr task_axis part_of_axis(sdfg& g, task_axis whole, id number, id size) {
  const id skipped = product_of(g, number, size);
  whole.origin = sum_of(g, whole.origin, skipped);
  whole.count = lesser_of(g, difference_of(g, whole.count, skipped), size);
  return whole;
}

// Packed arrays of any rank. Axes beyond a container's limit are folded into its last.
class task_arrays {
 public:
  constexpr explicit task_arrays(sdfg& graph) : g(graph) {}

  constexpr id declare(builder& code, scalar type, const char* name, const task_axes& axes) {
    list<id> extents;
    for (const task_axis& axis : axes) extents.push(at_least(g, axis.count, 0));
    const id unfolded = g.tuple(extents);
    for (; extents.size() > max_rank; extents.pop())
      extents[max_rank - 1] = product_of(g, extents[max_rank - 1], extents.back());
    const id array = code.declare(type, g.add_text(name), g.tuple(extents));
    shapes_.set(array, unfolded);
    return array;
  }

  constexpr id index_in(id array, list<id> positions) const {
    for (int axis = max_rank; axis < positions.size(); ++axis) {
      const id outer = product_of(g, positions[max_rank - 1], g.item(shapes_[array], axis));
      positions[max_rank - 1] = sum_of(g, outer, positions[axis]);
    }
    return g.tuple(positions.begin(), g.containers[array].rank);
  }

  constexpr id read(builder& code, id array, const list<id>& at) const { return code.read(array, index_in(array, at)); }
  constexpr void store(builder& code, id array, const list<id>& at, id value) const {
    code.store(array, index_in(array, at), value);
  }

 protected:
  sdfg& g;

 private:
  id_map shapes_;
};

}  // namespace sdfgxx::detail
