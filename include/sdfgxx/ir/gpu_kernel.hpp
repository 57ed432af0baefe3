// What a GPU's launcher must know of a kernel. The iterations of its band are dealt to teams of neighbouring threads:
// one thread, a part of a warp, a warp or a block. A team's threads share the maps inside an iteration.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx::detail {

// No block is larger, which the kernels tell their compiler.
inline constexpr int block_threads = 256;

// A block's shared memory starts with room for each warp to pass on a number.
inline constexpr int exchange_bytes = 256;

enum class team_size : std::uint8_t { thread, by_sizes, warp, block };

// How many iterations may run at once.
enum class breadth : std::uint8_t { any, resident, one_block, one_team };

enum class whereabouts : std::uint8_t {
  in_block,
  team,     // Its number in the grid, or a larger one than any iteration has if it is to stay idle.
  failure,  // Whether a check has failed in this call.
};

// The first words of a kernel's arguments. Those of the teams' own arrays follow, and then those of the entries.
inline constexpr int width_word = 0, teams_word = 1, teams_in_block_word = 2, failure_word = 3, first_array_word = 4;
// Where the first team's cells lie: at an address, or if it is odd, half as far into shared memory. Then how many bytes
// further the next team's start, and how many cells lie between neighbours.
inline constexpr int origin_word = 0, pitch_word = 1, step_word = 2, words_per_array = 3;

// What a word takes from an entry. Others, from zero on, are the axes of strides and then those of extents.
inline constexpr int its_number = -1, its_second_half = -2, its_base = -3, its_binding = -4;

enum class home : std::uint8_t { anywhere, shared, thread };

inline constexpr int copies_in = 1, copies_out = 2;

inline constexpr int atomic_sum = 1;        // The operator is plain addition.
inline constexpr int atomic_aggregate = 2;  // Lanes that meet in a cell may combine their terms first.
inline constexpr int atomic_count = 4;      // All add the same integer, so one can fetch for the others.

// A run of the plan's operands.
struct operand_span {
  int first = 0, count = 0;
};

struct gpu_version {
  int routine = -1;
  int word_count = 0;
  operand_span words{};  // Pairs of an entry and what is taken from it.
  int local_bytes = 0;   // Of each thread's own arrays.
};

// The kernel's inputs are the turns of its widest inner map, the extents of its box, and then other values.
struct gpu_kernel {
  // The fast one takes declared layouts, 32-bit offsets, and the arrays of teams in shared memory.
  gpu_version fast{}, generic{};
  operand_span reads{}, writes{};  // Containers from outside.
  operand_span arrays{};           // Pairs of a container that each team has of its own, and the entry with its cells.
  team_size team = team_size::thread;
  breadth spread = breadth::any;
  bool is_contiguous_inside = true;  // Neighbouring cells belong to one iteration rather than to neighbouring ones.
  bool checks = false;
  int cells_at_once = 1;  // Of the last axis, in each turn of the fast version.
  int staging_bytes = 0;  // Of shared memory, for products.
};

// How many threads should share each of some iterations, to coalesce their accesses and to keep `threads` busy. It is a
// power of two up to a warp, or `widest`.
SDFGXX_PORTABLE constexpr int width_of_teams(std::int64_t iterations, std::int64_t turns, bool is_contiguous_inside,
                                             int threads, int widest, int warp) {
  int width = 1;
  for (; width < widest; width *= 2) {
    const bool coalesces = is_contiguous_inside && (width < warp ? 4 * width < turns : 32 * width <= turns);
    if (!coalesces && (iterations >= threads / width || width >= turns)) break;
  }
  return width <= warp ? width : 2 * width >= widest ? widest : warp;
}

}  // namespace sdfgxx::detail
