// What a statement, with all that it holds, does to the world around it.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

// The labels outside `s` that jumps inside it go to.
constexpr list<id> exits_of(const sdfg& g, id s) {
  const list<id> all = g.tree(s);
  list<id> exits;
  for (const id inner : all)
    if (g.at(inner).kind == act::jump && !all.contains(g.at(inner).other)) exits.push(g.at(inner).other);
  return exits;
}

// Whether `root` or a statement inside it is of this kind.
constexpr bool contains_a(const sdfg& g, id root, act kind) {
  const statement& own = g.at(root);
  if (own.kind == kind) return true;
  for (id s = own.body; s != 0; s = g.at(s).next)
    if (contains_a(g, s, kind)) return true;
  for (id s = own.otherwise; s != 0; s = g.at(s).next)
    if (contains_a(g, s, kind)) return true;
  return false;
}

struct effects {
  id_set reads, writes;  // Of owners.
  list<id> accesses;     // One statement for each different access.
  bool fixed = false;    // Nothing may move across it.
  bool checks = false;
  bool jumps = false;

  constexpr bool touches(id owner) const { return reads.contains(owner) || writes.contains(owner); }

  // An owner that one of the two writes and the other touches, or none.
  constexpr id conflict_with(const effects& other) const {
    if (const id owner = writes.shared_with(other.reads)) return owner;
    if (const id owner = writes.shared_with(other.writes)) return owner;
    return reads.shared_with(other.writes);
  }

  constexpr void add_access(const sdfg& g, id s) {
    const statement& own = g.at(s);
    id_set& touched = own.kind == act::read ? reads : writes;
    const id owner = g.owner(own.container);
    if (touched.contains(owner)) {
      if (g.containers[own.container].is_read_only() && owner == own.container) return;  // It cannot conflict.
      for (int i = accesses.size() - 1; i >= 0 && i >= accesses.size() - lookback; --i) {
        const statement& old = g.at(accesses[i]);
        if (old.index == own.index && old.container == own.container && old.kind == own.kind &&
            old.combine == own.combine && (old.result == 0) == (own.result == 0))
          return;
      }
    }
    touched.insert(owner);
    accesses.push(s);
  }

  constexpr void add(const sdfg& g, const effects& other) {
    for (const id s : other.accesses) add_access(g, s);
    writes.insert(other.writes);
    fixed = fixed || other.fixed;
    checks = checks || other.checks;
    jumps = jumps || other.jumps;
  }

 private:
  static constexpr int lookback = 8;
};

constexpr effects effects_of(const sdfg& g, id root) {
  effects all;
  for (const id s : g.tree(root)) {
    const statement& own = g.at(s);
    if (own.is_access()) {
      all.add_access(g, s);
      all.fixed = all.fixed || own.stream == stream_use::take;
    } else if (own.kind == act::declare) {
      all.writes.insert(g.owner(own.container));
    } else if (own.kind == act::check) {
      all.checks = true;
      // Only a bounds check in a map guards nothing but its own iteration.
      all.fixed = all.fixed || own.about == demand::requirement || !g.at(root).is_loop();
    } else if (own.kind == act::jump) {
      all.jumps = true;
    } else if (own.kind == act::bind || own.kind == act::swap || own.kind == act::call) {
      all.fixed = true;
    }
  }
  all.fixed = all.fixed || g.at(root).kind == act::label || (all.jumps && !exits_of(g, root).empty());
  return all;
}

constexpr bool touches(const sdfg& g, id root, id c) {
  const statement& own = g.at(root);
  if (own.kind < act::branch) return own.container == c && own.is_access();
  for (const id first : {own.body, own.otherwise})
    for (id s = first; s != 0; s = g.at(s).next)
      if (touches(g, s, c)) return true;
  return false;
}

// Whether every way through the list stores to `c` before it does anything else with it.
constexpr bool starts_with_store(const sdfg& g, id first, id c) {
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement& own = g.at(s);
    if (own.kind == act::label || (own.kind >= act::jump && !exits_of(g, s).empty())) return false;
    if (!touches(g, s, c)) continue;
    if (own.kind != act::branch) return own.kind == act::store;
    return starts_with_store(g, own.body, c) && starts_with_store(g, own.otherwise, c);
  }
  return false;
}

// The one statement of a list that touches `c`; none if there are several.
constexpr id only_user(const sdfg& g, id first, id c) {
  id user = 0;
  for (id s = first; s != 0; s = g.at(s).next) {
    if (!touches(g, s, c)) continue;
    if (user != 0) return 0;
    user = s;
  }
  return user;
}

// For each container, how many statements read it, or with `writes_too`, access it.
constexpr list<int> count_accesses(const sdfg& g, bool writes_too) {
  list<int> counts(g.containers.size());
  for (const id s : g.everything(g.body))
    if (writes_too ? g.at(s).is_access() : g.at(s).kind == act::read) ++counts[g.at(s).container];
  return counts;
}

}  // namespace sdfgxx::detail
