// The instructions on vectors.
#pragma once

#include "sdfgxx/targets/cpu/vector_accesses.hpp"
#include "sdfgxx/targets/cpu/vector_indices.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

constexpr bool needs_mask(const instruction& i, bool is_tail) { return i.mask != 0 && (i.guarded || is_tail); }

// Not a loop: g++ would apply the pragma that unrolls it to the loop around it too.
template <int Position, int64_t Turns, any_frame Frame>
SDFGXX_INLINE void run_turns(Frame& f, int64_t turn) {
  constexpr instruction i = instruction_in<Frame, Position>();
  at<i.to>(f) = turn;
  execute_block<i.first, i.count, false>(f);
  if constexpr (Turns > 1) run_turns<Position, Turns - 1>(f, turn + SDFGXX_VECTOR_BYTES / Frame::lane_bytes);
}

// Returns the first turn that it leaves.
template <int Position, any_frame Frame>
SDFGXX_INLINE int64_t run_whole_vectors(Frame& f, int64_t turn, int64_t end) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int64_t step = i.immediate * SDFGXX_VECTOR_BYTES / Frame::lane_bytes;
  at<i.mask>(f) = ~truth_lanes<Frame::lane_bytes>{};
  for (; turn <= end - step; turn += step) run_turns<Position, i.immediate>(f, turn);
  return turn;
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void run_masked_vector(Frame& f, int64_t turn, int64_t end) {
  constexpr instruction i = instruction_in<Frame, Position>();
  using mask = truth_lanes<Frame::lane_bytes>;
  at<i.to>(f) = turn;
  at<i.mask>(f) = simd::fit_mask<mask>(simd::iota<mask>() < static_cast<simd::lane_t<mask>>(end - turn));
  execute_block<i.first, i.count, true>(f);
}

// The cells before the first boundary come last, so that both ends share one masked copy of the body.
template <int Position, any_frame Frame>
SDFGXX_INLINE void run_aligned_vectors(Frame& f, int64_t begin, int64_t end) {
  constexpr instruction i = instruction_in<Frame, Position>();
  int64_t boundary = begin + at<i.c>(f);
  const int64_t beyond_lines = at<i.d>(f) ? (end - boundary) & (line_bytes / bytes_of(i.type) - 1) : 0;
  for (int64_t turn = run_whole_vectors<Position>(f, boundary, end - beyond_lines);;
       turn += SDFGXX_VECTOR_BYTES / Frame::lane_bytes) {
    if (turn >= end) {
      if (__builtin_expect(boundary == begin, 1)) return;
      end = boundary;
      turn = boundary = begin;
    }
    run_masked_vector<Position>(f, turn, end);
  }
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void run_vector_loop(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  const int64_t begin = at<i.a>(f), end = at<i.b>(f);
  if (begin >= end) return;
  if constexpr (i.c != 0) {
    run_aligned_vectors<Position>(f, begin, end);
  } else {
    for (int64_t turn = run_whole_vectors<Position>(f, begin, end); turn < end;
         turn += SDFGXX_VECTOR_BYTES / Frame::lane_bytes) {
      run_masked_vector<Position>(f, turn, end);
      if constexpr (i.immediate == 1) break;
    }
  }
}

template <int Position, bool Tail, any_frame Frame>
SDFGXX_INLINE void run_each_lane(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int lanes = SDFGXX_VECTOR_BYTES / Frame::lane_bytes;
  if constexpr (needs_mask(i, Tail)) {
    for (unsigned on = simd::bits(at<i.mask>(f)); on != 0; on &= on - 1) {
      at<i.to>(f) = __builtin_ctz(on);
      execute_block<i.first, i.count, false>(f);
    }
  } else {
    for (int lane = 0; lane < lanes; ++lane) {
      at<i.to>(f) = lane;
      execute_block<i.first, i.count, false>(f);
    }
  }
}

// By value: an index that varies would force the whole frame into memory.
template <scalar Type, simd::vector V>
SDFGXX_INLINE held_as<Type> lane_of(V v, int64_t lane) {
  return static_cast<held_as<Type>>(v[lane]);
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void fold_lanes(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  using V = lanes_for<i.type, Frame::lane_bytes>;
  const auto combine = [&f](V left, V right) SDFGXX_INLINE_LAMBDA {
    constexpr instruction fold = instruction_in<Frame, Position>();
    at<fold.b>(f) = left;
    at<fold.c>(f) = right;
    execute_block<fold.first, fold.count, false>(f);
    return as_lanes<Frame::lane_bytes>(at<fold.d>(f));
  };
  at<i.to>(f) = static_cast<held_as<i.type>>(simd::fold(at<i.a>(f), combine));
}

// The instructions that go from one lane to all, or from all to one.
template <int Position, bool Tail, any_frame Frame>
SDFGXX_INLINE void cross_lanes(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int width = Frame::lane_bytes;
  if constexpr (i.kind == code::spread) {
    at<i.to>(f) = spread<lanes_for<i.type, width>>(at<i.a>(f), i.immediate);
  } else if constexpr (i.kind == code::compare_lanes) {
    at<i.to>(f) = compare_lanes<i.operation, truth_lanes<width>>(at<i.a>(f), i.immediate, at<i.b>(f));
  } else if constexpr (i.kind == code::extract) {
    at<i.to>(f) = lane_of<i.type>(at<i.a>(f), at<i.b>(f));
  } else if constexpr (i.kind == code::insert) {
    at<i.to>(f) = with_lane(at<i.to>(f), at<i.b>(f), as_lanes<width>(at<i.a>(f)));
  } else if constexpr (i.kind == code::fold) {
    fold_lanes<Position>(f);
  } else if constexpr (i.kind == code::each_lane) {
    run_each_lane<Position, Tail>(f);
  } else {
    at<i.to>(f) = SDFGXX_VECTOR_BYTES / width - 1;
  }
}

template <int Position, bool Tail, any_frame Frame>
SDFGXX_INLINE void execute_on_vectors(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int width = Frame::lane_bytes;
  if constexpr (i.kind == code::compute) {
    at<i.to>(f) = lanes_operation<i.operation, i.type, type_held_in(i.a), i.immediate, width>(
        as_lanes<width>(at<i.a>(f)), as_lanes<width>(at<i.b>(f)), as_lanes<width>(at<i.c>(f)));
  } else if constexpr (i.kind == code::assign && needs_mask(i, Tail)) {
    at<i.to>(f) = simd::select(at<i.mask>(f), as_lanes<width>(at<i.a>(f)), at<i.to>(f));
  } else if constexpr (i.kind == code::assign && i.mask != 0 && is_real(type_held_in(i.to))) {
    at<i.to>(f) = simd::as_written(as_lanes<width>(at<i.a>(f)));  // Or g++ may keep a sum in memory.
  } else if constexpr (i.kind == code::assign) {
    at<i.to>(f) = as_lanes<width>(at<i.a>(f));
  } else if constexpr (i.kind >= code::load_lanes && needs_mask(i, Tail)) {
    access_lanes<Position>(f, at<i.mask>(f));
  } else if constexpr (i.kind >= code::load_lanes) {
    access_lanes<Position>(f);
  } else if constexpr (i.kind >= code::prefetch) {
    steer_caches<Position>(f);
  } else if constexpr (i.kind == code::vector_loop) {
    run_vector_loop<Position>(f);
  } else if constexpr (i.kind == code::when_any) {
    if (i.immediate != 0 || simd::any(at<i.a>(f))) execute_block<i.first, i.count, Tail>(f);
  } else {
    cross_lanes<Position, Tail>(f);
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
