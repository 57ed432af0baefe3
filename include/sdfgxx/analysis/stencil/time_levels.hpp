// The references that a time loop uses, and how it swaps them.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

// Which of the references that were bound before the loop each name stands for by now.
class time_levels {
 public:
  constexpr id operator[](id c) const { return held_[c] != 0 ? held_[c] : c; }

  constexpr void follow(const statement& s) {
    if (s.kind != act::swap) return;
    const id first = (*this)[s.container], second = (*this)[s.other];
    held_.set(s.container, second);
    held_.set(s.other, first);
  }

  constexpr void follow_step(const sdfg& g, id loop) {
    for (id s = g.at(loop).body; s != 0; s = g.at(s).next) follow(g.at(s));
  }

 private:
  id_map held_;
};

// Each step of a cycle is compiled on its own.
inline constexpr int longest_swap_cycle = 4;

// After how many steps all references are back in their places. Zero if that takes too long.
constexpr int swap_cycle_of(const sdfg& g, id loop) {
  time_levels levels;
  for (int steps = 1; steps <= longest_swap_cycle; ++steps) {
    levels.follow_step(g, loop);
    bool is_back = true;
    for (id s = g.at(loop).body; s != 0; s = g.at(s).next)
      for (const id c : {g.at(s).container, g.at(s).other})
        is_back = is_back && (g.at(s).kind != act::swap || levels[c] == c);
    if (is_back) return steps;
  }
  return 0;
}

constexpr bool keeps_last_axes(const sdfg& g, const statement& bind) {
  const list<id> index = g.items(bind.index);
  const int fixed = index.size() - g.containers[bind.container].rank;
  for (int axis = 0; axis < index.size() && fixed >= 0; ++axis) {
    const node& position = g[index[axis]];
    const bool is_kept = position.kind == op::placeholder && position.immediate == axis - fixed;
    if (axis < fixed ? (position.levels & placeholder_bit) != 0 : !is_kept) return false;
  }
  return fixed >= 0;
}

// A binding through which the loop may reach one cell by two different indices, or none.
constexpr id shifting_bind_for(const sdfg& g, id loop) {
  id_map used;
  bool has_grown = false;
  const auto use = [&](id c) {
    if (g.containers[c].kind == role::reference && used.visit(c)) has_grown = true;
  };
  for (const id s : g.tree(loop)) use(g.at(s).container);
  while (has_grown) {
    has_grown = false;
    for (const id s : g.everything(g.body)) {
      const statement& own = g.at(s);
      if (own.kind == act::swap && used[own.other] != 0) use(own.container);
      if ((own.kind != act::swap && own.kind != act::bind) || used[own.container] == 0) continue;
      if (own.kind == act::bind && !keeps_last_axes(g, own)) return s;
      use(own.other);
    }
  }
  return 0;
}

}  // namespace sdfgxx::detail
