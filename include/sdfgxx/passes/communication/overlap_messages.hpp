// Moves each start up, with the statements that it needs, and each wait down, with those that need it. Starts keep
// their order, so that all ranks agree. It runs before fusion, which would tie the other work to the message's own.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/gpu/sides.hpp"
#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

// What moves together, and what it may not pass.
struct convoy {
  effects does;
  result_uses uses;
  list<id> gives;
  bool starts = false, works = false;

  constexpr convoy(const sdfg& g, id s) { add(g, s); }

  constexpr void add(const sdfg& g, id root) {
    for (const id s : g.tree(root)) {
      const statement& own = g.at(s);
      uses.add(g, own);
      starts = starts || is_start(own.sends);
      works = works || own.is_loop();
      if (own.is_access()) (own.kind == act::read ? does.reads : does.writes).insert(g.owner(own.container));
      if (own.kind == act::declare) does.writes.insert(g.owner(own.container));
      for (const call_buffer& buffer : buffers_of(g, own))
        (buffer.is_written || own.sends > message::wait ? does.writes : does.reads).insert(g.owner(buffer.container));
      const bool is_barrier = own.sends == message::barrier || (own.sends == message::wait && own.value == 0);
      does.fixed = does.fixed || is_barrier || own.kind == act::bind || own.kind == act::swap ||
                   own.kind == act::check || (own.kind == act::call && own.sends == message::none);
    }
    const statement& own = g.at(root);
    does.fixed = does.fixed || own.kind == act::label || (own.kind >= act::jump && !exits_of(g, root).empty());
    if (own.result != 0) gives.push(own.result);
  }

  constexpr bool is_tied_to(const convoy& other) const {
    for (const id result : gives)
      if (other.uses.has(result)) return true;
    for (const id result : other.gives)
      if (uses.has(result)) return true;
    return does.conflict_with(other.does) != 0;
  }
};

class message_mover {
 public:
  constexpr explicit message_mover(sdfg& graph) : g(graph) {}

  constexpr id move_in(id first) {
    list<id> members = g.members(first);
    const list<id> as_written = members;
    for (const id s : as_written)
      if (g.at(s).kind != act::map) g.change_lists(s, [&](id inner) { return move_in(inner); });
    for (const id s : as_written)
      if (is_start(g.at(s).sends)) move(members, s, -1);
    for (int i = as_written.size() - 1; i >= 0; --i)
      if (g.at(as_written[i]).sends == message::wait) move(members, as_written[i], 1);
    return g.chain(members);
  }

 private:
  static constexpr int farthest = 64;  // Keeps the pass linear.

  // It goes only as far as the last statement that is worth passing, since a message between two maps keeps them apart.
  constexpr void move(list<id>& members, id mover, int way) {
    int from = 0;
    while (members[from] != mover) ++from;
    convoy moving(g, mover);
    list<id> carried(&mover, 1), passed;
    int carried_count = 0, passed_count = 0;
    for (int i = from + way; !moving.does.fixed && i >= 0 && i < members.size() && (i - from) * way <= farthest;
         i += way) {
      const convoy next(g, members[i]);
      const bool is_tied = moving.is_tied_to(next);
      if (next.does.fixed || (next.starts && (way < 0 || is_tied))) break;
      if (is_tied && g.at(members[i]).sends == message::wait && way < 0) break;
      if (is_tied) moving.add(g, members[i]);
      (is_tied ? carried : passed).push(members[i]);
      if (is_tied || !(next.works || next.starts || (way < 0 && g.at(members[i]).sends == message::wait))) continue;
      carried_count = carried.size();
      passed_count = passed.size();
    }
    for (int i = 0; i < passed_count; ++i) members[from + way * i] = passed[i];
    for (int i = 0; i < carried_count; ++i) members[from + way * (passed_count + i)] = carried[i];
    if (passed_count != 0)
      g.notes.push({way < 0 ? verdict::started_early : verdict::waited_late, mover, passed[passed_count - 1]});
  }

  sdfg& g;
};

constexpr void overlap_messages(sdfg& g) {
  if (g.requests != 0 && g.overlaps) g.body = message_mover(g).move_in(g.body);
}

}  // namespace sdfgxx::detail
