// Finds an expression that is used after one of its operands was written. The graph's statements are the log of writes.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

// What an expression was made from, and when.
struct lineage {
  id operands = 0;  // A tuple of unread cells.
  int made_at = 0;
  id first_statement = 0;
};

class expression_uses {
 public:
  constexpr void note(const sdfg& g, const lineage& used, int time, place where) {
    if (used.made_at == time && used.first_statement == g.statements.size()) return;
    for (id rest = used.operands; rest != 0; rest = g[rest].b)
      if (!g.containers[container_of(g, g[rest].a)].is_read_only())
        return void(uses_.push({used, time, time, g.statements.size(), where}));
  }

  // A use in a loop also comes after the loop's later writes, unless each turn makes the expression anew.
  constexpr void repeat_from(const sdfg& g, int start, int now) {
    for (use& earlier : uses_) {
      if (earlier.time < start || earlier.of.made_at >= start) continue;
      earlier.since = start < earlier.since ? start : earlier.since;
      earlier.time = now;
      earlier.end = g.statements.size();
    }
    for (fork& open : forks_) open.rejoins = open.rejoins || (open.parted == 0 && start < open.opened);
  }

  // Called before the first branch of a g.if_, between the two, and after the second.
  constexpr int open_fork(const sdfg& g, int now) { return forks_.push({.opened = now, .first = g.statements.size()}); }
  constexpr void part_fork(int which, const sdfg& g, int now) {
    forks_[which].parted = now;
    forks_[which].end = g.statements.size();
  }
  constexpr void close_fork(int which, int now) { forks_[which].closed = now; }

  // Only the whole trace tells which containers share cells through references.
  constexpr finding first_stale(const sdfg& g) const {
    for (const use& u : uses_)
      for (id s = u.of.first_statement; s < u.end; ++s) {
        if (g.at(s).kind < act::store || g.at(s).kind > act::call) continue;
        for (id rest = u.of.operands; rest != 0; rest = g[rest].b)
          if (changes(g, s, g[rest].a) && !is_in_other_branch(s, u))
            return {fault::stale_expression, u.where, g.containers[container_of(g, g[rest].a)].name};
      }
    return {};
  }

 private:
  struct use {
    lineage of;
    int since = 0, time = 0;  // They differ if control comes back to it.
    id end = 0;               // The statements before this one may have run by then.
    place where;
  };

  struct fork {
    int opened = 0, parted = 0, closed = INT32_MAX;
    id first = 0, end = 0;  // The statements of the first branch.
    bool rejoins = false;   // The first branch jumps back, so the second may follow it.
  };

  constexpr bool is_in_other_branch(id writer, const use& u) const {
    for (const fork& f : forks_)
      if (f.first <= writer && writer < f.end && !f.rejoins && f.parted <= u.since && u.time < f.closed) return true;
    return false;
  }

  static constexpr id container_of(const sdfg& g, id operand) { return static_cast<id>(g[operand].immediate); }

  static constexpr bool changes(const sdfg& g, id writer, id operand) {
    const statement& s = g.at(writer);
    const id c = container_of(g, operand);
    if (s.kind == act::bind || s.kind == act::swap) return s.container == c || (s.kind == act::swap && s.other == c);
    if (g.containers[c].is_read_only()) return false;
    if (s.is_write()) return s.container == c ? !plainly_apart(g, s.index, g[operand].a) : may_share(g, s.container, c);
    for (id rest = s.kind == act::call ? s.value : 0; rest != 0; rest = g[rest].b) {
      const id passed = static_cast<id>(g[g[rest].a].immediate);
      const id array = s.sends != message::none ? passed / 2 : bound_before(g, writer, passed / 2);
      if (passed % 2 == 1 && may_share(g, array, c)) return true;
    }
    return false;
  }

  static constexpr bool may_share(const sdfg& g, id c, id d) {
    const bool through_reference = g.containers[c].kind == role::reference || g.containers[d].kind == role::reference;
    return c == d || (through_reference && g.owner(c) == g.owner(d));
  }

  // A call binds a reference of its own to each array, just before it runs.
  static constexpr id bound_before(const sdfg& g, id call, id reference) {
    for (id s = call; s > 0; --s)
      if (g.at(s).kind == act::bind && g.at(s).container == reference) return g.at(s).other;
    return 0;
  }

  static constexpr bool plainly_apart(const sdfg& g, id first, id second) {
    for (; first != 0; first = g[first].b, second = g[second].b)
      if (g[first].a != g[second].a && differ_by_constant(g, g[first].a, g[second].a)) return true;
    return false;
  }

  list<use> uses_;
  list<fork> forks_;
};

}  // namespace sdfgxx::detail
