// Runs one list of statements forward, and keeps what their adjoints will read. It answers for the containers that are
// at home in the list. A read of one of those inside a statement gets the cheapest of these that is right:
//
//   the container as it was before the statement, or after it, which is copied only if something overwrites it;
//   a copy of the state that a branch or a turn began with, to which it then becomes home;
//   a tape, with a cell for each time that the read runs.
#pragma once

#include "sdfgxx/analysis/gradient/needs.hpp"
#include "sdfgxx/analysis/gradient/turn_state.hpp"
#include "sdfgxx/passes/gradient/checkpoints.hpp"

namespace sdfgxx::detail {

// What a branch or a loop needs to run again.
struct kept_state {
  checkpoints turns;
  list<id> containers;
  list<int> versions;  // For a branch.
};

class recorder {
 public:
  constexpr recorder(replayer& replay, const activity& flow, const list<id>& homed, int depth, bool is_in_a_map)
      : replay_(replay), g(replay.g), flow_(flow), homed_(homed), depth_(depth), is_in_a_map_(is_in_a_map) {}

  // Returns what each member keeps.
  constexpr list<kept_state> run(const list<id>& members) {
    list<list<access_site>> sites(members.size());
    for (int i = 0; i < members.size(); ++i) {
      sites[i] = sites_in(g, members[i]);
      for (const access_site& site : sites[i])
        if (g.at(site.statement).result != 0) last_reader_.set(g.at(site.statement).container, i + 1);
      for (const call_buffer& counts : buffers_of(g, g.at(members[i])))
        if (g.at(members[i]).sends == message::alltoallv) last_reader_.set(counts.container, i + 1);
    }
    list<kept_state> states(members.size());
    for (int i = 0; i < members.size(); ++i) run_member(members[i], i + 1, sites[i], states[i]);
    for (const id c : homed_) replay_.live[c] = 0;
    return states;
  }

 private:
  struct writes {
    list<id> containers;
    id_set by_calls;
  };

  struct later_reads {
    list<int> of_result, taped;  // Positions among the sites.
    id_set containers;
  };

  constexpr void run_member(id s, int position, const list<access_site>& sites, kept_state& state) {
    replay_.code.move_to(g.at(s).where);
    const bool is_compound = g.at(s).kind >= act::branch;
    const writes written = writes_of(s);
    later_reads later;
    if (is_compound) plan_reads(s, sites, written, state, later);
    bool is_needed = !is_compound || replay_.kind != run_kind::again;
    for (const id c : written.containers) {
      const bool is_last_word = last_reader_[c] < position + (is_compound ? 1 : 0) && !later.containers.contains(c);
      if (is_last_word && replay_.kind == run_kind::again) replay_.live[c] = 0;
      if (replay_.live[c] != 0) set_aside(c);
      is_needed = is_needed || replay_.live[c] != 0;
    }
    measure_turns(s, sites, written, later, !state.turns.carried.empty());
    for (const int read : later.taped) start_tape(sites[read]);
    if (is_needed) state.turns.empty() ? replay_.run(s) : state.turns.run_forward(replay_, s);
    for (const int read : later.taped) replay_.kept[sites[read].statement].is_recorded = false;
    for (const int read : later.of_result) keep_as_it_is(sites[read].statement);
    if (g.at(s).kind == act::declare) homed_.push(g.at(s).container);
  }

  constexpr writes writes_of(id root) const {
    writes found;
    const auto add = [&](id c) {
      if (homed_.contains(c) && !found.containers.contains(c)) found.containers.push(c);
    };
    for (const id s : g.tree(root)) {
      if (g.at(s).is_write()) add(g.at(s).container);
      for (const call_buffer& buffer : buffers_of(g, g.at(s))) {
        if (!buffer.is_written) continue;
        add(viewed_by(g, buffer.container));
        found.by_calls.insert(viewed_by(g, buffer.container));
      }
    }
    return found;
  }

