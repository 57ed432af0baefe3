// A library's call, as one tuple in the `index` of its branch. There the passes keep its formulas up to date, and since
// the call does just what the branch's other side does, they need know nothing else of it.
#pragma once

#include "sdfgxx/analysis/columns.hpp"
#include "sdfgxx/analysis/contraction.hpp"
#include "sdfgxx/ir/library_job.hpp"

namespace sdfgxx::detail {

// The tuple holds the job, the condition, the tuple of numbers, and the tensors.
struct library_description {
  library_job job;
  id condition;  // That no range is empty. Only then may the rest be evaluated.
  list<id> numbers;
  list<id> tensors;

  constexpr library_description(const sdfg& g, id tuple)
      : job(static_cast<library_job>(g[g.item(tuple, 0)].immediate)),
        condition(g.item(tuple, 1)),
        numbers(g.items(g.item(tuple, 2))),
        tensors(g.items(g[g[g[tuple].b].b].b)) {}
};

// The tuple holds the container, the index of the first cell, and for each axis its extent and the index's step.
struct tensor_description {
  id container, origin;
  list<id> axes;

  constexpr tensor_description(const sdfg& g, id tuple)
      : container(static_cast<id>(g[g[tuple].a].immediate)), origin(g.item(tuple, 1)), axes(g.items(g[g[tuple].b].b)) {}
};

// A cell of an array. None has no container.
struct array_cell {
  id container = 0, index = 0;
};

constexpr id without_widening(const sdfg& g, id value) {
  const node& n = g[value];
  return n.kind == op::cast && n.type == scalar::f32 && is_narrow_real(g[n.a].type) ? n.a : value;
}

constexpr array_cell cell_read(const sdfg& g, id value) {
  const id cell = without_widening(g, value);
  if (g[cell].kind != op::recalled || g[cell].a == 0) return {};
  return {container_of(g, cell), g[cell].a};
}

constexpr bool is_zero_value(const sdfg& g, id value) {
  const node& n = g[value];
  if (n.kind == op::complex) return is_zero_value(g, n.a) && is_zero_value(g, n.b);
  return n.kind == op::constant && is_zero(real_of(n));
}

// An index that is at least zero just where the comparison holds; none for any other condition.
constexpr id slack_of(sdfg& g, id condition) {
  const node n = g[condition];
  if (n.kind == op::logical_not) {
    const id slack = slack_of(g, n.a);
    return slack != 0 ? shifted(g, scaled(g, slack, -1), -1) : 0;
  }
  if ((n.kind != op::less && n.kind != op::less_equal) || g[n.a].type != scalar::i64) return 0;
  return shifted(g, difference_of(g, n.b, n.a), n.kind == op::less ? -1 : 0);
}

constexpr list<id> counters_of(const sdfg& g, const list<id>& loops) {
  list<id> counters;
  for (const id loop : loops) counters.push(g.at(loop).value);
  return counters;
}

class description_writer {
 public:
  // Without a counter it has one cell. Without an extent it is as long as the counter's range.
  struct axis {
    id counter = 0, extent = 0;
  };

  constexpr description_writer(sdfg& graph, const contraction& found)
      : g(graph), level_(graph.level_of(graph.at(found.anchor).value)), condition_(graph.truth(true)) {
    for (const id loop : found.outputs) require_turns(g.at(loop).value);
    for (const id loop : found.sums) require_turns(g.at(loop).value);
  }

  constexpr void require_turns(id counter) {
    condition_ = both(g, condition_, is_less(g, g.integer(0), on_host(g.count_of(counter))));
  }

  constexpr void require_on_host(id formula) { on_host(formula); }
  constexpr void add_number(id number) { numbers_.push(on_host(number)); }

  constexpr void add_tensor(array_cell cell, const list<axis>& axes) {
    is_sound_ = is_sound_ && cell.container != 0 && cell.index != 0;
    if (!is_sound_) return;
    rewriter at_origin(g);
    for (const axis& own : axes)
      if (own.counter != 0) at_origin.replace(own.counter, g.integer(0));
    list<id> parts;
    parts.push(g.integer(cell.container));
    parts.push(on_host(at_origin(cell.index)));
    for (const axis& own : axes) {
      list<id> step;
      for (const id position : g.items(cell.index))
        step.push(own.counter != 0 ? on_host(slope_of(g, position, own.counter)) : g.integer(0));
      const id extent = own.extent != 0 ? own.extent : own.counter != 0 ? g.count_of(own.counter) : g.integer(1);
      parts.push(g.prepend(on_host(extent), g.tuple(step)));
    }
    tensors_.push(g.tuple(parts));
  }

  // None unless every index moves evenly, and the host knows every formula.
  constexpr id finish(library_job job) {
    if (!is_sound_) return 0;
    const id rest = g.prepend(g.tuple(numbers_), g.tuple(tensors_));
    return g.prepend(g.integer(static_cast<int>(job)), g.prepend(condition_, rest));
  }

 private:
  constexpr id on_host(id formula) {
    if (formula != 0 && (g[formula].levels >> level_) == 0 && reads_no_cell(formula)) return formula;
    is_sound_ = false;
    return g.integer(0);
  }

  constexpr bool reads_no_cell(id formula) const {
    const node& n = g[formula];
    if (n.kind == op::result) return g.at(static_cast<id>(n.immediate)).kind == act::measure;
    if (!n.data || n.kind <= op::placeholder) return true;
    return n.kind < op::tasklet && reads_no_cell(n.a) && reads_no_cell(n.b) && reads_no_cell(n.c);
  }

  sdfg& g;
  int level_;
  id condition_;
  list<id> numbers_, tensors_;
  bool is_sound_ = true;
};

using tensor_axes = list<description_writer::axis>;

constexpr tensor_axes along(const list<id>& counters) {
  tensor_axes axes;
  for (const id counter : counters) axes.push({counter});
  return axes;
}

template <std::same_as<id>... Id>
constexpr list<id> ids(Id... each) {
  const id all[]{each...};
  return {all, sizeof...(Id)};
}

}  // namespace sdfgxx::detail
