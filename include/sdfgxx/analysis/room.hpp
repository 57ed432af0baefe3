// How much a pass may add to a program without taking it beyond the compiler's budget for constant evaluation.
#pragma once

#include "sdfgxx/analysis/interval.hpp"
#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

inline constexpr int size_of_tile_loop = 3;

// In array accesses and branches.
constexpr int plan_size_of(const sdfg& g, const list<id>& statements) {
  int size = 0;
  for (const id s : statements) {
    const statement& own = g.at(s);
    if (own.index != 0 || own.kind == act::branch) ++size;
    if (own.is_loop() && g[g.count_of(own.value)].varies != 0) size += size_of_tile_loop;
  }
  return size;
}

// A program that is far beyond the budget is built with a larger one anyway.
constexpr int room_to_grow(const sdfg& g) {
  const int size = plan_size_of(g, g.everything(g.body));
  return static_cast<int>(larger(g.largest_plan - size, (size - g.largest_plan) / 2));
}

}  // namespace sdfgxx::detail
