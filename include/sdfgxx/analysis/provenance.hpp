// Which write each read sees. Every write, and every end of a loop or a branch around one, makes a new version of its
// container.
#pragma once

#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

enum class origin : std::uint8_t {
  unknown,
  stored,
  piled,   // `before`, combined with the term of each iteration that reaches the cell.
  chosen,  // `taken` if the branch was, else `before`.
};

struct version_of_cells {
  id container = 0;
  origin kind = origin::unknown;
  id statement = 0, index = 0;
  int before = 0, taken = 0;
  int open = 0;  // Loops around the statement that have not ended. Each of the others is an axis, or is summed over.
  int born = 0, replaced = INT32_MAX;
};

class provenance {
 public:
  constexpr explicit provenance(const sdfg& graph)
      : g(graph), facts_(graph.statements.size()), current_(graph.containers.size()), reads_(graph.containers.size()) {
    for (id c = 0; c < g.containers.size(); ++c) current_[c] = versions_.push({c});
    walk_list(g.body, 0, 0);
  }

  constexpr const version_of_cells& operator[](int version) const { return versions_[version]; }
  constexpr int seen_by(id read) const { return facts_[read].seen; }
  constexpr int reads_of(id c) const { return reads_[c]; }
  constexpr id parent_of(id s) const { return facts_[s].parent; }

  constexpr bool is_in_a_map(id s) const {
    while (s != 0 && g.at(parent_of(s)).kind != act::map) s = parent_of(s);
    return s != 0;
  }
  // Whether `s` holds a check, a jump or a call, past which no read may move.
  constexpr bool holds_fence(id s) const { return facts_[s].holds_fence; }

  constexpr bool lasts_through(int version, id s) const {
    return versions_[version].born < facts_[s].start && facts_[s].end < versions_[version].replaced;
  }

  constexpr bool is_in_scope(id read, id s) const {
    return facts_[read].start < facts_[s].start && facts_[s].start <= facts_[read].end_of_list;
  }

  // The counters of the loops around `s`, outermost first.
  constexpr id counters_around(id s, sdfg& graph) const {
    id counters = 0;
    for (s = parent_of(s); s != 0; s = parent_of(s))
      if (g.at(s).is_loop()) counters = graph.prepend(g.at(s).value, counters);
    return counters;
  }

 private:
  struct facts {
    id parent = 0;
    int start = 0, end = 0, end_of_list = 0, seen = 0;
    bool holds_fence = false;
  };

  // `write` is none unless it is a store or an accumulation.
  struct change {
    id owner = 0, write = 0;
    int before = 0;
  };

  constexpr void renew(id owner, version_of_cells fresh = {}, id write = 0) {
    changes_.push({owner, write, current_[owner]});
    if (!g.containers[owner].is_scratch()) fresh = {};
    fresh.container = owner;
    fresh.born = clock_;
    fresh.replaced = INT32_MAX;
    int& replaced = versions_[current_[owner]].replaced;
    if (replaced > clock_) replaced = clock_;
    current_[owner] = versions_.push(fresh);
  }

  constexpr void walk_list(id first, id parent, int depth) {
    for (id s = first; s != 0; s = g.at(s).next) {
      facts_[s] = {parent, ++clock_};
      walk(s, depth);
      facts_[s].end = clock_;
      if (facts_[s].holds_fence) facts_[parent].holds_fence = true;
    }
    for (id s = first; s != 0; s = g.at(s).next) facts_[s].end_of_list = clock_;
  }

