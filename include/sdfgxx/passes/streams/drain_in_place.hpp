// Where a stream is filled only to be drained, and all that can be pushed surely fits, pushes go straight to the array.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/outer_bounds.hpp"
#include "sdfgxx/analysis/prover.hpp"
#include "sdfgxx/ir/streams.hpp"
#include "sdfgxx/passes/remove_dead_code.hpp"

namespace sdfgxx::detail {

class drain_remover {
 public:
  // The drain, if it is one, follows the statements `before` in its list.
  constexpr drain_remover(sdfg& graph, const list<id>& before, id map) : g(graph), before_(before), map_(map) {}

  constexpr bool applies(const list<int>& reads) {
    if (!finds_columns(reads)) return false;
    int start = 0;
    while (start < before_.size() && !starts_empty(before_[start])) ++start;
    if (start == before_.size()) return false;
    id pushes = g.integer(0);
    for (int i = start + 1; i < before_.size(); ++i) {
      has_begun_ = has_begun_ || touches(g, before_[i], columns_[0]);
      for (const id s : g.tree(before_[i]))
        if (stands_in_the_way(g.at(s))) return false;
      const id more = most_pushes(before_[i]);
      if (more == 0) return false;
      pushes = sum_of(g, pushes, more);
    }
    return fits(pushes, columns_[0]) && all_fit(pushes);
  }

  constexpr void remove() {
    for (const id member : before_) {
      for (const id s : g.tree(member)) {
        statement& own = g.at(s);
        if (own.kind == act::store && arrays_[own.container] != 0) own.container = arrays_[own.container];
        if (is_own_check(own)) own.kind = act::none;
      }
    }
    g.at(map_).kind = act::none;
    g.notes.push({verdict::compacted, map_, 0, count_});
  }

 private:
  // Each field must go as it is to a whole array of its own, and nowhere else.
  constexpr bool finds_columns(const list<int>& reads) {
    const node held = g[g.count_of(g.at(map_).value)];
    if (held.kind != op::result) return false;
    count_ = g.at(static_cast<id>(held.immediate)).container;
    const id position = g.prepend(g.at(map_).value, 0);
    for (id s = g.at(map_).body; s != 0; s = g.at(g.at(s).next).next) {
      const statement &read = g.at(s), &store = g.at(read.next);
      if (read.kind != act::read || !g.containers[read.container].is_column || reads[read.container] != 1) return false;
      if (store.kind != act::store || store.value != read.result || store.index != position) return false;
      if (g.containers[store.container].group != 0 || filled_.contains(store.container)) return false;
      columns_.push(read.container);
      arrays_.set(read.container, store.container);
      filled_.insert(store.container);
    }
    return !columns_.empty();
  }

  constexpr bool starts_empty(id s) const { return g.at(s).kind == act::declare && g.at(s).container == count_; }

  constexpr bool is_own_check(const statement& s) const {
    return s.kind == act::check && (s.about == demand::drain ? s.other == count_ : stream_of(g, s) == count_);
  }

  // Once the pushes have begun, nothing may see the arrays, nor end the call before the drain.
  constexpr bool stands_in_the_way(const statement& s) const {
    if (s.kind == act::label || is_own_check(s)) return s.kind == act::label;
    if (s.is_write() && (s.container == count_ || arrays_[s.container] != 0))
      return stream_of(g, s) != count_ && (has_begun_ || !g.is_constant(s.value, 0));
    return has_begun_ && (filled_.contains(s.container) || (act::bind <= s.kind && s.kind <= act::jump));
  }

  // None if there is no bound.
  constexpr id most_pushes(id s) {
    const statement own = g.at(s);
    if (own.kind < act::branch) return g.integer(own.kind == act::accumulate && own.container == count_ ? 1 : 0);
    const id in_body = most_pushes_in(own.body), otherwise = most_pushes_in(own.otherwise);
    if (in_body == 0 || otherwise == 0) return 0;
    if (own.kind == act::branch || g.is_constant(in_body, 0)) return greater_of(g, in_body, otherwise);
    if (own.kind == act::repeat) return 0;
    const id turns = outer_bounds(g, g.level_of(g.at(map_).value)).highest(g.count_of(own.value));
    return turns != 0 ? product_of(g, at_least(g, turns, 0), in_body) : 0;
  }

  constexpr id most_pushes_in(id first) {
    id total = g.integer(0);
    for (id s = first; s != 0 && total != 0; s = g.at(s).next) {
      const id more = most_pushes(s);
      total = more != 0 ? sum_of(g, total, more) : 0;
    }
    return total;
  }

  constexpr bool fits(id pushes, id c) {
    prover proof(g);
    proof.assume(is_at_most(g, g.integer(0), g.extent(c, 0)));
    return proof.holds(is_at_most(g, pushes, g.extent(c, 0)));
  }

  constexpr bool all_fit(id pushes) {
    for (const id c : columns_)
      if (!fits(pushes, arrays_[c])) return false;
    return true;
  }

  sdfg& g;
  const list<id>& before_;
  id map_;
  id count_ = 0;
  list<id> columns_;
  id_map arrays_;  // By column.
  id_set filled_;
  bool has_begun_ = false;
};

constexpr void remove_drains_in(sdfg& g, id first, const list<int>& reads) {
  list<id> before;
  for (const id s : g.members(first)) {
    remove_drains_in(g, g.at(s).body, reads);
    remove_drains_in(g, g.at(s).otherwise, reads);
    if (g.at(s).kind == act::map) {
      drain_remover remover(g, before, s);
      if (remover.applies(reads)) remover.remove();
    }
    if (g.at(s).kind != act::none) before.push(s);
  }
}

constexpr void drain_in_place(sdfg& g) {
  if (!g.has_streams) return;
  remove_drains_in(g, g.body, count_accesses(g, false));
  remove_dead_code(g);
}

}  // namespace sdfgxx::detail
