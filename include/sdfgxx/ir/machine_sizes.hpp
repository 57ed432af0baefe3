// The symbols that the target sets at each call, for the sizes of tiles to depend on. Any values give the same result.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

// Of the square of sums that a block of a GPU's threads holds in its registers.
inline constexpr int64_t block_tile_side = 64;

constexpr id machine_size(sdfg& g, id& symbol, const char* name) {
  if (symbol == 0) symbol = g.containers.push({.kind = role::symbol, .name = g.add_text(name)});
  return g.parameter(symbol);
}

constexpr id thread_count(sdfg& g) { return machine_size(g, g.threads, "threads"); }

// In bytes: the largest cache that a core has to itself, and what it can count on with its share of the next.
constexpr id near_cache(sdfg& g) { return machine_size(g, g.near_cache, "near cache"); }
constexpr id far_cache(sdfg& g) { return machine_size(g, g.far_cache, "far cache"); }

}  // namespace sdfgxx::detail
