// Lowers accumulations. One whose cell stays put during a map piles up in a register, which is added to the cell after.
#pragma once

#include "sdfgxx/analysis/reductions.hpp"
#include "sdfgxx/ir/operators.hpp"
#include "sdfgxx/ir/rewriter.hpp"
#include "sdfgxx/passes/lower/invariants.hpp"

namespace sdfgxx::detail {

class accumulation_lowering : public invariant_lowering {
 public:
  using invariant_lowering::invariant_lowering;

 protected:
  struct pile {
    id statement = 0, identity = 0;
    slot total = 0;
    slot seen = 0;   // Until a term comes, the cell need not exist. With no identity, each lane has a flag of its own.
    int spares = 0;  // Registers that take turns with `total`. Their slots follow it.

    constexpr slot part(int number) const { return total + number * bank_count; }
  };

  // Returns how many piles there were before.
  constexpr int open_piles(id map, bool is_vector_loop) {
    const int outer = piles_.size();
    list<id> members;
    collect_accumulations(g.at(map).body, g.at(map).kind == act::repeat, members);
    if (!is_vector_loop && members.empty()) return outer;
    const list<id> holdable = holdable_in(g, map);
    const int spares = is_vector_loop && !holdable.empty() ? spares_for(map, holdable.size()) : 0;
    for (const id s : holdable) {
      const statement own = g.at(s);
      const id identity = is_narrow_real(g[own.combine].type) ? 0 : identity_of(g, own.combine);
      const bool pays = is_vector_loop || (identity != 0 && !is_in_slot(own.container) && members.contains(s));
      if (pays && pile_of_[s] == 0)
        pile_of_.set(s, pile_for(s, identity, outer, is_vector_loop || in_vector(), spares) + 1);
    }
    return outer;
  }

  // Ends a turn of a vector loop. Returns after how many turns every register is back in its place.
  constexpr int rotate_piles(int outer) {
    int period = 1;
    for (int i = outer; i < piles_.size(); ++i) {
      const pile own = piles_[i];
      if (own.spares == 0) continue;
      period = own.spares + 1;
      const slot newest = emit({.kind = code::assign, .to = fresh_in(bank_of(own.total)), .a = own.total});
      for (int part = 0; part <= own.spares; ++part)
        emit({.kind = code::assign, .to = own.part(part), .a = part < own.spares ? own.part(part + 1) : newest});
    }
    return period;
  }

  // Leaves one term in each vector pile, while formulas can still be lowered for the loop's lanes.
  constexpr void fold_piles(int outer) {
    for (int i = outer; i < piles_.size(); ++i) {
      if (piles_[i].identity == 0) continue;
      const id combine = g.at(piles_[i].statement).combine;
      const scalar type = g[combine].type;
      const slot all = value(joined_parts(piles_[i], combine, 0, piles_[i].spares + 1));
      instruction head{code::fold, op::none, type, fresh(type), all, fresh(type, true), fresh(type, true)};
      const id left = stand_in(type, head.b), right = stand_in(type, head.c);
      nest(head, [&] { head.d = value(combined(g, combine, left, right)); });
      piles_[i].total = head.to;
    }
  }

  constexpr void close_piles(int outer) {
    for (; piles_.size() > outer; piles_.pop()) {
      const pile own = piles_.back();
      const statement s = g.at(own.statement);
      const scalar type = g[s.combine].type;
      if (own.identity != 0) {
        when(own.seen, 1, [&] { accumulate_now(s, stand_in(type, own.total)); });
        continue;
      }
      instruction head{.kind = code::each_lane, .to = fresh(scalar::i64), .mask = own.seen, .guarded = true};
      nest(head, [&] {
        accumulate_now(s, stand_in(type, emit({code::extract, op::none, type, fresh(type), own.total, head.to})));
      });
    }
  }

  // Returns the slot of the old value, for a fetch.
  constexpr slot accumulate(id s) {
    const statement own = g.at(s);
    if (pile_of_[s] == 0) return accumulate_now(own, own.value);
    const pile held = piles_[pile_of_[s] - 1];
    const id total = combined(g, own.combine, stand_in(g[own.combine].type, held.total), own.value);
    if (held.identity != 0) {
      update(held.total, total);
    } else {
      value(own.value);
      const id seen = stand_in(scalar::boolean, held.seen);
      guard(seen, true, [&] { update(held.total, total); });
      guard(seen, false, [&] { update(held.total, own.value); });
    }
    update(held.seen, g.truth(true));
    return 0;
  }

 private:
  // Those outside inner loops, which have piles of their own.
  constexpr void collect_accumulations(id first, bool in_branches_too, list<id>& into) const {
    for (id s = first; s != 0; s = g.at(s).next) {
      if (g.at(s).kind == act::accumulate) into.push(s);
      if (g.at(s).kind != act::branch || !in_branches_too) continue;
      collect_accumulations(g.at(s).body, true, into);
      collect_accumulations(g.at(s).otherwise, true, into);
    }
  }

