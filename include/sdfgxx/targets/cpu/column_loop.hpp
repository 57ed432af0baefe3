// A loop along columns that lie one in each lane. Four turns share the loads and stores that they can transpose.
#pragma once

#include "sdfgxx/targets/cpu/simd/columns.hpp"
#include "sdfgxx/targets/cpu/vector_accesses.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// The vector of an access that holds the cells at this distance from the lowest.
constexpr slot held_cells(const instruction& access, int distance) { return access.first + distance * bank_count; }

template <int Position, int Turn, any_frame Frame>
SDFGXX_INLINE void share_access(Frame& f) {
  constexpr instruction i = instruction_in<Frame>(Position);
  constexpr int distance = i.count > 0 ? Turn : shared_turns - 1 - Turn;
  auto &a = at<held_cells(i, 0)>(f), &b = at<held_cells(i, 1)>(f);
  auto &c = at<held_cells(i, 2)>(f), &d = at<held_cells(i, 3)>(f);
  auto* const lowest = cell_at<i.type>(at<i.a>(f), at<i.b>(f) - distance);
  if constexpr (i.kind == code::load_lanes) {
    if constexpr (Turn == 0) simd::load_columns(lowest, at<i.d>(f), a, b, c, d);
    at<i.to>(f) = at<held_cells(i, distance)>(f);
  } else {
    at<held_cells(i, distance)>(f) = as_lanes<Frame::lane_bytes>(at<i.c>(f));
    if constexpr (Turn == shared_turns - 1) simd::store_columns(lowest, at<i.d>(f), a, b, c, d);
  }
}

template <int Position, int Turn, any_frame Frame>
SDFGXX_INLINE void execute_in_turn(Frame& f) {
  constexpr instruction i = instruction_in<Frame>(Position);
  constexpr int vector_bytes = SDFGXX_VECTOR_BYTES / Frame::lane_bytes * bytes_of(i.type);
  if constexpr ((i.kind == code::load_lanes || i.kind == code::store_lanes) && i.count != 0 && vector_bytes >= 16) {
    share_access<Position, Turn>(f);
  } else if constexpr (i.kind != code::prefetch || Turn * vector_bytes % 64 == 0) {
    execute<Position, false>(f);
  }
}

template <int Position, int Turn, any_frame Frame, int... Step>
SDFGXX_INLINE void run_shared_turns(Frame& f, int64_t first, std::integer_sequence<int, Step...> steps) {
  constexpr instruction i = instruction_in<Frame>(Position);
  at<i.to>(f) = first + Turn;
  (execute_in_turn<i.first + Step, Turn>(f), ...);
  if constexpr (Turn + 1 < shared_turns) run_shared_turns<Position, Turn + 1>(f, first, steps);
}

template <int Position, bool Tail, any_frame Frame>
SDFGXX_INLINE void run_column_loop(Frame& f) {
  constexpr instruction i = instruction_in<Frame>(Position);
  const int64_t end = at<i.b>(f);
  int64_t turn = 0;
  if constexpr (!Tail)
    for (; turn + shared_turns <= end; turn += shared_turns)
      run_shared_turns<Position, 0>(f, turn, std::make_integer_sequence<int, i.count>{});
  for (; turn < end; ++turn) {
    at<i.to>(f) = turn;
    execute_block<i.first, i.count, Tail>(f);
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
