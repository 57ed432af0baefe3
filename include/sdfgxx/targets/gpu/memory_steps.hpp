// The instructions with which a kernel finds its arguments and its own arrays, and reaches their cells.
#pragma once

#include <utility>

#include "sdfgxx/targets/gpu/atomics.hpp"
#include "sdfgxx/targets/gpu/failure.hpp"
#include "sdfgxx/targets/kernel/evaluator.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

inline constexpr int sites_per_instruction = 16;

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void take_argument(Frame& f) {
  constexpr instruction i = instruction_in<Frame>(Position);
  std::conditional_t<bank_of(i.to) == pointer_bank, void*, cpp_type<i.type>> taken;
  __builtin_memcpy(static_cast<void*>(&taken), f.machine.words + i.immediate, sizeof taken);
#ifdef __HIP_DEVICE_COMPILE__  // Unlike nvcc, it does not assume that an argument points to global memory.
  if constexpr (bank_of(i.to) == pointer_bank)
    taken = (void*)reinterpret_cast<__attribute__((address_space(1))) void*>(f.machine.words[i.immediate]);
#endif
  at<i.to>(f) = taken;
}

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void find_own_array(Frame& f) {
  constexpr instruction i = instruction_in<Frame>(Position);
  if constexpr (i.entry == static_cast<int>(home::thread)) {
    at<i.to>(f) = f.machine.local + i.immediate;
  } else {
    const uint64_t* const words = f.machine.words + first_array_word + words_per_array * i.immediate;
    if (i.entry == static_cast<int>(home::shared) || words[origin_word] % 2 == 1) {
      const auto skipped = words[origin_word] / 2 + uint64_t(f.machine.team_in_block()) * words[pitch_word];
      at<i.to>(f) = f.machine.thread.shared() + static_cast<std::uint32_t>(skipped);
    } else {
      at<i.to>(f) = __builtin_bit_cast(void*, words[origin_word] + uint64_t(f.machine.team()) * words[pitch_word]);
    }
  }
}

template <int Position, any_frame Frame>
SDFGXX_PORTABLE auto* cell_of(Frame& f) {
  constexpr instruction i = instruction_in<Frame>(Position);
  using offset = std::conditional_t<i.immediate != 0, std::int32_t, int64_t>;
  return cell_at<i.type>(at<i.a>(f), static_cast<offset>(at<i.b>(f)));
}

template <std::copyable Wide>
SDFGXX_PORTABLE bool is_aligned_for(const void* cell) {
  return reinterpret_cast<std::uintptr_t>(cell) % sizeof(Wide) == 0;
}

template <int Position, any_frame Frame, int... Step>
SDFGXX_PORTABLE void load_cells(Frame& f, std::integer_sequence<int, Step...>) {
  constexpr instruction i = instruction_in<Frame>(Position);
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
  constexpr instruction i = instruction_in<Frame>(Position);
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
  using held = held_as<instruction_in<Frame>(Position).type>;
  Frame& f;

  SDFGXX_PORTABLE held operator()(held left, held right) const {
    constexpr instruction i = instruction_in<Frame>(Position);
    at<i.b>(f) = left;
    at<i.c>(f) = right;
    execute_block<i.first, i.count, false>(f);
    return at<i.d>(f);
  }
};

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void update_cell(Frame& f) {
  constexpr instruction i = instruction_in<Frame>(Position);
  constexpr int site = sites_per_instruction * Position;
  using cell = cpp_type<i.type>;
  const auto& t = f.machine.thread;
  const combiner<Position, Frame> combine{f};
  auto* const target = static_cast<cell*>(at<i.a>(f));
  held_as<i.type> term = at<i.to>(f);
  if ((i.immediate & atomic_aggregate) != 0 && !aggregate_in_warp(t, target, term, combine, site)) return;
  if constexpr ((i.immediate & atomic_sum) != 0 && has_atomic_sum<cell>) {
    at<i.to>(f) = add_atomically(t, target, term, site + 1);
  } else {
    at<i.to>(f) =
        change_atomically(t, target, [&](cell old) { return static_cast<cell>(combine(old, term)); }, site + 1);
  }
}

template <int Position, any_frame Frame>
SDFGXX_PORTABLE void report_failure(Frame& f) {
  constexpr instruction i = instruction_in<Frame>(Position);
  constexpr int site = sites_per_instruction * Position;
  const auto& t = f.machine.thread;
  failure_record* const record = f.machine.failure();
  if (t.compare_and_swap(&record->check, std::uint32_t{0}, static_cast<std::uint32_t>(i.immediate), site) != 0) return;
  t.store(&record->first, static_cast<int64_t>(at<i.a>(f)), site + 1);
  t.store(&record->second, static_cast<int64_t>(at<i.b>(f)), site + 2);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
