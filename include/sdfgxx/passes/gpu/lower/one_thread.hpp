// Lowers the statements that one thread of a GPU runs from end to end.
#pragma once

#include "sdfgxx/passes/gpu/lower/updates.hpp"

namespace sdfgxx::detail {

class thread_lowering : public update_lowering {
 public:
  using update_lowering::update_lowering;

 protected:
  // `inside` lowers a list.
  template <callable<id> Inside>
  constexpr void lower_branch(const statement& branch, const Inside& inside) {
    const slot holds = one_value(branch.value);
    if (branch.body != 0) when(holds, 1, [&] { inside(branch.body); });
    if (branch.otherwise != 0) when(holds, 0, [&] { inside(branch.otherwise); });
  }

  template <callable<id> Inside>
  constexpr void lower_turns(id loop, slot begin, const Inside& inside) {
    const statement own = g.at(loop);
    instruction head{.kind = code::loop, .to = fresh(scalar::i64), .a = begin};
    head.b = one_value(g.count_of(own.value));
    head.c = may_jump(loop) ? pending_ : 0;
    nest(head, [&] {
      remember(own.value, flavour::first_lane, head.to);
      inside(own.body);
    });
  }

  constexpr void lower_list_alone(id first) {
    lower_in_order(first, [&](id s) { lower_alone(s); });
  }

  constexpr void lower_alone(id s) {
    const statement own = g.at(s);
    // clang-format off
    switch (own.kind) {
      case act::read: return give(own, read_cell(own));
      case act::store: return store_cell(own, one_value(own.value));
      case act::accumulate: return give(own, accumulate(s));
      case act::declare: return declare(own.container, true);
      case act::measure: return give(own, measure(own.container, own.axis));
      case act::bind: return bind(own);
      case act::swap: return swap(own.container, own.other);
      case act::check: return when(one_value(own.value), 0, [&] { fail(s); });
      case act::jump: return set(pending_, g.integer(own.other, scalar::i32));
      case act::branch: return lower_branch(own, [&](id first) { lower_list_alone(first); });
      case act::map: case act::loop: case act::repeat: return lower_loop_alone(s);
      default: return;
    }
    // clang-format on
  }

  constexpr void give(const statement& s, slot holder) {
    if (s.result != 0) define(s.result, flavour::first_lane, holder);
  }

 private:
  constexpr void lower_loop_alone(id s) {
    list<id> into_memory;
    if (g.at(s).kind == act::map)
      for (const id piled : contention_in(g, {&s, 1}).piled)
        if (!is_in_slot(g.at(piled).container)) into_memory.push(piled);
    const list<pile> piles = open_piles(into_memory);
    lower_turns(s, 0, [&](id first) { lower_list_alone(first); });
    for (const pile& own : piles) close_pile(own);
  }

  constexpr void fail(id check) {
    const slot first = one_value(g.item(g.at(check).index, 0));
    emit({.kind = code::fail, .a = first, .b = one_value(g.item(g.at(check).index, 1)), .immediate = check});
    set(pending_, g.integer(-1, scalar::i32));
  }

  // Of the cell one step from the view's origin along `moved`.
  constexpr id index_in_view(const statement& bind, int moved) {
    list<id> position;
    for (int axis = 0; axis < g.containers[bind.container].rank; ++axis)
      position.push(g.integer(axis == moved ? 1 : 0));
    return fill_in(g, bind.index, g.tuple(position));
  }

  // Everything is computed before anything is set, since a reference may be bound to a view of itself.
  constexpr void bind(const statement& s) {
    const int rank = g.containers[s.container].rank;
    const instruction origin =
        located(s.other, index_in_view(s, -1), {.kind = code::locate, .to = fresh_in(pointer_bank)});
    emit(origin);
    list<slot> parts;
    parts.push(measure(s.other, -1));
    for (const id extent : g.items(s.value)) parts.push(one_value(extent));
    for (int axis = 0; axis < rank; ++axis)
      parts.push(compute(op::subtract, one_value(offset_of(s.other, index_in_view(s, axis))), origin.b));
    assign(base_of_reference(s.container), origin.to);
    for (int part = 0; part < parts.size(); ++part) assign(part_of_reference(s.container, part - 1), parts[part]);
  }

  constexpr void exchange(slot a, slot b) {
    const slot held = copy_of(a);
    assign(a, b);
    assign(b, held);
  }

  constexpr void swap(id first, id second) {
    exchange(base_of_reference(first), base_of_reference(second));
    for (int part = -1; part < 2 * g.containers[first].rank; ++part)
      exchange(part_of_reference(first, part), part_of_reference(second, part));
  }
};

}  // namespace sdfgxx::detail
