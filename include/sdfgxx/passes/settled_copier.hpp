// Copies a map's body, with its choices on indices settled as they are in the interior.
#pragma once

#include "sdfgxx/analysis/interior.hpp"

namespace sdfgxx::detail {

class settled_copier {
 public:
  constexpr settled_copier(sdfg& graph, interior_finder& finder) : g(graph), finder_(finder) {}

  constexpr id copy_list(id first, int depth) {
    list<id> copies;
    for (id s = first; s != 0; s = g.at(s).next) copy(s, depth, copies);
    return g.chain(copies);
  }

 private:
  constexpr void copy(id s, int depth, list<id>& into) {
    statement own = g.at(s);
    if (own.heads != purpose::second_row) own.value = settled(own.value);
    if (own.kind == act::branch && g.is_constant(own.value))
      return into.append(g.members(copy_list(g[own.value].immediate != 0 ? own.body : own.otherwise, depth)));
    own.index = settled(own.index);
    own.combine = settled(own.combine);
    if (own.kind == act::declare) renamed_.set(own.container, g.containers.push(g.containers[own.container]));
    if (own.container != 0 && renamed_[own.container] != 0) own.container = renamed_[own.container];
    if (own.is_loop()) finder_.inner_counters.push(own.value);
    own.body = copy_list(own.body, depth + (own.is_loop() ? 1 : 0));
    own.otherwise = copy_list(own.otherwise, depth);
    if (own.is_loop()) finder_.inner_counters.pop();
    const id fresh = into[into.push(g.add(own))];
    if (own.result == 0) return;
    const id result = g.result_of(fresh, depth);
    settled_.set(own.result, g.at(fresh).result = result);
  }

  constexpr id known(id n) const {
    const node& own = g[n];
    const bool is_row_counter = own.kind == op::counter && own.immediate == finder_.level();
    const bool is_fixed = (own.levels & ~placeholder_bit) == 0 || is_fixed_index(own, finder_.level());
    return is_row_counter || is_fixed ? n : settled_[n];
  }

  constexpr bool is_waiting(id n) const { return n != 0 && known(n) == 0; }

  // An unrolled sum may be deeper than the compiler's limit on recursion.
  constexpr id settled(id root) {
    if (is_waiting(root)) path_.push(root);
    while (!path_.empty()) {
      const id n = path_.back();
      const node old = g[n];
      if (const id next = is_waiting(old.a) ? old.a : is_waiting(old.b) ? old.b : is_waiting(old.c) ? old.c : 0) {
        path_.push(next);
        continue;
      }
      const id a = known(old.a), b = known(old.b), c = known(old.c);
      const id fresh = a == old.a && b == old.b && c == old.c ? n : remake(g, old, a, b, c);
      settled_.set(n, g[fresh].data ? fresh : finder_.settle(fresh));
      path_.pop();
    }
    return known(root);
  }

  sdfg& g;
  interior_finder& finder_;
  id_map settled_, renamed_;
  list<id> path_;
};

}  // namespace sdfgxx::detail
