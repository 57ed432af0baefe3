// Which values and which control flow are the same on all the ranks of a communicator.
//
// Constants are, and what a collective gives to all. An argument's cells and the rank are not. Sizes and scalars may
// be: each such formula is an *assumption*, which the ranks can compare when a call begins.
#pragma once

#include "sdfgxx/analysis/communication/touches.hpp"
#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/interval.hpp"

namespace sdfgxx::detail {

// A bit for each assumption that something needs in order to be the same everywhere.
using doubts = uint64_t;
inline constexpr doubts may_differ = doubts{1} << 63;

class doubt_finder {
 public:
  list<id> assumptions;

  constexpr doubt_finder(sdfg& graph, id communicator)
      : g(graph), communicator_(communicator), of_statements_(graph.statements.size()) {
    do {
      has_changed_ = false;
      cells_ = list<doubts>(g.containers.size());
      for (id c = 1; c < g.containers.size(); ++c) {
        const container& own = g.containers[c];
        if (own.kind == role::input || own.kind == role::inout || own.persistent || own.group != 0)
          cells_[g.owner(c)] = may_differ;
      }
      walk_list(g.body, 0, false);
    } while (has_changed_);
  }

  // That all ranks come to the statement together.
  constexpr doubts reaching(id s) const { return of_statements_[s].reaching; }
  // That they take the same side of a branch, or as many turns of a loop.
  constexpr doubts deciding(id s) const { return of_statements_[s].deciding; }
  // That a read gives them the same.
  constexpr doubts reading(id s) const { return of_statements_[s].reading; }

  // If it `ignores_results`, those count as the same everywhere.
  constexpr doubts about(id formula, bool ignores_results = false) {
    doubts found = 0;
    id_map seen;
    for (list<id> unseen(&formula, 1); !unseen.empty() && found < may_differ;) {
      const id n = unseen.back();
      unseen.pop();
      const node own = g[n];
      if (own.kind <= op::constant || own.kind == op::counter || !seen.visit(n)) continue;
      if (own.kind == op::result) {
        found |= ignores_results ? 0 : reading(static_cast<id>(own.immediate));
      } else if (own.kind == op::parameter || (own.kind != op::tuple && is_known_at_entry(g, n))) {
        found |= about_entry_value(n);
      } else {
        for (const id operand : {own.a, own.b, own.c}) unseen.push(operand);
      }
    }
    return found;
  }

 private:
  struct statement_doubts {
    doubts reaching = 0, deciding = 0, reading = 0;  // A label's `deciding` is that of the jumps to it.
    list<doubts> cells;                              // With which control comes back to a loop, or jumps to a label.
  };

  constexpr doubts assume(id formula) {
    int position = 0;
    while (position < assumptions.size() && assumptions[position] != formula) ++position;
    if (position == assumptions.size() && position < 63) assumptions.push(formula);
    return doubts{1} << position;
  }

  // 0 if it is made of constants and of the communicator's shape, 2 if it holds a rank's place, and else 1.
  constexpr int variety_of(id formula) const {
    const node& own = g[formula];
    if (own.kind <= op::constant) return 0;
    if (own.kind != op::parameter)
      return static_cast<int>(larger(variety_of(own.a), larger(variety_of(own.b), variety_of(own.c))));
    const id c = static_cast<id>(own.immediate), group = g.containers[c].communicator;
    if (group != communicator_) return 1;
    const bool is_coord = c >= coord_symbol(group, 0) && (c - coord_symbol(group, 0)) % 3 == 0;
    return c == rank_symbol(group) || is_coord ? 2 : 0;
  }

  constexpr doubts about_entry_value(id formula) {
    const int variety = variety_of(formula);
    return variety == 0 ? 0 : variety == 1 ? assume(formula) : may_differ;
  }

  constexpr void raise(doubts& kept, doubts more) {
    has_changed_ = has_changed_ || (more & ~kept) != 0;
    kept |= more;
  }

  constexpr void keep_cells_for(id s) {
    list<doubts>& kept = of_statements_[s].cells;
    if (kept.empty()) kept = list<doubts>(cells_.size());
    for (int c = 0; c < cells_.size(); ++c) raise(kept[c], cells_[c]);
  }

