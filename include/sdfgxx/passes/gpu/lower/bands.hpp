// Lowers a band as one loop over its iterations in row-major order, of which each thread or team takes every so many.
#pragma once

#include "sdfgxx/analysis/gpu/groups.hpp"
#include "sdfgxx/passes/gpu/lower/one_thread.hpp"

namespace sdfgxx::detail {

class band_lowering : public thread_lowering {
 public:
  using thread_lowering::thread_lowering;

 protected:
  struct share {
    slot first = 0, step = 0;
    int grain = 1;  // Of the last range.
  };

  constexpr slot iterations_of(const list<id>& band, int grain = 1) {
    slot total = 0;
    for (int axis = 0; axis < band.size(); ++axis) {
      const slot count = one_value(turns_along(band, axis, grain));
      total = total == 0 ? count : compute(op::multiply, total, count);
    }
    return total;
  }

  // The body gets the position along the last range, in grains. The other counters are defined.
  template <callable<slot> Body>
  constexpr void spread(const list<id>& band, const share& own, const Body& body) {
    instruction head{.kind = code::stride_loop, .to = fresh(scalar::i64), .a = own.first, .d = own.step};
    head.b = iterations_of(band, own.grain);
    head.c = may_jump(band[0]) ? pending_ : 0;
    nest(head, [&] {
      slot rest = head.to, last = 0;
      for (int axis = band.size() - 1; axis >= 0; --axis) {
        slot position = rest;
        if (axis > 0) {
          const slot count = one_value(turns_along(band, axis, own.grain));
          position = fresh(scalar::i64);
          rest = emit({.kind = code::split, .to = fresh(scalar::i64), .a = rest, .b = count, .d = position});
        }
        if (last == 0) last = position;
        if (last != position || own.grain == 1) remember(g.at(band[axis]).value, flavour::first_lane, position);
      }
      body(last);
    });
  }

  constexpr void lower_group(id map, const cell_groups& groups, slot number) {
    const slot first = compute(op::multiply, number, index(groups.size));
    const slot end = compute(op::add, first, index(groups.size)), count = one_value(g.count_of(g.at(map).value));
    const slot is_whole = emit({code::compute, op::less_equal, scalar::boolean, fresh(scalar::boolean), end, count});
    when(is_whole, 1, [&] { lower_whole_group(g.at(map), groups, first); });
    when(is_whole, 0, [&] { lower_turns(map, first, [&](id body) { lower_list_alone(body); }); });
  }

 private:
  constexpr id turns_along(const list<id>& band, int axis, int grain) {
    const id count = at_least(g, g.count_of(g.at(band[axis]).value), 0);
    return axis + 1 == band.size() && grain > 1 ? parts_of(g, count, g.integer(grain)) : count;
  }

  constexpr void move_cells(const statement& map, const cell_groups& groups, slot first, act kind, const id_map& held) {
    scoped([&] {
      remember(map.value, flavour::first_lane, first);
      for (const id s : groups.accesses) {
        const statement own = g.at(s);
        const instruction load{.kind = code::load_cells, .to = held[s], .entry = groups.size};
        const instruction store{.kind = code::store_cells, .c = held[s], .entry = groups.size};
        if (own.kind == kind) emit(located(own.container, own.index, kind == act::read ? load : store));
      }
    });
  }

  constexpr void lower_whole_group(const statement map, const cell_groups& groups, slot first) {
    id_map held;  // By access: the first of its slots.
    for (const id s : groups.accesses)
      for (int turn = 0; turn < groups.size; ++turn) {
        const slot next = fresh(g.containers[g.at(s).container].type);
        if (turn == 0) held.set(s, next);
      }
    move_cells(map, groups, first, act::read, held);
    for (int turn = 0; turn < groups.size; ++turn)
      scoped([&] {
        remember(map.value, flavour::first_lane, compute(op::add, first, index(turn)));
        for (id s = map.body; s != 0; s = g.at(s).next) {
          const slot cell = held[s] + turn * bank_count;
          if (held[s] == 0) {
            lower_alone(s);
          } else {
            g.at(s).kind == act::read ? give(g.at(s), cell) : assign(cell, one_value(g.at(s).value));
          }
        }
      });
    move_cells(map, groups, first, act::store, held);
  }
};

}  // namespace sdfgxx::detail
