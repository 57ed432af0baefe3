// The instructions with which a kernel takes its arguments and reaches cells.
#pragma once

#include <utility>

#include "sdfgxx/targets/gpu/atomics.hpp"
#include "sdfgxx/targets/kernel/evaluator.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

inline constexpr int sites_per_instruction = 16;

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void take_argument(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  std::conditional_t<bank_of(i.to) == pointer_bank, void*, cpp_type<i.type>> taken;
  __builtin_memcpy(static_cast<void*>(&taken), f.machine.words + i.immediate, sizeof taken);
#ifdef __HIP_DEVICE_COMPILE__  // Unlike nvcc, it does not assume that an argument points to global memory.
  if constexpr (bank_of(i.to) == pointer_bank)
    taken = (void*)reinterpret_cast<__attribute__((address_space(1))) void*>(f.machine.words[i.immediate]);
#endif
  at<i.to>(f) = taken;
}

template <int Position, any_frame Frame>
SDFGXX_PORTABLE auto* cell_of(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  using offset = std::conditional_t<i.immediate != 0, std::int32_t, int64_t>;
  return cell_at<i.type>(at<i.a>(f), static_cast<offset>(at<i.b>(f)));
}

template <std::copyable Wide>
SDFGXX_PORTABLE bool is_aligned_for(const void* cell) {
  return reinterpret_cast<std::uintptr_t>(cell) % sizeof(Wide) == 0;
}

template <int Position, any_frame Frame, int... Step>
SDFGXX_PORTABLE void load_cells(Frame& f, std::integer_sequence<int, Step...>) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int site = sites_per_instruction * Position;
  auto* const first = cell_of<Position>(f);
  if constexpr (i.entry > 1) {
    using wide = wide_cells<cpp_type<i.type>, i.entry>;
    if (is_aligned_for<wide>(first)) {
      const wide all = f.machine.thread.load(reinterpret_cast<wide*>(first), site + i.entry);
      ((at<i.to + Step * bank_count>(f) = all.cells[Step]), ...);
      return;
    }
  }
  ((at<i.to + Step * bank_count>(f) = f.machine.thread.load(first + Step, site + Step)), ...);
}

template <int Position, any_frame Frame, int... Step>
SDFGXX_PORTABLE void store_cells(Frame& f, std::integer_sequence<int, Step...>) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int site = sites_per_instruction * Position;
  using cell = cpp_type<i.type>;
  cell* const first = cell_of<Position>(f);
  if constexpr (i.entry > 1) {
    using wide = wide_cells<cell, i.entry>;
    if (is_aligned_for<wide>(first)) {
      const wide all{{static_cast<cell>(at<i.c + Step * bank_count>(f))...}};
      return f.machine.thread.store(reinterpret_cast<wide*>(first), all, site + i.entry);
    }
  }
  (f.machine.thread.store(first + Step, static_cast<cell>(at<i.c + Step * bank_count>(f)), site + Step), ...);
}

// The body of an instruction, as a function of two numbers.
template <int Position, any_frame Frame>
struct combiner {
  using held = held_as<instruction_in<Frame, Position>().type>;
  Frame& f;

  SDFGXX_PORTABLE held operator()(held left, held right) const {
    constexpr instruction i = instruction_in<Frame, Position>();
    at<i.b>(f) = left;
    at<i.c>(f) = right;
    execute_block<i.first, i.count, false>(f);
    return at<i.d>(f);
  }
};

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void update_cell(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int site = sites_per_instruction * Position;
  using cell = cpp_type<i.type>;
  const auto& t = f.machine.thread;
  const combiner<Position, Frame> combine{f};
  auto* const target = static_cast<cell*>(at<i.a>(f));
  held_as<i.type> term = at<i.to>(f);
  if ((i.immediate & atomic_aggregate) != 0 && !aggregate_in_warp(t, target, term, combine, site)) return;
  if constexpr ((i.immediate & atomic_count) != 0 && has_atomic_sum<cell>) {
    at<i.to>(f) = count_in_warp(t, target, term, site);
  } else if constexpr ((i.immediate & atomic_sum) != 0 && has_atomic_sum<cell>) {
    at<i.to>(f) = add_atomically(t, target, term, site + 1);
  } else {
    at<i.to>(f) =
        change_atomically(t, target, [&](cell old) { return static_cast<cell>(combine(old, term)); }, site + 1);
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
