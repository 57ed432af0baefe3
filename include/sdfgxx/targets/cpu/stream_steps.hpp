// The instructions on streams.
#pragma once

#include "sdfgxx/targets/cpu/launcher.hpp"
#include "sdfgxx/targets/cpu/simd/compress.hpp"
#include "sdfgxx/targets/cpu/streams/consumer.hpp"
#include "sdfgxx/targets/cpu/streams/producer.hpp"
#include "sdfgxx/targets/cpu/vector_steps.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// Workers beyond the threads would find nothing left, so they are not started. The kernel's estimate is of one body.
// Where data decides how long that takes, or it pushes more, the user's count of workers is all there is to go by.
SDFGXX_COMPACT inline void launch_consumers(const cpu_task& from, int64_t position, id stream) {
  const kernel& own = from.call.plan.kernels[position];
  int64_t& held = *static_cast<int64_t*>(from.arrays[stream].data);
  if (held == 0) return;
  array_state &work = from.arrays[own.first_input], &workers = from.arrays[own.first_input + 1];
  const int64_t threads = own.schedule == schedule::sequential ? 1 : available_threads();
  if (workers.integer() > threads) workers.set_number(threads);
  stream_pool pool(held, workers.integer());
  const double least = own.is_uneven ? 2 * least_work_per_worker * static_cast<double>(pool.workers) : 0;
  work.set_number(least + work.get_number<double>() * static_cast<double>(held));
  work.data = &pool;
  launch_kernel(from, position);
  held = pool.size();
}

template <int Position, any_frame Frame, std::destructible Batch>
SDFGXX_INLINE void run_with(Frame& f, Batch&& own) {
  constexpr instruction i = instruction_in<Frame, Position>();
  at<i.to>(f) = &own;
  execute_block<i.first, i.count, false>(f);
  own.finish();
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void run_with_batch(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  alignas(line_bytes) unsigned char cells[static_cast<std::size_t>(i.immediate) + 1];
  const stream_columns columns(f.machine.task, i.entry, at<i.a>(f), cells);
  at<i.d>(f) = cells;
  if constexpr (i.b != 0) {
    run_with<Position>(f, stream_consumer(columns, *static_cast<stream_pool*>(at<i.b>(f))));
  } else {
    run_with<Position>(f, stream_producer(columns));
  }
}

// A bit for each lane that is on, where scalar code has one lane.
template <int Position, bool Tail, any_frame Frame>
SDFGXX_INLINE unsigned lanes_on([[maybe_unused]] Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  if constexpr (needs_mask(i, Tail)) {
    return simd::bits(at<i.mask>(f));
  } else {
    return i.mask != 0 ? (1U << SDFGXX_VECTOR_BYTES / Frame::lane_bytes) - 1 : 1;
  }
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void compress(Frame& f, unsigned on) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr scalar stored = i.type == scalar::boolean ? scalar::u8 : i.type;
  const auto lanes = as_lanes<Frame::lane_bytes>(at<i.c>(f));
  auto* const cells = cell_at<stored>(at<i.a>(f), at<i.b>(f));
  if constexpr (is_narrow_real(i.type)) {
    simd::store_each_compressed(cells, lanes, on);
  } else {
    simd::store_compressed(cells, cast_lanes<stored, i.type, Frame::lane_bytes>(lanes), on);
  }
}

template <int Position, bool Tail, any_frame Frame>
SDFGXX_INLINE void execute_on_streams(Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  if constexpr (i.kind == code::consume) {
    launch_consumers(f.machine.task, i.immediate, i.entry);
  } else if constexpr (i.kind == code::batch) {
    run_with_batch<Position>(f);
  } else if constexpr (i.kind == code::reserve) {
    using batch = std::conditional_t<i.immediate != 0, stream_consumer, stream_producer>;
    at<i.to>(f) = static_cast<batch*>(at<i.a>(f))->reserve(__builtin_popcount(lanes_on<Position, Tail>(f)));
  } else if constexpr (i.kind == code::compress) {
    compress<Position>(f, lanes_on<Position, Tail>(f));
  } else if constexpr (i.kind == code::take) {
    auto* const worker = static_cast<stream_consumer*>(at<i.a>(f));
    at<i.to>(f) = i.immediate != 0 ? worker->take() : worker->take_without_account();
  } else if constexpr (i.kind == code::peek) {
    at<i.to>(f) = static_cast<stream_consumer*>(at<i.a>(f))->peek(i.immediate, at<i.b>(f));
  } else if constexpr (i.kind == code::count_held) {
    at<i.to>(f) = static_cast<stream_consumer*>(at<i.a>(f))->count_held();
  } else {
    cpp_type<i.type> seen{};
    __atomic_load(cell_at<i.type>(at<i.a>(f), at<i.b>(f)), &seen, __ATOMIC_RELAXED);
    at<i.to>(f) = seen;
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
