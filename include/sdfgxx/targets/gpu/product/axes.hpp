// The rows, the columns or the depth of a product: some axes that count as one, and along which two operands move.
#pragma once

#include <cstdint>

#include "sdfgxx/support/number.hpp"

// An array stays in a GPU's registers only if every loop over it is unrolled.
#ifdef SDFGXX_DEVICE_PASS
#define SDFGXX_IN_REGISTERS _Pragma("unroll")
#else
#define SDFGXX_IN_REGISTERS
#endif

namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles {

// Keeps what depends on it from being worked out ahead of a loop, and holding registers all through that.
SDFGXX_PORTABLE int late_zero() {
  int zero = 0;
#if defined(__CUDA_ARCH__)
  asm volatile("" : "+r"(zero));
#elif defined(__HIP_DEVICE_COMPILE__)
  asm volatile("" : "+v"(zero));
#endif
  return zero;
}

struct product_axis {
  int64_t extent = 1;
  int64_t strides[2]{};

  // How far apart neighbours are. Those that do not move, or do not exist, count as far.
  template <int Operand>
  SDFGXX_PORTABLE uint64_t spacing() const {
    const auto stride = static_cast<uint64_t>(strides[Operand]);
    return extent == 1 || stride == 0 ? uint64_t{1} << 62 : strides[Operand] < 0 ? 0 - stride : stride;
  }

  // The first operand wins a tie.
  SDFGXX_PORTABLE uint64_t least_spacing() const {
    return spacing<0>() <= spacing<1>() ? 2 * spacing<0>() : 2 * spacing<1>() + 1;
  }
};

template <int Count>
class axis_group {
 public:
  // Any order of the axes gives the same sums, so the one that is most nearly contiguous goes innermost.
  SDFGXX_PORTABLE axis_group(const int64_t* extents, const int64_t* first, const int64_t* second) {
    SDFGXX_IN_REGISTERS
    for (int a = 0; a < Count; ++a) axes_[a] = {extents[a] < 0 ? 0 : extents[a], {first[a], second[a]}};
    SDFGXX_IN_REGISTERS
    for (int a = last - 1; a >= 0; --a) {
      const product_axis outer = axes_[a], inner = axes_[last];
      const bool swaps = outer.least_spacing() < inner.least_spacing();
      axes_[a] = either(swaps, inner, outer);
      axes_[last] = either(swaps, outer, inner);
    }
  }

  SDFGXX_PORTABLE const product_axis& innermost() const { return axes_[last]; }

  SDFGXX_PORTABLE int64_t size() const {
    uint64_t cells = 1;
    SDFGXX_IN_REGISTERS
    for (int a = 0; a <= last; ++a) cells *= static_cast<uint64_t>(axes_[a].extent);
    return static_cast<int64_t>(cells);
  }

  // The group is not empty. A place beyond its end gives an offset that means nothing.
  template <int Operand>
  SDFGXX_PORTABLE int64_t offset(int64_t place) const {
    uint64_t rest = static_cast<uint64_t>(place), sum = 0;
    SDFGXX_IN_REGISTERS
    for (int a = last; a > 0; --a) {
      const auto extent = static_cast<uint64_t>(axes_[a].extent);
      const uint64_t outer = rest / extent;
      sum += (rest - outer * extent) * static_cast<uint64_t>(axes_[a].strides[Operand]);
      rest = outer;
    }
    return static_cast<int64_t>(sum + rest * static_cast<uint64_t>(axes_[0].strides[Operand]));
  }

  // Whether every step is a multiple of some cells, leaving out the innermost axis if asked to.
  template <int Operand>
  SDFGXX_PORTABLE bool moves_by_multiples(int cells, bool but_innermost) const {
    bool all = true;
    SDFGXX_IN_REGISTERS
    for (int a = 0; a <= last; ++a)
      all = all && ((a == last && but_innermost) || axes_[a].extent == 1 || axes_[a].strides[Operand] % cells == 0);
    return all;
  }

 private:
  static constexpr int last = Count > 0 ? Count - 1 : 0;

  // Choosing between whole structs would choose between their addresses, and so put them in memory.
  SDFGXX_PORTABLE static product_axis either(bool first, const product_axis& a, const product_axis& b) {
    return {first ? +a.extent : +b.extent,
            {first ? +a.strides[0] : +b.strides[0], first ? +a.strides[1] : +b.strides[1]}};
  }

  product_axis axes_[unsigned{last + 1}];
};

// How many of the lines from `first` on lie in a tile.
SDFGXX_PORTABLE int part_within(int64_t size, int64_t first, int tile) {
  return size - first < tile ? static_cast<int>(size - first) : tile;
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::product_tiles
