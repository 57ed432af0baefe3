// Substitution in expressions, and the renumbering that statements need when they move to another depth.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

class rewriter {
 public:
  constexpr explicit rewriter(sdfg& graph) : g(graph) {}

  // `leaf` is a counter, a result, a placeholder or a parameter.
  constexpr void replace(id leaf, id with) {
    const id before = leaves_[leaf];
    if (before == with) return;
    if (before != 0) memo_ = {};
    leaves_.set(leaf, with);
    if (leaf == with) return;
    affected_ |= g[leaf].levels;
    affects_all_ = affects_all_ || g[leaf].levels == 0;
  }

  constexpr id operator()(id n) {
    if (n == 0 || (!affects_all_ && (g[n].levels & affected_) == 0)) return n;
    const op kind = g[n].kind;
    if (kind <= op::placeholder) {
      const id replaced = leaves_[n];
      if (replaced != 0 || kind != op::counter) return replaced != 0 ? replaced : n;
    }
    if (const id known = memo_[n]) return known;
    return g[n].weight < heavy ? rebuild(n) : rebuild_from_below(n);
  }

  // Rewrites `s`, but not its lists, for a place inside `depth` loops.
  constexpr void update_own(id s, int depth) {
    statement& own = g.at(s);
    if (own.is_loop()) {
      const id counter = g.counter(depth, (*this)(g.count_of(own.value)));
      replace(own.value, counter);
      own.value = counter;
      return;
    }
    own.index = (*this)(own.index);
    own.value = (*this)(own.value);
    if (own.combine != 0) own.combine = (*this)(own.combine);
    if (own.kind == act::declare) {
      g.containers[own.container].extents = (*this)(g.containers[own.container].extents);
      g.containers[own.container].depth = depth;
    }
  }

  constexpr void renew_result(id s, int depth) {
    const id old = g.at(s).result;
    if (old == 0) return;
    g.at(s).result = g.result_of(s, depth);
    if (g.at(s).result != old) replace(old, g.at(s).result);
  }

  constexpr void update(id s, int depth) {
    update_own(s, depth);
    renew_result(s, depth);
    update_list(g.at(s).body, depth + (g.at(s).is_loop() ? 1 : 0));
    update_list(g.at(s).otherwise, depth);
  }

  constexpr void update_list(id first, int depth) {
    for (id s = first; s != 0; s = g.at(s).next) update(s, depth);
  }

 private:
  static constexpr int heavy = 64;

  constexpr id rebuild(id n) {
    const node old = g[n];
    const id a = (*this)(old.a);
    const id b = (*this)(old.b);
    const id c = (*this)(old.c);
    const id fresh = a == old.a && b == old.b && c == old.c ? n : remake(g, old, a, b, c);
    memo_.set(n, fresh);
    return fresh;
  }

  // An unrolled sum may be deeper than the compiler's limit on recursion.
  constexpr id rebuild_from_below(id root) {
    list<id> path;
    for (path.push(root); !path.empty();) {
      const node& own = g[path.back()];
      const id next = is_waiting(own.a) ? own.a : is_waiting(own.b) ? own.b : is_waiting(own.c) ? own.c : 0;
      if (next != 0) {
        path.push(next);
      } else {
        rebuild(path.back());
        path.pop();
      }
    }
    return memo_[root];
  }

  constexpr bool is_waiting(id n) const {
    return g[n].weight >= heavy && memo_[n] == 0 && (affects_all_ || (g[n].levels & affected_) != 0);
  }

  sdfg& g;
  id_map leaves_, memo_;
  level_mask affected_ = 0;
  bool affects_all_ = false;
};

// `formula` with its placeholders replaced by the items of a tuple.
constexpr id fill_in(sdfg& g, id formula, id operands) {
  rewriter rewrite(g);
  for (int position = 0; operands != 0; operands = g[operands].b, ++position) {
    const id operand = g[operands].a;
    rewrite.replace(g.placeholder(position, g[operand].type), operand);
  }
  return rewrite(formula);
}

constexpr id combined(sdfg& g, id combine, id old, id term) {
  return fill_in(g, combine, g.prepend(old, g.prepend(term, 0)));
}

}  // namespace sdfgxx::detail
