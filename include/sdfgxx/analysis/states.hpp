// Cuts the statements outside maps into states. Within a state only dataflow orders the work, so a boundary stands at
// control flow, and between conflicting accesses that dataflow does not order.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/slice.hpp"
#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

enum class boundary : std::uint8_t { start, control_flow, write_after_write, write_after_read };

struct state {
  boundary reason = boundary::start;
  id container = 0;  // That the conflict is on.
  list<id> statements;
};

class state_cutter {
 public:
  constexpr explicit state_cutter(const sdfg& graph) : g(graph) { states_.push({}); }

  constexpr list<state> cut() {
    cut_list(g.body);
    if (states_.size() > 1 && states_.back().statements.empty()) states_.pop();
    return states_;
  }

 private:
  // A statement of the current state, and those that its inputs come from.
  struct step {
    id statement = 0;
    effects does;
    id_set sources;
  };

  constexpr void cut_list(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement& own = g.before_time_tiles(s);
      if (own.is_access() || own.kind == act::map || own.kind == act::call || own.heads == purpose::library) {
        add(s);
      } else if (own.kind >= act::label || own.kind == act::bind || own.kind == act::swap) {
        for (const id inner : {own.body, own.otherwise}) {
          open(boundary::control_flow, 0);
          cut_list(inner);
        }
        open(boundary::control_flow, 0);
      }
    }
  }

  constexpr void open(boundary reason, id container) {
    if (!states_.back().statements.empty()) states_.push({reason, container, {}});
    steps_ = {};
  }

  constexpr step step_for(id s) const {
    step next{s, effects_of(g, s), {}};
    const statement& own = g.at(s);
    for (const call_buffer& buffer : buffers_of(g, own)) {
      (buffer.is_written ? next.does.writes : next.does.reads).insert(g.owner(buffer.container));
      if (own.sends == message::wait) next.does.reads.insert(g.owner(buffer.container));
    }
    for (const id access : next.does.accesses)
      if (g.at(access).kind == act::accumulate) next.does.reads.insert(g.owner(g.at(access).container));
    return next;
  }

  // The reads of this state whose results `s` uses.
  constexpr slice inputs_of(id s) const {
    list<id> candidates;
    for (const step& earlier : steps_)
      if (g.at(earlier.statement).result != 0) candidates.push(earlier.statement);
    if (!candidates.empty()) g.collect_tree(s, candidates);
    slice used(g, candidates);
    for (const id inner : candidates)
      if (g.at(inner).result == 0) used.need(inner);
    return used;
  }

  constexpr void add(id s) {
    step next = step_for(s);
    const slice used = inputs_of(s);
    for (const step& earlier : steps_) {
      if (!used.has(earlier.statement) && earlier.does.writes.shared_with(next.does.reads) == 0) continue;
      next.sources.insert(earlier.statement);
      next.sources.insert(earlier.sources);
    }
    for (int i = steps_.size() - 1; i >= 0; --i) {
      if (next.sources.contains(steps_[i].statement)) continue;
      const id rewritten = steps_[i].does.writes.shared_with(next.does.writes);
      const id overwritten = steps_[i].does.reads.shared_with(next.does.writes);
      if (rewritten == 0 && overwritten == 0) continue;
      open(rewritten != 0 ? boundary::write_after_write : boundary::write_after_read,
           rewritten != 0 ? rewritten : overwritten);
      break;
    }
    states_.back().statements.push(s);
    steps_.push(next);
  }

  const sdfg& g;
  list<state> states_;
  list<step> steps_;
};

}  // namespace sdfgxx::detail
