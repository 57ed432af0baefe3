// Lowers a kernel's accumulations: onto a pile in a register, with an atomic operation, or as a read and a store.
#pragma once

#include "sdfgxx/analysis/gpu/contention.hpp"
#include "sdfgxx/passes/gpu/lower/cells.hpp"

namespace sdfgxx::detail {

class update_lowering : public cell_lowering {
 public:
  using cell_lowering::cell_lowering;

 protected:
  struct pile {
    list<id> statements{};
    slot total = 0;
    slot seen = 0;  // Until a term comes, a cell in memory need not exist. None if that does not matter.
  };

  list<id> contended_;  // The owners whose cells other threads may be updating.

  constexpr bool is_piled(id s) const { return total_of_[s] != 0; }

  // Those that a band further out has not taken.
  constexpr list<pile> open_piles(const list<id>& accumulations) {
    list<pile> piles;
    for (const id s : accumulations) {
      if (is_piled(s)) continue;
      const statement own = g.at(s);
      int same = 0;
      while (same < piles.size() && !has_same_cell(g.at(piles[same].statements[0]), own)) ++same;
      if (same == piles.size()) piles.push(start_pile(own));
      piles[same].statements.push(s);
      total_of_.set(s, piles[same].total);
      seen_of_.set(s, piles[same].seen);
    }
    return piles;
  }

  // Gives each thread of a team the pile of all.
  constexpr void join_pile(const pile& own, slot width) {
    combine_in({.kind = code::team_reduce, .to = own.total, .a = width, .mask = own.seen},
               g.at(own.statements[0]).combine);
  }

  constexpr void close_pile(const pile& own) {
    const statement s = g.at(own.statements[0]);
    const auto add = [&] { accumulate_now(s, own.total, false); };
    own.seen != 0 ? when(own.seen, 1, add) : add();
    for (const id piled : own.statements) total_of_.set(piled, 0);
  }

  // Returns the slot of the old value, for a fetch.
  constexpr slot accumulate(id s) {
    const statement own = g.at(s);
    const slot term = one_value(own.value), total = total_of_[s], seen = seen_of_[s];
    if (total == 0) return accumulate_now(own, term, own.result == 0);
    const auto add = [&] { assign(total, combination(own.combine, total, term)); };
    if (identity_for(own.combine) != 0) {
      add();
    } else {
      when(seen, 1, add);
      when(seen, 0, [&] { assign(total, term); });
    }
    if (seen != 0) set(seen, g.truth(true));
    return 0;
  }

  constexpr slot combination(id combine, slot old, slot term) {
    const scalar type = g[combine].type;
    const id left = stand_in(type, old);
    return one_value(combined(g, combine, left, stand_in(type, term)));
  }

  constexpr void combine_in(instruction head, id combine) {
    head.type = g[combine].type;
    head.b = fresh(head.type);
    head.c = fresh(head.type);
    nest(head, [&] { head.d = combination(combine, head.b, head.c); });
  }

 private:
  static constexpr bool has_same_cell(const statement& a, const statement& b) {
    return a.container == b.container && a.index == b.index;
  }

  constexpr id identity_for(id combine) { return is_narrow_real(g[combine].type) ? 0 : identity_of(g, combine); }

  constexpr pile start_pile(const statement& s) {
    const id identity = identity_for(s.combine);
    pile made{.total = fresh(g[s.combine].type)};
    if (identity != 0) set(made.total, identity);
    if (identity == 0 || !is_in_slot(s.container)) made.seen = copy_of(0);
    return made;
  }

  constexpr slot accumulate_now(const statement& s, slot term, bool may_aggregate) {
    if (is_in_slot(s.container) || !contended_.contains(g.owner(s.container))) {
      const slot old = read_cell(s);
      store_cell(s, combination(s.combine, old, term));
      return old;
    }
    const slot cell = emit(located(s.container, s.index, {.kind = code::locate, .to = fresh_in(pointer_bank)}));
    const slot old = copy_of(term);
    const bool is_same_in_all_lanes = ((g[s.combine].levels & ~placeholder_bit) >> level_) == 0;
    const bool is_sum = s.combine == operator_for(g, op::add, g[s.combine].type);
    const bool counts = is_sum && s.result != 0 && is_integer(g[s.combine].type) && g.is_constant(s.value);
    const int flags = (is_sum ? atomic_sum : 0) | (counts ? atomic_count : 0) |
                      (may_aggregate && is_same_in_all_lanes ? atomic_aggregate : 0);
    combine_in({.kind = code::atomic, .to = old, .a = cell, .immediate = flags}, s.combine);
    return old;
  }

  id_map total_of_, seen_of_;  // By statement.
};

}  // namespace sdfgxx::detail
