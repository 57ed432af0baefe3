// Which memory holds a container on a GPU, and whether its threads can reach the storage that it asks for.
#pragma once

#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

// Of a container that is declared outside maps.
constexpr bool lies_on_device(const container& c) { return !c.is_variable() || c.on_device; }

// Negative if an extent is not a constant.
constexpr int64_t constant_cells(const sdfg& g, id c) {
  constexpr int64_t countless = int64_t{1} << 30;
  int64_t cells = 1;
  for (id extents = g.containers[c].extents; extents != 0; extents = g[extents].b) {
    const node& extent = g[g[extents].a];
    if (extent.kind != op::constant) return -1;
    cells *= extent.immediate < 0 ? 0 : extent.immediate < countless ? extent.immediate : countless;
    if (cells > countless) cells = countless;
  }
  return cells;
}

inline constexpr int64_t most_bytes_in_registers = 16 << 10, most_bytes_unasked = 256;

// Whether an array that one thread declares can lie on its stack. References must be able to take atomics.
constexpr bool fits_in_a_thread(const sdfg& g, id c) {
  const container& own = g.containers[c];
  const int64_t bytes = constant_cells(g, c) * bytes_of(own.type);
  if (bytes < 0 || own.group != 0 || own.storage == storage::gpu_global || own.storage == storage::gpu_shared)
    return false;
  return bytes <= (own.storage == storage::registers ? most_bytes_in_registers : most_bytes_unasked);
}

constexpr bool is_used_by_many_threads(const sdfg& g, id first, id c) {
  for (const id s : g.everything(first)) {
    const schedule asked = g.at(s).hint.schedule;
    if ((asked == schedule::gpu_block || asked == schedule::gpu_warp) && touches(g, s, c)) return true;
  }
  return false;
}

constexpr void check_storage(sdfg& g, id first, bool in_map) {
  for (id s = first; s != 0; s = g.at(s).next) {
    const statement& own = g.at(s);
    check_storage(g, own.body, in_map || own.kind == act::map);
    check_storage(g, own.otherwise, in_map);
    if (own.kind != act::declare) continue;
    const container& c = g.containers[own.container];
    bool is_reachable = c.storage != (in_map ? storage::pinned : storage::gpu_shared);
    if (c.storage == storage::registers)
      is_reachable =
          in_map && fits_in_a_thread(g, own.container) && !is_used_by_many_threads(g, own.next, own.container);
    if (!is_reachable) g.report(fault::unreachable_storage, c.where, c.name);
  }
}

constexpr void check_storage(sdfg& g) { check_storage(g, g.body, false); }

}  // namespace sdfgxx::detail