  constexpr void join(const list<doubts>& other) {
    for (int c = 0; c < other.size(); ++c) cells_[c] |= other[c];
  }

  // What a jump may skip or repeat is as doubtful as the jump.
  constexpr void walk_list(id first, doubts around, bool in_map) {
    list<id> jumped_to;
    for (id s = first; s != 0; s = g.at(s).next) {
      if (g.at(s).backward) around |= deciding(s);
      doubts reached = around;
      for (id& label : jumped_to) {
        if (label == s) label = 0;
        reached |= deciding(label);
      }
      list<id> exits;
      if (g.at(s).kind >= act::jump && g.at(s).kind != act::map) exits = exits_of(g, s);
      for (const id label : exits)
        if (g.at(s).is_loop()) raise(of_statements_[s].deciding, deciding(label));
      walk(s, reached, in_map);
      jumped_to.append(exits);
    }
  }

  constexpr void walk(id s, doubts reached, bool in_map) {
    const statement own = g.at(s);
    of_statements_[s].reaching = reached;
    const id owner = g.owner(own.container);
    const bool is_ordered_by_chance = in_map && own.is_write();
    if (own.result != 0)
      raise(of_statements_[s].reading, is_ordered_by_chance ? may_differ : cells_[owner] | about(own.index));
    if (own.is_write()) write(own, reached, in_map);
    if (own.kind == act::call) call(own, reached);
    if (own.kind == act::label) join(of_statements_[s].cells);
    if (own.kind == act::jump) {
      raise(of_statements_[own.other].deciding, reached);
      if (!in_map) keep_cells_for(own.other);
    }
    if (own.kind >= act::branch) walk_inside(s, reached, in_map || own.kind == act::map);
  }

  // Threads may add up floating terms in another order on each rank.
  constexpr void write(const statement& s, doubts reached, bool in_map) {
    const container& target = g.containers[s.container];
    const bool replaces = s.kind == act::store && target.rank == 0 && target.group == 0 && !in_map;
    doubts& kept = cells_[g.owner(s.container)];
    if (replaces) kept = 0;
    if (s.kind == act::accumulate && in_map && !is_integer(target.type)) kept = may_differ;
    for (const id formula : {s.value, s.index, s.combine})
      if (kept < may_differ) kept |= reached | about(formula);
  }

  constexpr void call(const statement& s, doubts reached) {
    if (s.sends >= message::wait) return;
    const bool gives_to_all =
        s.sends == message::allreduce || s.sends == message::broadcast || s.sends == message::allgather;
    for (const call_buffer& buffer : buffers_of(g, s)) {
      if (!buffer.is_written) continue;
      doubts& kept = cells_[g.owner(buffer.container)];
      if (gives_to_all && is_whole(view_in(g, s, 0))) kept = 0;
      // Another communicator stands for the assumption that these ranks all belong to one such.
      kept |=
          !gives_to_all ? may_differ : reached | (s.container == communicator_ ? 0 : assume(g.parameter(s.container)));
      if (gives_to_all && !is_whole(view_in(g, s, 0))) kept |= about(s.index);
    }
  }

  constexpr bool is_whole(const region_of<id>& view) {
    const container own = g.containers[view.container];
    id cells = g.integer(1);
    for (const id extent : g.items(own.extents)) cells = product_of(g, cells, extent);
    return own.group == 0 && cells == cells_of(g, view);
  }

  constexpr void walk_inside(id s, doubts reached, bool in_map) {
    const statement own = g.at(s);
    raise(of_statements_[s].deciding, about(own.is_loop() ? g.count_of(own.value) : own.value));
    if (own.is_loop() && own.kind != act::map) join(of_statements_[s].cells);
    list<doubts> before;
    if (!in_map) before = cells_;
    walk_list(own.body, reached | deciding(s), in_map);
    if (own.is_loop() && own.kind != act::map) keep_cells_for(s);
    if (!in_map) std::swap(before, cells_);
    walk_list(own.otherwise, reached | deciding(s), in_map);
    join(before);
  }

  sdfg& g;
  id communicator_;
  list<statement_doubts> of_statements_;
  list<doubts> cells_;  // By owner.
  bool has_changed_ = false;
};

}  // namespace sdfgxx::detail
