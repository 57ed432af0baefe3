// A thread of the emulated device, as kernel code sees it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "sdfgxx/targets/gpu/simt/grid.hpp"
#include "sdfgxx/targets/gpu/simt/tensor_cores.hpp"
#include "sdfgxx/targets/gpu/thread.hpp"

namespace sdfgxx::detail::emulation {

template <class T>
concept plain_data = std::is_trivially_copyable_v<T>;

template <class T>
concept atomic_word = std::unsigned_integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <plain_data T>
inline constexpr memory_use use_of_load = memory_use::load;
template <std::copyable Cell, int Count>
inline constexpr memory_use use_of_load<wide_cells<Cell, Count>> = Count > 1 ? memory_use::wide_load : memory_use::load;

class simt_thread {
 public:
  SDFGXX_INLINE simt_thread(simt_grid& grid, int index) : grid_(&grid), index_(index) {}

  SDFGXX_INLINE int warp_width() const { return grid_->settings_.warp_width; }
  SDFGXX_INLINE int in_block() const { return index_; }
  SDFGXX_INLINE int block_size() const { return grid_->launch_.threads; }
  SDFGXX_INLINE int block() const { return grid_->block_; }
  SDFGXX_INLINE int blocks() const { return static_cast<int>(grid_->launch_.blocks); }
  SDFGXX_INLINE unsigned char* shared() const { return grid_->shared_; }

  __attribute__((noinline)) void sync_block() const {
    if (grid_->keeps_barrier(__builtin_return_address(0))) grid_->scheduler_.sync_block();
  }
  __attribute__((noinline)) void sync_lanes(lane_mask lanes) const {
    if (grid_->keeps_barrier(__builtin_return_address(0))) grid_->warps_.meet(simt_warps::purpose::sync, lanes);
  }
  SDFGXX_INLINE std::uint32_t shuffle(lane_mask lanes, std::uint32_t word, int source) const {
    return grid_->warps_.shuffle(lanes, word, source);
  }
  SDFGXX_INLINE lane_mask ballot(lane_mask lanes, bool vote) const { return grid_->warps_.ballot(lanes, vote); }
  SDFGXX_INLINE lane_mask lanes_here(int site) const { return grid_->warps_.gather(site); }

  template <plain_data T>
  SDFGXX_INLINE T load(const T* cell, int site) const {
    check<sizeof(T), alignof(T)>(cell, use_of_load<T>, site);
    return *cell;
  }

  template <plain_data T>
  SDFGXX_INLINE void store(T* cell, const std::type_identity_t<T>& value, int site) const {
    check<sizeof(T), alignof(T)>(cell, memory_use::store, site);
    *cell = value;
  }

  template <class T>
    requires atomic_word<T> || std::same_as<T, float> || std::same_as<T, double>
  SDFGXX_INLINE T atomic_add(T* cell, std::type_identity_t<T> term, int site) const {
    grid_->before_atomic(reinterpret_cast<std::uintptr_t>(cell), sizeof(T), site);
    const T old = *cell;
    if constexpr (std::same_as<T, float>) {
      *cell = flushed(flushed(old) + flushed(term));
    } else {
      *cell = old + term;
    }
    return old;
  }

  template <atomic_word T>
  SDFGXX_INLINE T compare_and_swap(T* cell, std::type_identity_t<T> expected, std::type_identity_t<T> desired,
                                   int site) const {
    grid_->before_atomic(reinterpret_cast<std::uintptr_t>(cell), sizeof(T), site);
    const T old = *cell;
    if (old == expected) *cell = desired;
    return old;
  }

  SDFGXX_INLINE bool has_tensor_cores() const { return grid_->settings_.has_tensor_cores; }

  template <narrow_real Factor>
  __attribute__((noinline)) void add_fragment_product(float* sums, const fragments<Factor>& factors) const {
    if (!has_tensor_cores()) grid_->scheduler_.fail({"multiplies fragments, but the device has no tensor cores"});
    const lane_fragments<Factor> own{sums, &factors};
    const auto address = reinterpret_cast<std::uintptr_t>(&own);
    if (const auto* const seats = grid_->warps_.meet(simt_warps::purpose::product, ~lane_mask{0}, address)) {
      (warp_width() == 64 ? multiply_fragments<Factor, 64> : multiply_fragments<Factor, 32>)(seats);
      ++grid_->counters_.fragment_products;
    }
  }

 private:
  // As CUDA's atomic sum does in global memory.
  SDFGXX_INLINE static float flushed(float x) { return __builtin_fabsf(x) < __FLT_MIN__ ? x * 0.0F : x; }

  // Inner loops live in shared memory, so that case costs no call.
  template <std::size_t Bytes, std::size_t Alignment>
  SDFGXX_INLINE void check(const void* at, memory_use use, int site) const {
    const auto address = reinterpret_cast<std::uintptr_t>(at);
    const std::uintptr_t offset = address - reinterpret_cast<std::uintptr_t>(shared());
    constexpr std::uintptr_t misplaced = ~std::uintptr_t{0xFFFFFF} | (Alignment - 1);
    if ((offset & misplaced) != 0 || offset + Bytes > grid_->plain_shared_bytes_)
      grid_->check(address, Bytes, Alignment, use, site);
  }

  simt_grid* grid_;
  int index_;
};

static_assert(fragment_thread<simt_thread>);

}  // namespace sdfgxx::detail::emulation
