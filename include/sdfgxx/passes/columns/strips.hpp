// How many columns a strip has, where those are neighbours in memory.
#pragma once

#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/ir/machine_sizes.hpp"
#include "sdfgxx/ir/plan.hpp"

namespace sdfgxx::detail {

// Long enough for prefetchers to follow, short enough to leave work for many threads.
inline constexpr int widest_strip = 512;

// Of the arrays that each iteration of `map` declares.
constexpr id scratch_bytes_of(sdfg& g, id map) {
  id total = g.integer(0);
  for (const id s : g.members(g.at(map).body)) {
    const container own = g.containers[g.at(s).container];
    if (g.at(s).kind != act::declare || own.rank == 0) continue;
    id bytes = g.integer(bytes_of(own.type));
    for (const id extent : g.items(own.extents)) bytes = product_of(g, bytes, extent);
    total = sum_of(g, total, bytes);
  }
  return total;
}

// Narrow enough for every thread to get one, and for its scratch to stay in the cache. But for the sake of tall columns
// it does not get so narrow that memory is read in scraps, which costs more.
constexpr id strip_for_sweeps(sdfg& g, id map, bool in_map) {
  constexpr int grain = 16, fewest_grains = 16;
  if (g.tile_limit != 0) return g.integer(g.tile_limit);
  const id bytes = at_least(g, scaled(g, scratch_bytes_of(g, map), grain), 1);
  const id fitting = at_least(g, quotient_of(g, near_cache(g), bytes), fewest_grains);
  const id threads = in_map ? g.integer(1) : thread_count(g);
  const id columns = g.count_of(g.at(map).value), share = parts_of(g, columns, scaled(g, threads, grain));
  const id grains = lesser_of(g, lesser_of(g, fitting, g.integer(widest_strip / grain)), share);
  const id are_few = is_less(g, columns, g.integer(grain));
  const id width = make(g, op::select, scalar::i64, are_few, columns, scaled(g, grains, grain));
  const id go_singly = is_less(g, columns, g.integer(fewest_columns));
  return tile_size(g, in_map ? width : make(g, op::select, scalar::i64, go_singly, g.integer(1), width));
}

}  // namespace sdfgxx::detail