  constexpr void plan_reads(id s, const list<access_site>& sites, const writes& written, kept_state& state,
                            later_reads& later) {
    list<int> changing;
    for (int i = 0; i < sites.size(); ++i) {
      const statement& own = g.at(sites[i].statement);
      if (own.kind != act::read || !homed_.contains(own.container)) continue;
      written.containers.contains(own.container) ? void(changing.push(i)) : keep_as_it_is(sites[i].statement);
    }
    if (changing.empty()) return;
    const adjoint_needs needs(g, flow_, g.tree(s));
    list<precedence> orders(sites.size());
    for (const int i : changing) {
      const statement own = g.at(sites[i].statement);
      if (!needs.has(own)) continue;
      orders[i] = written.by_calls.contains(own.container) ? precedence{true, true} : writes_around(g, sites, i);
      if (orders[i].before && orders[i].after && !written.by_calls.contains(own.container))
        keep_state(s, sites, own.container, state);
    }
    for (const int i : changing) {
      const id read = sites[i].statement, c = g.at(read).container;
      replay_.kept[read] = {replay_.versions.push(replay_.live[c]), g.at(read).index};
      if (state.containers.contains(c)) later.containers.insert(c);
      if (state.containers.contains(c) || !needs.has(g.at(read))) continue;
      if (orders[i].before) later.containers.insert(c);
      orders[i].before ? void((orders[i].after ? later.taped : later.of_result).push(i)) : keep_as_it_is(read);
    }
  }

  constexpr void keep_state(id s, const list<access_site>& sites, id c, kept_state& state) {
    const bool has_turns = g.at(s).kind == act::loop && !is_in_a_map_;
    if (state.containers.contains(c) ||
        !(g.at(s).kind == act::branch || (has_turns && turn_spans(g, sites, c, depth_))))
      return;
    state.containers.push(c);
    if (has_turns)
      (starts_afresh(g, sites, c, depth_) ? state.turns.fresh : state.turns.carried).push(c);
    else
      state.versions.push(pin(c));
  }

  // The version that `c` holds now.
  constexpr int pin(id c) {
    if (pinned_[c] == 0) pinned_.set(c, replay_.versions.push(replay_.live[c]));
    return pinned_[c];
  }

  constexpr void keep_as_it_is(id read) { replay_.kept[read] = {pin(g.at(read).container), g.at(read).index}; }

  // Before a write.
  constexpr void set_aside(id c) {
    if (pinned_[c] == 0) return;
    const id copy = copy_of_array(g, replay_.code, replay_.live[c]);
    replay_.versions[pinned_[c]] = copy;
    pinned_.set(c, 0);
  }

  // Whether the count of a loop in the statement `s` is at hand before that.
  constexpr bool is_counted_ahead(id loop, id s) const {
    const node& count = g[g.count_of(g.at(loop).value)];
    return g.at(loop).index == 0 && (count.levels >> depth_) == 0 && (!count.data || g.at(s).is_loop());
  }

  // Tapes and checkpoints are sized beforehand. Where the counts do not say how, a trial run does.
  constexpr void measure_turns(id s, const list<access_site>& sites, const writes& written, const later_reads& later,
                               bool has_checkpoints) {
    list<id> loops;
    if (has_checkpoints && !is_counted_ahead(s, s)) loops.push(s);
    for (const int read : later.taped)
      for (const id loop : sites[read].loops)
        if (!is_counted_ahead(loop, s) && !loops.contains(loop)) loops.push(loop);
    if (loops.empty()) return;
    for (const id loop : loops) replay_.turn_meters.set(loop, replay_.code.variable(g.integer(0)));
    run_on_copies(s, written.containers);
    for (const id loop : loops) replay_.most_turns[loop] = replay_.code.read(replay_.turn_meters[loop]);
    replay_.turn_meters = {};
  }

  constexpr void run_on_copies(id s, const list<id>& written) {
    const list<id> live = replay_.live;
    const run_kind kind = replay_.kind;
    for (const id c : written) {
      if (live[c] == 0) continue;
      replay_.live[c] = copy_of_array(g, replay_.code, live[c]);
      g.containers[replay_.live[c]].travels = g.containers[live[c]].travels;
    }
    if (kind == run_kind::first) replay_.kind = run_kind::trial;
    replay_.run(s);
    replay_.kind = kind;
    replay_.live = live;
  }

  constexpr void start_tape(const access_site& read) {
    list<id> counts, counters;
    for (const id loop : read.loops) {
      counts.push(replay_.most_turns[loop] != 0 ? replay_.most_turns[loop] : replay_.count_of(loop));
      counters.push(g.at(loop).value);
    }
    const container own = g.containers[g.at(read.statement).container];
    const folded_array tape(g, replay_.code, own.type, own.name, counts);
    // A condition that is computed again may round the other way.
    if (read.is_guarded) clear_cells(g, replay_.code, tape.container);
    replay_.kept[read.statement] = {replay_.versions.push(tape.container), g.tuple(counters), g.tuple(tape.extents),
                                    true};
  }

  replayer& replay_;
  sdfg& g;
  const activity& flow_;
  list<id> homed_;
  int depth_;
  bool is_in_a_map_;
  id_map last_reader_, pinned_;
};

}  // namespace sdfgxx::detail
