// Matrix products of any layout, with their results by plain loops.
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "sdfgxx/targets/cpu/product/operands.hpp"

namespace product_tests {

using sdfgxx::detail::axis_group;
using sdfgxx::detail::complex_number;
using sdfgxx::detail::product_cell;
using std::int64_t;

inline axis_group axis(int64_t extent, int64_t stride) { return {1, {extent}, {stride}}; }

inline std::vector<int64_t> offsets_of(const axis_group& group) {
  std::vector<int64_t> offsets{0};
  for (int a = 0; a < group.axes; ++a) {
    std::vector<int64_t> longer;
    for (const int64_t offset : offsets) {
      for (int64_t i = 0; i < group.extent[a]; ++i) longer.push_back(offset + i * group.stride[a]);
    }
    offsets = longer;
  }
  return offsets;
}

// Small whole numbers, whose sums are exact in any order. Integers use all their bits, and wrap.
template <product_cell T>
T random_cell(std::mt19937_64& random) {
  if constexpr (complex_number<T>) {
    using part = typename T::value_type;
    return {random_cell<part>(random), random_cell<part>(random)};
  } else if constexpr (std::integral<T>) {
    return static_cast<T>(random());
  } else {
    return static_cast<T>(random() % 15) - 7;
  }
}

// Its memory ends at its first and last cells, so that the address sanitizer sees any access beyond them.
template <product_cell T>
class matrix {
 public:
  matrix(const axis_group& outer, const axis_group& inner, std::mt19937_64& random)
      : outer_(outer), inner_(inner), lines_(offsets_of(outer)), steps_(offsets_of(inner)) {
    if (lines_.empty() || steps_.empty()) return;
    origin_ = -std::ranges::min(lines_) - std::ranges::min(steps_);
    memory.resize(static_cast<std::size_t>(origin_ + std::ranges::max(lines_) + std::ranges::max(steps_) + 1));
    for (T& cell : memory) cell = random_cell<T>(random);
  }

  std::size_t lines() const { return lines_.size(); }
  std::size_t steps() const { return steps_.size(); }
  T* origin() { return memory.data() + origin_; }
  T& operator()(std::size_t line, std::size_t step) { return origin()[lines_[line] + steps_[step]]; }
  sdfgxx::detail::factor<T> as_factor() { return {origin(), outer_, inner_}; }

  std::vector<T> memory;

 private:
  axis_group outer_, inner_;
  std::vector<int64_t> lines_, steps_;
  int64_t origin_ = 0;
};

template <product_cell T>
matrix<T> by_plain_loops(matrix<T>& left, matrix<T>& right, matrix<T> result, bool overwrites) {
  for (std::size_t row = 0; row < left.lines(); ++row) {
    for (std::size_t column = 0; column < right.lines(); ++column) {
      T sum = -T{};
      for (std::size_t k = 0; k < left.steps(); ++k) sum += left(row, k) * right(column, k);
      result(row, column) = overwrites ? sum : result(row, column) + sum;
    }
  }
  return result;
}

}  // namespace product_tests
