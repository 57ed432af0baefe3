// What kernel code asks of the thread that runs it. CUDA, HIP and sx::simt each have such a type.
#pragma once

#include <concepts>
#include <cstdint>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx::detail {

// One bit for each lane of a warp.
using lane_mask = std::uint64_t;

// Neighbouring cells that one instruction loads or stores.
template <std::copyable Cell, int Count>
struct alignas(sizeof(Cell) * Count) wide_cells {
  Cell cells[unsigned{Count}];
};

// `site` is a constant that tells apart the places in a kernel's code. Only sx::simt looks at it, to know which
// accesses and votes the lanes of a warp make together.
template <class T>
concept gpu_thread = requires(const T t, lane_mask lanes, std::uint32_t word, std::uint64_t* cell, int site) {
  { t.warp_width() } -> std::same_as<int>;
  { t.in_block() } -> std::same_as<int>;
  { t.block_size() } -> std::same_as<int>;
  { t.block() } -> std::same_as<int>;
  { t.blocks() } -> std::same_as<int>;
  // The block's shared memory, aligned to 16 bytes.
  { t.shared() } -> std::same_as<unsigned char*>;

  // Barriers, which also order memory. All the named lanes must come, with the same mask.
  t.sync_block();
  t.sync_lanes(lanes);
  // The word that lane 0 of the warp, or any other of the named lanes, passes.
  { t.shuffle(lanes, word, 0) } -> std::same_as<std::uint32_t>;
  { t.ballot(lanes, true) } -> std::same_as<lane_mask>;
  // The lanes that happen to be here together. They may then name each other.
  { t.lanes_here(site) } -> std::same_as<lane_mask>;

  // For any trivially copyable, aligned type, in global or shared memory, or in a local array of the thread.
  { t.load(cell, site) } -> std::same_as<std::uint64_t>;
  t.store(cell, *cell, site);
  // These give the old value. The sum takes unsigned integers of 32 and 64 bits, float and double, and may flush
  // subnormal floats to zero. The exchange takes those integers.
  { t.atomic_add(cell, *cell, site) } -> std::same_as<std::uint64_t>;
  { t.compare_and_swap(cell, *cell, *cell, site) } -> std::same_as<std::uint64_t>;
};

// The code of a kernel: `template <gpu_thread Thread> static void run(const Thread&, const std::uint64_t* words)`.
template <class Body>
concept kernel_body = Body::words > 0;

}  // namespace sdfgxx::detail
