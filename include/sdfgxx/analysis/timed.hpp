// What a profile times, and what it must be told to count the work in it.
#pragma once

#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

// Of a statement that is in no other such one.
constexpr bool is_timed(const sdfg& g, id s) {
  const statement& own = g.at(s);
  if (own.kind == act::call) return own.sends <= message::wait;
  if (own.kind == act::map || own.heads == purpose::library || &g.before_time_tiles(s) != &own) return true;
  return own.is_loop() && !contains_a(g, s, act::map) && !contains_a(g, s, act::call);
}

// The integers from outside that its loops and branches depend on, besides the call's arguments.
constexpr list<id> outer_integers_of(const sdfg& g, id timed) {
  list<id> found, unseen;
  id_map inner;
  for (const id s : g.tree(timed)) {
    const statement& own = g.at(s);
    if (own.result != 0) inner.visit(own.result);
    if (own.is_loop() && own.value != 0) inner.visit(own.value);
    if (own.kind >= act::branch) unseen.push(own.is_loop() ? g.count_of(own.value) : own.value);
  }
  while (!unseen.empty()) {
    const id n = unseen.back();
    unseen.pop();
    if (n == 0 || !is_integer(g[n].type) || !inner.visit(n)) continue;
    if (g[n].kind == op::counter || g[n].kind == op::result) found.push(n);
    if (g[n].kind <= op::placeholder) continue;
    for (const id operand : {g[n].a, g[n].b, g[n].c}) unseen.push(operand);
  }
  return found;
}

}  // namespace sdfgxx::detail
