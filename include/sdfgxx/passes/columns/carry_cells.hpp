// Where each turn of a loop reads a cell that the turn before has read or stored, hands it on in a variable instead.
#pragma once

#include "sdfgxx/analysis/columns.hpp"
#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

class cell_carrier {
 public:
  constexpr cell_carrier(sdfg& graph, id loop)
      : g(graph), loop_(loop), counter_(g.at(loop).value), members_(g.members(g.at(loop).body)) {}

  // Returns what takes the place of the loop, and holds it.
  constexpr id carry() {
    const list<handover> found = find_handovers();
    if (found.empty() || !may_read_ahead(g, g.tree(loop_))) return loop_;
    const place where = g.at(loop_).where;
    builder code(g, g.level_of(counter_), where);
    rewriter at_start(g);
    at_start.replace(counter_, g.integer(0));
    for (const handover& next : found) {
      const id first = code.read(g.at(next.read).container, at_start(g.at(next.read).index));
      const id variable = code.variable(first);
      g.at(next.read).container = variable;
      g.at(next.read).index = 0;
      members_.push(g.add({.kind = act::store, .container = variable, .value = next.value, .where = where}));
    }
    g.at(loop_).body = g.chain(members_);
    g.at(loop_).next = 0;
    rewriter(g).update(loop_, code.depth());
    code.adopt(loop_);
    const id has_turns = is_less(g, g.integer(0), g.count_of(counter_)), body = code.close();
    return g.add({.kind = act::branch, .value = has_turns, .body = body, .where = where});
  }

 private:
  static constexpr int most_carried = 16;  // More would not stay in registers.

  struct handover {
    id read = 0, value = 0;
  };

  constexpr list<handover> find_handovers() {
    list<handover> found;
    rewriter one_later(g);
    one_later.replace(counter_, shifted(g, counter_, 1));
    for (const id s : members_) {
      const statement read = g.at(s);
      if (read.kind != act::read || read.blind || g[read.index].data || !moves_with(g, read.index, counter_)) continue;
      if (g.containers[read.container].depth > g.level_of(counter_) || found.size() == most_carried) continue;
      const id next_cell = one_later(read.index), source = last_access(read.container, next_cell);
      if (source == 0 || is_overwritten(read.container, read.index, 0, s)) continue;
      if (is_overwritten(read.container, next_cell, source, 0)) continue;
      found.push({s, g.at(source).kind == act::read ? g.at(source).result : g.at(source).value});
    }
    return found;
  }

  constexpr id last_access(id c, id index) const {
    id last = 0;
    for (const id s : members_)
      if (g.at(s).container == c && g.at(s).index == index && g.at(s).kind <= act::store) last = s;
    return last;
  }

  // Whether a statement between these two members may write the cell. None stands for that end of the body.
  constexpr bool is_overwritten(id c, id index, id after, id before) const {
    for (id member = after != 0 ? g.at(after).next : members_[0]; member != before; member = g.at(member).next)
      for (const id s : g.tree(member)) {
        const statement& write = g.at(s);
        if (!write.is_write() || g.owner(write.container) != g.owner(c)) continue;
        if (write.container != c || !are_apart(g, write.index, index)) return true;
      }
    return false;
  }

  sdfg& g;
  id loop_, counter_;
  list<id> members_;
};

}  // namespace sdfgxx::detail
