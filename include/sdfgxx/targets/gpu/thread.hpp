// What kernel code asks of the thread that runs it. CUDA, HIP and sx::simt each have such a type.
#pragma once

#include <concepts>
#include <cstdint>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/number.hpp"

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

// A lane's cells of two factors with a depth of 16. A word has two, the first in its low half. For cell n of a lane:
//                       (row, depth) of left              (depth, column) of right   (row, column) of the sums
//   32 lanes, 4g + q:   g + n/2%2*8, 2q + n%2 + n/4*8     2q + n%2 + n/2*8, g        g + n/2*8, 2q + n%2
//   64 lanes, 16q + g:  g, 4q + n  (only two words)       4q + n, g                  4q + n, g
template <narrow_real Factor>
struct fragments {
  std::uint32_t left[4], right[2];
};

// If it has tensor cores, the lanes of a whole warp may together add the product of their fragments to four sums each.
// Its rounding and its sign of zero are the hardware's, which may also flush a subnormal float or bfloat16.
template <class T>
concept fragment_thread = gpu_thread<T> && requires(const T t, float* sums, const fragments<half>& factors) {
  { t.has_tensor_cores() } -> std::same_as<bool>;
  t.add_fragment_product(sums, factors);
};

// The code of a kernel: `template <gpu_thread Thread> static void run(const Thread&, const std::uint64_t* words)`.
template <class Body>
concept kernel_body = Body::words > 0;

}  // namespace sdfgxx::detail
