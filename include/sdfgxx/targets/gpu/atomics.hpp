// Updates of a cell that other threads are updating too, for every element type and operator.
#pragma once

#include <cstdint>
#include <type_traits>

#include "sdfgxx/targets/gpu/collectives.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// Returns the old value. A cell smaller than a word changes with the word around it.
template <gpu_thread Thread, element_type Cell, callable<Cell> Change>
SDFGXX_PORTABLE Cell change_atomically(const Thread& t, Cell* cell, const Change& change, int site) {
  using word = std::conditional_t<sizeof(Cell) == 8, std::uint64_t, std::uint32_t>;
  constexpr word ones = ~word{0} >> 8 * (sizeof(word) - sizeof(Cell));
  const auto skipped = static_cast<int>(reinterpret_cast<std::uintptr_t>(cell) % sizeof(word));
  auto* const around = reinterpret_cast<word*>(reinterpret_cast<unsigned char*>(cell) - skipped);
  const int shift = sizeof(Cell) < sizeof(word) ? 8 * skipped : 0;
  for (word seen = t.load(around, site);;) {
    const word old_bits = seen >> shift;
    Cell old;
    __builtin_memcpy(static_cast<void*>(&old), &old_bits, sizeof old);
    const Cell updated = change(old);
    word bits = 0;
    __builtin_memcpy(&bits, &updated, sizeof updated);
    const word found = t.compare_and_swap(around, seen, (seen & ~(ones << shift)) | bits << shift, site + 1);
    if (found == seen) return old;
    seen = found;
  }
}

template <class Cell>
concept has_atomic_sum =
    std::floating_point<Cell> || complex_number<Cell> || (std::integral<Cell> && sizeof(Cell) >= 4);

// The old value of a complex cell may mix two moments.
template <gpu_thread Thread, has_atomic_sum Cell>
SDFGXX_PORTABLE Cell add_atomically(const Thread& t, Cell* cell, Cell term, int site) {
  if constexpr (complex_number<Cell>) {
    auto* const parts = reinterpret_cast<typename Cell::value_type*>(cell);
    const auto real = add_atomically(t, parts, term.real(), site);
    return {real, add_atomically(t, parts + 1, term.imag(), site + 3)};
  } else if constexpr (std::integral<Cell>) {
    using word = std::make_unsigned_t<Cell>;
    return static_cast<Cell>(t.atomic_add(reinterpret_cast<word*>(cell), static_cast<word>(term), site));
  } else {
    // Beside a term that is not tiny, it makes no difference that the hardware flushes subnormal floats.
    if (sizeof(Cell) == 8 || term >= Cell{0x1p-100F} || term <= Cell{-0x1p-100F}) return t.atomic_add(cell, term, site);
    return change_atomically(t, cell, [term](Cell old) { return old + term; }, site + 1);
  }
}

SDFGXX_PORTABLE int lowest(lane_mask lanes) { return __builtin_popcountll(~lanes & (lanes - 1)); }

// The lanes that are here together, for the same cell as the first of them. If this lane is not one, then just itself.
template <gpu_thread Thread>
SDFGXX_PORTABLE lane_mask lanes_for_cell(const Thread& t, const void* cell, int site) {
  const lane_mask here = t.lanes_here(site), own = lane_mask{1} << lane_of(t);
  if (here == own) return own;
  const auto address = reinterpret_cast<std::uintptr_t>(cell);
  const lane_mask same = t.ballot(here, from_lane(t, here, address, lowest(here)) == address);
  return (same & own) != 0 ? same : own;
}

// Each lane adds the same step, and gets an old value of its own. The first adds for all.
template <gpu_thread Thread, std::integral Cell>
SDFGXX_PORTABLE Cell count_in_warp(const Thread& t, Cell* cell, Cell step, int site) {
  using word = std::make_unsigned_t<Cell>;
  const auto steps = [step](lane_mask lanes) { return word(step) * word(__builtin_popcountll(lanes)); };
  const lane_mask same = lanes_for_cell(t, cell, site), own = lane_mask{1} << lane_of(t);
  word first = 0;
  if (lowest(same) == lane_of(t)) first = t.atomic_add(reinterpret_cast<word*>(cell), steps(same), site + 1);
  if (same != own) first = from_lane(t, same, first, lowest(same));
  return static_cast<Cell>(first + steps(same & (own - 1)));
}

// The lanes for a cell give the first of them their terms. Returns whether this lane still has one to add.
template <gpu_thread Thread, std::copyable T, callable<T, T> Combine>
SDFGXX_PORTABLE bool aggregate_in_warp(const Thread& t, const void* cell, T& term, const Combine& combine, int site) {
  const lane_mask same = lanes_for_cell(t, cell, site), own = lane_mask{1} << lane_of(t);
  // In each round, every other lane of those that are left takes the term of the next.
  int rank = __builtin_popcountll(same & (own - 1));
  for (lane_mask left = same; (left & (left - 1)) != 0; rank /= 2) {
    const lane_mask later = left & ~(own | (own - 1));
    const T next = from_lane(t, same, term, later != 0 ? lowest(later) : lane_of(t));
    if (later != 0) term = combine(term, next);
    left &= t.ballot(same, rank % 2 == 0);
  }
  return lowest(same) == lane_of(t);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
