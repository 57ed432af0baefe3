// Turns jumps into flags and branches, so that every list can be run backward.
//
// A loop that could be left gets an `index`, which ends it if it holds after a turn, and an `other`: the read, just
// after it, of how many turns it took.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

class jump_remover {
 public:
  constexpr explicit jump_remover(sdfg& graph) : g(graph) {}

  constexpr id convert(id first, int depth) {
    builder code(g, depth, g.at(first).where);
    list<id> exits;
    convert_list(code, first, exits);
    return code.close();
  }

 private:
  // `exits` gains the labels outside the list that it may be on its way to.
  constexpr void convert_list(builder& code, id first, list<id>& exits) {
    const list<id> members = g.members(first);
    for (const id s : members) {
      if (g.at(s).kind != act::label) continue;
      flags_.set(s, code.variable(g.truth(false)));
      loops_around_.set(s, stops_.size());
    }
    convert_range(code, members, 0, members.size(), exits);
  }

  constexpr void convert_range(builder& code, const list<id>& members, int at, int end, list<id>& exits) {
    list<id> pending;
    while (at < end) {
      int next_label = at;
      while (next_label < end && !pending.empty() && !pending.contains(members[next_label])) ++next_label;
      if (next_label > at) {
        const id is_leaving = any_flag(code, pending);
        code.when(negation(g, is_leaving), [&] { convert_range(code, members, at, next_label, pending); });
        at = next_label;
      } else {
        convert_statement(code, members[at++], pending);
      }
    }
    for (const id label : pending)
      if (!exits.contains(label)) exits.push(label);
  }

  // A flag of the turn's own stands for all that lies outside it, so that no turn depends on one before.
  constexpr id any_flag(builder& code, const list<id>& labels) {
    id any = g.truth(false);
    for (const id label : labels) {
      const id is_set = code.read(loops_around_[label] < stops_.size() ? stops_.back() : flags_[label]);
      any = either(g, any, is_set);
    }
    return any;
  }

  constexpr void convert_statement(builder& code, id s, list<id>& pending) {
    const statement own = g.at(s);
    code.move_to(own.where);
    if (own.kind == act::label) {
      list<id> others;
      for (const id label : pending)
        if (label != s) others.push(label);
      pending = others;
    } else if (own.kind == act::jump) {
      code.store(flags_[own.other], 0, g.truth(true));
      for (int i = loops_around_[own.other]; i < stops_.size(); ++i) code.store(stops_[i], 0, g.truth(true));
      if (!pending.contains(own.other)) pending.push(own.other);
    } else if (own.kind == act::branch) {
      code.branch(
          own.value, [&] { convert_list(code, own.body, pending); },
          [&] { convert_list(code, own.otherwise, pending); });
    } else if (own.is_loop()) {
      convert_loop(code, s, pending);
    } else {
      g.at(s).next = 0;
      code.adopt(s);
    }
  }

  constexpr void convert_loop(builder& code, id s, list<id>& pending) {
    const statement own = g.at(s);
    const bool may_stop = !exits_of(g, s).empty();
    const id turns = may_stop ? code.variable(g.integer(0)) : 0;
    id stops = 0;
    const id made = code.loop(own.kind == act::map ? act::map : act::loop, g.count_of(own.value), [&](id) {
      if (!may_stop) return convert_list(code, own.body, pending);
      code.accumulate(turns, 0, g.integer(1));
      stops_.push(code.variable(g.truth(false)));
      convert_list(code, own.body, pending);
      stops = code.read(stops_.back());
      stops_.pop();
    });
    const id counted = may_stop ? static_cast<id>(g[code.read(turns)].immediate) : 0;
    statement& loop = g.at(made);
    loop = {loop.kind, 0, stops, loop.value, own.combine, 0, counted, 0, loop.body};
    loop.where = own.where;
    loop.hint = own.hint;
  }

  sdfg& g;
  id_map flags_, loops_around_;  // By label.
  list<id> stops_;               // Of the open loops that may stop.
};

constexpr void structure_jumps(sdfg& g) {
  for (const id s : g.everything(g.body))
    if (g.at(s).kind == act::label || g.at(s).kind == act::repeat)
      return void(g.body = jump_remover(g).convert(g.body, 0));
}

}  // namespace sdfgxx::detail
