// The instructions that load and store vectors.
#pragma once

#include "sdfgxx/targets/cpu/simd/memory.hpp"
#include "sdfgxx/targets/cpu/vector_operations.hpp"
#include "sdfgxx/targets/kernel/evaluator.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// Lanes as they lie in memory, where a boolean is a byte.
template <scalar Type, int LaneBytes>
using cells_for = lanes_for<Type == scalar::boolean ? scalar::u8 : Type, LaneBytes>;

// In integers, since the cell may be outside its array.
template <element_type T>
SDFGXX_INLINE const T* possible_cell(const T* cells, int64_t offset) {
  const auto address = reinterpret_cast<std::uintptr_t>(cells) + static_cast<std::uintptr_t>(offset) * sizeof(T);
  return reinterpret_cast<const T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// In these two, `mask` is one mask or none. `Step` is 0 where only `step` knows it.
template <simd::vector V, int64_t Step, std::copyable Offset, simd::masks<V>... Mask>
SDFGXX_INLINE V load_cells(void* base, Offset offset, [[maybe_unused]] int64_t step, Mask... mask) {
  const auto* const cells = static_cast<const simd::lane_t<V>*>(base);
  // clang-format off
  if constexpr (simd::vector<Offset>) return simd::gather<V>(cells, offset, mask...);
  else if constexpr (Step == 1 && sizeof...(Mask) == 0) return simd::load<V>(cells + offset);
  else if constexpr (Step == 1) return simd::load<V>(possible_cell(cells, offset), mask...);
  else if constexpr (Step == 0) return simd::load_strided<V>(cells + offset, step, mask...);
  else return simd::reverse(simd::load<V>(cells + offset - (simd::lanes_of<V> - 1), simd::reverse(mask)...));
  // clang-format on
}

template <int64_t Step, std::copyable Offset, simd::vector V, simd::masks<V>... Mask>
SDFGXX_INLINE void store_cells(void* base, Offset offset, [[maybe_unused]] int64_t step, V v, Mask... mask) {
  auto* const cells = static_cast<simd::lane_t<V>*>(base);
  // clang-format off
  if constexpr (simd::vector<Offset>) simd::scatter(cells, offset, v, mask...);
  else if constexpr (Step == 1) simd::store(cells + offset, v, mask...);
  else if constexpr (Step == 0) simd::store_strided(cells + offset, step, v, mask...);
  else simd::store(cells + offset - (simd::lanes_of<V> - 1), simd::reverse(v), simd::reverse(mask)...);
  // clang-format on
}

// The ends go lane by lane: even the lanes of a masked store that are off would fetch the streamed line they fall in.
template <simd::vector V, simd::masks<V>... Mask>
SDFGXX_INLINE void store_in_streamed_row(simd::lane_t<V>* cell, V v, Mask... mask) {
  if constexpr (sizeof...(Mask) == 0) {
    simd::stream(cell, v);
  } else {
    simd::store_lanes(cell, simd::stride{1}, v, simd::bits(mask...));
  }
}

template <int Position, any_frame Frame, simd::integer_vector... Mask>
SDFGXX_INLINE void access_lanes(Frame& f, Mask... mask) {
  constexpr instruction i = instruction_in<Frame, Position>();
  constexpr int width = Frame::lane_bytes;
  constexpr scalar stored = i.type == scalar::boolean ? scalar::u8 : i.type;
  if constexpr (i.kind == code::load_lanes) {
    const auto cells = load_cells<cells_for<i.type, width>, i.immediate>(at<i.a>(f), at<i.b>(f), at<i.d>(f), mask...);
    at<i.to>(f) = cast_lanes<i.type, stored, width>(cells);
  } else {
    const auto cells = cast_lanes<stored, i.type, width>(as_lanes<width>(at<i.c>(f)));
    if constexpr (i.immediate == 1 && i.d != 0) {
      if (at<i.d>(f)) return store_in_streamed_row(cell_at<stored>(at<i.a>(f), at<i.b>(f)), cells, mask...);
    }
    store_cells<i.immediate>(at<i.a>(f), at<i.b>(f), at<i.d>(f), cells, mask...);
  }
}

// A cache line that takes both ordinary and streaming stores is very slow, so the lines at the ends of a streamed row
// take only ordinary ones. The last is fetched now, or its store would hold up those of the next row.
template <simd::vector V>
SDFGXX_INLINE int64_t cells_before_boundary(const simd::lane_t<V>* first, int64_t cells, bool is_streamed) {
  const auto address = [first](int64_t offset) {
    return reinterpret_cast<std::uintptr_t>(possible_cell(first, offset));
  };
  if (__builtin_expect(!is_streamed & (cells < least_aligned_row_bytes / int{sizeof *first}), 1)) return 0;
  if (is_streamed && address(cells) % line_bytes != 0) __builtin_prefetch(possible_cell(first, cells - 1), 1);
  const auto before =
      static_cast<int64_t>((-address(0) & (is_streamed ? line_bytes - 1 : sizeof(V) - 1)) / sizeof *first);
  return before < cells ? before : cells;
}

template <int Position, any_frame Frame>
SDFGXX_INLINE void steer_caches([[maybe_unused]] Frame& f) {
  constexpr instruction i = instruction_in<Frame, Position>();
  if constexpr (i.kind == code::end_streams) {
    simd::stream_fence();
  } else {
    const auto* const cell = possible_cell(static_cast<cpp_type<i.type>*>(at<i.a>(f)), at<i.b>(f));
    if constexpr (i.kind == code::prefetch) {
      __builtin_prefetch(cell, 0, 2);  // Not into the first cache, which the present rows fill.
    } else if constexpr (i.kind == code::align) {
      at<i.to>(f) = cells_before_boundary<cells_for<i.type, Frame::lane_bytes>>(cell, at<i.d>(f), at<i.c>(f));
    } else if (at<i.c>(f)) {
      at<i.to>(f) = reinterpret_cast<std::uintptr_t>(cell) % i.immediate == 0;
      at<i.d>(f) = true;
    } else {
      at<i.to>(f) = false;
    }
  }
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