  // A short turn would wait for the floating operation of the turn before.
  constexpr int spares_for(id map, int piles) const {
    id_map seen;
    int cost = 0;
    for (id s = g.at(map).body; s != 0; s = g.at(s).next) {
      if (g.at(s).kind >= act::check || g[g.at(s).value].weight > heaviest_searched) return 0;
      cost += 1 + cost_in_each_turn(g.at(s).value, g[g.at(map).value].varies, seen);
      if (cost > cost_of(op::exp)) return 0;
    }
    return cost <= 10 && piles <= 2 ? 3 : piles <= 4 ? 1 : 0;
  }

  constexpr int cost_in_each_turn(id n, level_mask loop, id_map& seen) const {
    const node& own = g[n];
    if (!own.data || (own.varies & loop) == 0 || !seen.visit(n)) return 0;
    int cost = works_lane_by_lane(g, own) ? cost_of(op::exp) : cost_of(own.kind);
    for (const id operand : {own.a, own.b, own.c}) cost += cost_in_each_turn(operand, loop, seen);
    return cost;
  }

  constexpr id joined_parts(const pile& own, id combine, int first, int count) {
    if (count == 1) return stand_in(g[combine].type, own.part(first));
    const id left = joined_parts(own, combine, first, count / 2);
    return combined(g, combine, left, joined_parts(own, combine, first + count / 2, count / 2));
  }

  constexpr int pile_for(id s, id identity, int outer, bool vector, int spares) {
    const statement own = g.at(s);
    for (int i = outer; i < piles_.size(); ++i)
      if (g.at(piles_[i].statement).container == own.container && g.at(piles_[i].statement).index == own.index)
        return i;
    const scalar type = g[own.combine].type;
    const pile made{s, identity, fresh(type, vector), fresh(scalar::boolean, identity == 0),
                    identity != 0 && is_real(type) ? spares : 0};
    for (int part = 0; part <= made.spares && identity != 0; ++part)
      emit({.kind = code::assign, .to = part == 0 ? made.total : fresh(type, true), .a = one_value(identity)});
    emit({.kind = code::assign, .to = made.seen});
    return piles_.push(made);
  }

  constexpr void update(slot holder, id n) {
    const instruction assign{.kind = code::assign, .to = holder, .a = value(n)};
    emit(is_vector(holder) ? masked(assign) : assign);
  }

  // What the kernel has planned for a container that its workers share, if anything.
  constexpr reduction reduction_of(id c) const {
    if (kernel_ < 0) return {};
    const kernel& own = p.made.kernels[kernel_];
    for (int i = own.first_reduction; i < own.first_reduction + own.reductions; ++i)
      if (p.made.reductions[i].container == c) return p.made.reductions[i];
    return {};
  }

  constexpr slot accumulate_now(const statement& s, id term) {
    const reduction shared = reduction_of(s.container);
    const bool marks_cells = shared.merge >= 0 && !shared.has_identity;
    if (in_vector() && !is_per_lane(s.container) &&
        (shared.may_be_atomic || marks_cells || !lane_pattern_of(g, s, lane_counter_).are_distinct))
      return accumulate_by_lanes(s, term);
    value(term);
    if (!shared.may_be_atomic || (version_ == version::fast_scalar && shared.merge >= 0))
      return accumulate_alone(s, term, marks_cells);
    const scalar type = g[s.combine].type;
    const slot old = fresh(type);
    const slot is_atomic = emit_at_start({.kind = code::is_atomic, .to = fresh(scalar::boolean), .entry = s.container});
    instruction head = located(s, {.kind = code::atomic_update, .to = old});
    when(is_atomic, 0, [&] { emit({.kind = code::assign, .to = old, .a = accumulate_alone(s, term, marks_cells)}); });
    const bool counts = is_integer(type) && type != scalar::boolean && s.combine == operator_for(g, op::add, type);
    head.immediate = counts ? atomic_sum : 0;
    const id operand = counts ? term : combined(g, s.combine, stand_in(type, old), term);
    when(is_atomic, 1, [&] { nest(head, [&] { head.c = one_value(operand); }); });
    return old;
  }

  constexpr slot accumulate_by_lanes(const statement& s, id term) {
    const slot olds = s.result != 0 ? fresh(g[s.result].type, true) : 0;
    for_each_lane(operands_of(s, term), [&] {
      const slot old = accumulate_now(s, term);
      if (olds != 0) emit({.kind = code::insert, .to = olds, .a = old, .b = lane_});
    });
    return olds;
  }

  constexpr slot accumulate_alone(const statement& s, id term, bool marks_cells) {
    slot old = 0;
    const auto combine = [&] {
      old = read_cell(s);
      store_cell(s, combined(g, s.combine, stand_in(g[s.combine].type, old), term));
    };
    if (marks_cells) {
      const slot is_first = emit(located(s, {.kind = code::first_term, .to = fresh(scalar::boolean)}));
      when(is_first, 1, [&] { store_cell(s, term); });
      when(is_first, 0, combine);
    } else {
      combine();
    }
    return old;
  }

  list<pile> piles_;
  id_map pile_of_;  // By statement, plus one.
};

}  // namespace sdfgxx::detail