  constexpr void walk(id s, int depth) {
    const statement& own = g.at(s);
    const id owner = g.owner(own.container);
    if (own.result != 0) ++reads_[own.container];
    if (own.kind == act::read) {
      facts_[s].seen = current_[owner];
    } else if (own.is_write()) {
      const origin kind = g[own.index].data ? origin::unknown : own.kind == act::store ? origin::stored : origin::piled;
      renew(owner, {.kind = kind, .statement = s, .index = own.index, .before = current_[owner], .open = depth}, s);
    } else if (own.kind == act::branch) {
      walk_branch(s, depth);
    } else if (own.is_loop()) {
      walk_loop(s, depth);
    } else if (own.kind != act::none) {
      facts_[s].holds_fence = own.kind != act::declare;
      if (own.kind == act::declare || own.kind == act::bind || own.kind == act::swap) renew(owner);
      for (const call_buffer& buffer : buffers_of(g, own))
        if (buffer.is_written) renew(g.owner(buffer.container));
      for (id c = 1; own.kind == act::label && c < g.containers.size(); ++c)
        if (!g.containers[c].is_read_only() || g.containers[c].group != 0) renew(g.owner(c));
    }
  }

  // The first change to each owner since `start`, with `before` as it was then.
  constexpr list<change> changed_since(int start) const {
    list<change> first;
    id_set seen;
    for (int i = start; i < changes_.size(); ++i) {
      if (!seen.contains(changes_[i].owner)) first.push(changes_[i]);
      seen.insert(changes_[i].owner);
    }
    return first;
  }

  constexpr void walk_branch(id s, int depth) {
    const int start = changes_.size();
    walk_list(g.at(s).body, s, depth);
    id_map taken;
    for (const change& made : changed_since(start)) {
      taken.set(made.owner, current_[made.owner]);
      current_[made.owner] = made.before;
    }
    walk_list(g.at(s).otherwise, s, depth);
    ++clock_;
    for (const change& made : changed_since(start)) {
      const int then = taken[made.owner] != 0 ? taken[made.owner] : made.before, otherwise = current_[made.owner];
      const version_of_cells written = versions_[then != made.before ? then : otherwise];
      const bool is_one_cell = written.kind != origin::unknown && (g[written.index].levels >> depth) == 0;
      versions_[then].replaced = versions_[then].replaced < clock_ ? versions_[then].replaced : clock_;
      renew(made.owner, {0, is_one_cell ? origin::chosen : origin::unknown, s, written.index, otherwise, then, depth});
    }
  }

  constexpr void walk_loop(id s, int depth) {
    const int start = changes_.size();
    if (g.at(s).kind != act::map) forget_what_turns_change(s);
    walk_list(g.at(s).body, s, depth + 1);
    ++clock_;
    for (const change& made : changed_since(start)) {
      version_of_cells closed = versions_[current_[made.owner]];
      if (g.containers[made.owner].depth > depth || !can_close(s, closed, made, start)) closed = {};
      closed.open = depth;
      renew(made.owner, closed);
    }
  }

  // A turn of a loop sees what the turn before it wrote.
  constexpr void forget_what_turns_change(id loop) {
    for (const id s : g.everything(g.at(loop).body))
      if (g.at(s).is_write() || g.at(s).kind == act::bind || g.at(s).kind == act::swap)
        renew(g.owner(g.at(s).container));
  }

  // Either each iteration has cells of its own, or one accumulation piles all iterations onto the same.
  constexpr bool can_close(id loop, version_of_cells& last, const change& first, int start) const {
    const statement& own = g.at(loop);
    if (last.kind == origin::unknown || own.kind == act::repeat || own.hint.no_fusion) return false;
    int axis = 0, writes = 0;
    id position = last.index;
    for (; position != 0 && g[position].a != own.value; position = g[position].b) ++axis;
    for (int i = start; i < changes_.size(); ++i) {
      if (changes_[i].owner != first.owner || changes_[i].write == 0) continue;
      if (position != 0 && g.item(g.at(changes_[i].write).index, axis) != own.value) return false;
      ++writes;
    }
    const bool piles_alone = last.kind == origin::piled && writes == 1;
    if (piles_alone) last.before = first.before;
    return position != 0 || (piles_alone && (g[last.index].levels & g[own.value].varies) == 0);
  }

  const sdfg& g;
  list<facts> facts_;
  list<version_of_cells> versions_;
  list<int> current_, reads_;
  list<change> changes_;
  int clock_ = 0;
};

}  // namespace sdfgxx::detail
