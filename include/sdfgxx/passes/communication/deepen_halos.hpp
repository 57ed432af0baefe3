// Where the ghost layers are deep enough, a time loop exchanges once for several sweeps. Each sweep then also computes
// the ghost cells that the later ones will read. The ordinary exchanges stay, for calls whose ranks cannot do that.
#pragma once

#include "sdfgxx/analysis/communication/deep_loop.hpp"
#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/passes/communication/exchange_writer.hpp"
#include "sdfgxx/passes/communication/openings.hpp"

namespace sdfgxx::detail {

class halo_deepener : public deep_loop {
 public:
  using deep_loop::deep_loop;

  // Returns what takes the loop's place in its list.
  constexpr list<id> deepen() {
    const statement loop = g.at(loop_);
    const id turn = loop.value, turns = g.count_of(turn), zero = g.integer(0);
    const id is_on =
        both(g, is_less(g, zero, g.parameter(deep_symbol(grid_))), is_less(g, g.integer(steps_ > 1 ? 1 : 0), turns));
    const id phase = make(g, op::mod, scalar::i64, turn, g.integer(steps_));
    const id steps_left = lesser_of(g, difference_of(g, g.integer(steps_), phase), difference_of(g, turns, turn));
    id margin = scaled(g, steps_left, reach_);
    list<id> body;
    body.push(only_if(both(g, is_on, is_equal(g, phase, zero)), deep_exchange(margin, is_equal(g, turn, zero))));
    for (const id s : g.members(loop.body))
      body.push(g.at(s).kind == act::call ? only_if(negation(g, is_on), alone(s)) : s);
    for (const field& own : recogniser_.scratch) enlarge(own);
    for (const ghost_sweep& own : sweeps_) {
      margin = shifted(g, margin, -own.reach);
      extend(own, make(g, op::select, scalar::i64, is_on, margin, zero));
    }
    g.at(loop_).body = g.chain(body);
    agree_on(g, grid_, finder_, recogniser_.open, agreement::deep, loop_);
    g.notes.push({verdict::deepened, loop_, 0, 0, steps_});
    const id corners = ++g.requests;
    list<id> around;
    around.push(only_if(is_on, mark_on(g, grid_, message::keep_corners, used_, loop.where, corners)));
    around.push(loop_);
    around.push(only_if(is_on, mark_on(g, grid_, message::restore_corners, used_, loop.where, corners)));
    around.push(mark_on(g, grid_, message::outdate, written_fields(), loop.where));
    return around;
  }

 private:
  // A field that each step fills anew goes once, for the sake of the cells that no sweep writes.
  constexpr id deep_exchange(id layers, id is_first) {
    exchange_writer exchange(g, grid_, g.at(loop_).where);
    const id depths = scaled(g, layers, ghost_depths::one_all_round(axes_).bytes);
    for (const id c : used_) {
      const id wanted = is_carried(c) ? depths : make(g, op::select, scalar::i64, is_first, depths, g.integer(0));
      exchange.want(c, wanted, is_written(c));
      fields_.want(c, {}, steps_ * reach_);
    }
    exchange.write(g, reach_);
    g.at(exchange.start).next = exchange.wait;
    return exchange.start;
  }

  constexpr id alone(id s) {
    g.at(s).next = 0;
    return s;
  }

  constexpr id only_if(id holds, id body) {
    return g.add({.kind = act::branch, .value = holds, .body = body, .where = g.at(loop_).where});
  }

  constexpr id shifted_along(id tuple, const field& spread, int shift) {
    list<id> items = g.items(tuple);
    for (int axis = 0; axis < axes_; ++axis)
      items[spread.along[axis].axis] = shifted(g, items[spread.along[axis].axis], shift);
    return g.tuple(items);
  }

  constexpr void enlarge(const field& own) {
    const id extents = shifted_along(g.containers[own.container].extents, own, 2 * steps_ * reach_);
    g.containers[own.container].extents = extents;
    for (const id s : accesses_to(own.container)) {
      const id index = shifted_along(g.at(s).index, own, steps_ * reach_);
      g.at(s).index = index;
    }
  }

  constexpr void extend(const ghost_sweep& sweep, id margin) {
    rewriter rewrite(g);
    const auto towards = [&](int axis, int side) {
      return sealed_extreme(g, op::max, product_of(g, has_neighbour(g, grid_, axis, side), margin), g.integer(0));
    };
    for (int axis = 0; axis < axes_; ++axis) {
      const id range = sweep.band[sweep.range_along[axis]], old = g.at(range).value, before = towards(axis, -1);
      const id longer = sum_of(g, g.count_of(old), before);
      const id counter = g.counter(g.level_of(old), sum_of(g, longer, towards(axis, 1)));
      rewrite.replace(old, difference_of(g, counter, before));
      g.at(range).value = counter;
    }
    rewrite.update_list(g.at(sweep.band.back()).body, g.level_of(g.at(sweep.band.back()).value) + 1);
  }
};

constexpr id deepen_halos_in(sdfg& g, id first) {
  list<id> kept;
  for (const id s : g.members(first)) {
    id grid = 0;
    for (id inner = g.at(s).kind == act::loop ? g.at(s).body : 0; inner != 0; inner = g.at(inner).next)
      if (g.at(inner).sends == message::exchange) grid = g.at(inner).container;
    if (grid != 0) {
      halo_deepener deepener(g, s, grid);
      if (deepener.applies()) {
        kept.append(deepener.deepen());
        continue;
      }
    }
    if (g.at(s).kind != act::map) g.change_lists(s, [&](id inner) { return deepen_halos_in(g, inner); });
    kept.push(s);
  }
  return g.chain(kept);
}

constexpr void deepen_halos(sdfg& g) {
  if (g.requests != 0) g.body = deepen_halos_in(g, g.body);
}

}  // namespace sdfgxx::detail
