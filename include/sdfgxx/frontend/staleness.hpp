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
        return void(uses_.push({used, time, g.statements.size(), where}));
  }

  // A use in a loop also comes after the loop's later writes, unless each turn makes the expression anew.
  constexpr void repeat_from(const sdfg& g, int start, int now) {
    for (use& earlier : uses_) {
      if (earlier.time < start || earlier.of.made_at >= start) continue;
      earlier.time = now;
      earlier.end = g.statements.size();
    }
  }

  // Only the whole trace tells which containers share cells through references.
  constexpr finding first_stale(const sdfg& g) const {
    for (const use& u : uses_)
      for (id s = u.of.first_statement; s < u.end; ++s) {
        if (g.at(s).kind < act::store || g.at(s).kind > act::call) continue;
        for (id rest = u.of.operands; rest != 0; rest = g[rest].b)
          if (changes(g, s, g[rest].a))
            return {fault::stale_expression, u.where, g.containers[container_of(g, g[rest].a)].name};
      }
    return {};
  }

 private:
  struct use {
    lineage of;
    int time = 0;
    id end = 0;  // The statements before this one may have run by then.
    place where;
  };

  static constexpr id container_of(const sdfg& g, id operand) { return static_cast<id>(g[operand].immediate); }

  static constexpr bool changes(const sdfg& g, id writer, id operand) {
    const statement& s = g.at(writer);
    const id c = container_of(g, operand);
    if (s.kind == act::bind || s.kind == act::swap) return s.container == c || (s.kind == act::swap && s.other == c);
    if (g.containers[c].is_read_only()) return false;
    if (s.is_write()) return s.container == c ? !plainly_apart(g, s.index, g[operand].a) : may_share(g, s.container, c);
    for (id rest = s.kind == act::call ? s.value : 0; rest != 0; rest = g[rest].b) {
      const id passed = static_cast<id>(g[g[rest].a].immediate);
      if (passed % 2 == 1 && may_share(g, bound_before(g, writer, passed / 2), c)) return true;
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
};

}  // namespace sdfgxx::detail
