// What the threads of a team do together. A team of up to a warp uses shuffles, and a block its shared memory too.
#pragma once

#include <cstdint>

#include "sdfgxx/ir/gpu_kernel.hpp"
#include "sdfgxx/support/callable.hpp"
#include "sdfgxx/targets/gpu/thread.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

template <gpu_thread Thread>
SDFGXX_PORTABLE int lane_of(const Thread& t) {
  return t.in_block() & (t.warp_width() - 1);
}

// Of a team that is no wider than a warp.
template <gpu_thread Thread>
SDFGXX_PORTABLE lane_mask lanes_of_team(const Thread& t, int width) {
  return ~lane_mask{0} >> (64 - width) << (lane_of(t) & -width);
}

template <gpu_thread Thread, std::copyable T>
SDFGXX_PORTABLE T from_lane(const Thread& t, lane_mask lanes, T x, int lane) {
  std::uint32_t words[(sizeof(T) + 3) / 4]{};
  __builtin_memcpy(words, &x, sizeof x);
  for (std::uint32_t& word : words) word = t.shuffle(lanes, word, lane);
  __builtin_memcpy(static_cast<void*>(&x), words, sizeof x);
  return x;
}

// Where a warp leaves a value for the others.
template <std::copyable T, gpu_thread Thread>
SDFGXX_PORTABLE T* exchange_of(const Thread& t, int warp) {
  constexpr int room = exchange_bytes / (block_threads / 32);
  static_assert(sizeof(T) <= room);
  return static_cast<T*>(static_cast<void*>(t.shared() + warp * room));
}

template <gpu_thread Thread>
SDFGXX_PORTABLE void wait_for_team(const Thread& t, int width) {
  if (width > t.warp_width()) {
    t.sync_block();
  } else if (width > 1) {
    t.sync_lanes(lanes_of_team(t, width));
  }
}

template <gpu_thread Thread, std::copyable T>
SDFGXX_PORTABLE T broadcast_in_team(const Thread& t, int width, T x, int rank, int site) {
  if (width == 1) return x;
  if (width <= t.warp_width()) return from_lane(t, lanes_of_team(t, width), x, (lane_of(t) & -width) + rank);
  if (t.in_block() == rank) t.store(exchange_of<T>(t, 0), x, site);
  t.sync_block();
  x = t.load(exchange_of<T>(t, 0), site + 1);
  t.sync_block();
  return x;
}

// The lower lane's value is always on the left, so that every thread ends with the same bits.
template <gpu_thread Thread, std::copyable T, callable<T, T> Combine>
SDFGXX_PORTABLE T reduce_in_team(const Thread& t, int width, T x, const Combine& combine, int site) {
  const int warp = t.warp_width(), lanes = width < warp ? width : warp, lane = lane_of(t);
  for (int distance = 1; distance < lanes; distance *= 2) {
    const T other = from_lane(t, lanes_of_team(t, lanes), x, lane ^ distance);
    const bool is_upper = (lane & distance) != 0;
    x = combine(is_upper ? other : x, is_upper ? x : other);
  }
  if (width <= warp) return x;
  if (lane == 0) t.store(exchange_of<T>(t, t.in_block() / warp), x, site);
  t.sync_block();
  x = t.load(exchange_of<T>(t, 0), site + 1);
  for (int other = 1; other < width / warp; ++other) x = combine(x, t.load(exchange_of<T>(t, other), site + 1));
  t.sync_block();
  return x;
}

template <gpu_thread Thread, std::copyable T, callable<T, T> Combine>
SDFGXX_PORTABLE T scan_in_team(const Thread& t, int width, T x, const Combine& combine, int site) {
  const int warp = t.warp_width(), lanes = width < warp ? width : warp, lane = lane_of(t);
  for (int distance = 1; distance < lanes; distance *= 2) {
    const bool has_earlier = (lane & (lanes - 1)) >= distance;
    const T earlier = from_lane(t, lanes_of_team(t, lanes), x, has_earlier ? lane - distance : lane);
    if (has_earlier) x = combine(earlier, x);
  }
  if (width <= warp) return x;
  if (lane == warp - 1) t.store(exchange_of<T>(t, t.in_block() / warp), x, site);
  t.sync_block();
  for (int other = t.in_block() / warp - 1; other >= 0; --other)
    x = combine(t.load(exchange_of<T>(t, other), site + 1), x);
  t.sync_block();
  return x;
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
