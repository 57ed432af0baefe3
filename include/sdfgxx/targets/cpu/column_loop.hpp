// A loop along columns that lie one in each lane. Its turns share the loads and stores that they can transpose.
#pragma once

#include "sdfgxx/targets/cpu/simd/columns.hpp"
#include "sdfgxx/targets/cpu/vector_accesses.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// The vector of an access that holds the cells at this distance from the lowest.
constexpr slot held_cells(const instruction& access, int distance) { return access.first + distance * bank_count; }

template <int Position, int Turn, any_frame Frame, int... Cell>
SDFGXX_INLINE void share_access(Frame& f, std::integer_sequence<int, Cell...>) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int last = sizeof...(Cell) - 1, own = Turn % (last + 1), distance = i.count > 0 ? own : last - own;
  [[maybe_unused]] auto* const cell = cell_at<i.type>(at<i.a>(f), at<i.b>(f));
  if constexpr (i.kind == code::load_lanes) {
    if constexpr (own == 0) simd::load_columns(cell - distance, at<i.d>(f), at<held_cells(i, Cell)>(f)...);
    at<i.to>(f) = at<held_cells(i, distance)>(f);
  } else {
    at<held_cells(i, distance)>(f) = as_lanes<Frame::lane_bytes>(at<i.c>(f));
    if constexpr (own == last) simd::store_columns(cell - distance, at<i.d>(f), at<held_cells(i, Cell)>(f)...);
  }
}

template <int Position, int Turn, any_frame Frame>
SDFGXX_INLINE void execute_in_turn(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int lanes = SDFGXX_VECTOR_BYTES / Frame::lane_bytes, vector_bytes = lanes * bytes_of(i.type);
  if constexpr ((i.kind == code::load_lanes || i.kind == code::store_lanes) && i.count != 0 && vector_bytes >= 16) {
    share_access<Position, Turn>(f, std::make_integer_sequence < int, lanes<shared_turns ? lanes : shared_turns>{});
  } else if constexpr (i.kind != code::prefetch || Turn * vector_bytes % line_bytes == 0) {
    execute<Position, false>(f);
  }
}

template <int Position, int Turn, any_frame Frame, int... Step>
SDFGXX_INLINE void run_shared_turns(Frame& f, int64_t first, std::integer_sequence<int, Step...> steps) {
  constexpr instruction i = instruction_in<Frame, Position>();
  at<i.to>(f) = first + Turn;
  (execute_in_turn<i.first + Step, Turn>(f), ...);
  if constexpr (Turn + 1 < shared_turns) run_shared_turns<Position, Turn + 1>(f, first, steps);
}

template <int Position, bool Tail, any_frame Frame>
SDFGXX_INLINE void run_column_loop(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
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
