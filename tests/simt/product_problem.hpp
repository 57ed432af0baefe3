// A product with seeded extents, strides and cells, and what plain loops make of it.
#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "sdfgxx/targets/gpu/product/team_product.hpp"
#include "simt/harness.hpp"

namespace simt_tests {

using emulation::dice;

// Small whole numbers, whose sums are exact in any order.
enum class filling { small, zeros, special };

template <element_type T>
T draw(dice& chance, filling kind) {
  if constexpr (complex_number<T>) {
    const auto real = draw<typename T::value_type>(chance, kind);
    return {real, draw<typename T::value_type>(chance, kind)};
  } else if constexpr (std::integral<T>) {
    return static_cast<T>(static_cast<uint64_t>(chance.below(1 << 30)) * 0x9E3779B97F4A7C15);
  } else {
    constexpr float infinity = std::numeric_limits<float>::infinity(), specials[] = {infinity, -infinity, NAN};
    if (kind == filling::zeros) return chance.one_in(40) ? 0.0F : -0.0F;
    if (kind == filling::special && chance.one_in(60)) return specials[chance.below(3)];
    return static_cast<T>(chance.below(9) - 4);
  }
}

template <element_type T>
bool same(T a, T b) {
  if constexpr (complex_number<T>) {
    return same(a.real(), b.real()) && same(a.imag(), b.imag());
  } else if constexpr (std::integral<T>) {
    return a == b;
  } else {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  }
}

// Where an operand's cells lie in its array.
struct layout {
  std::vector<int64_t> strides;
  int64_t origin = 0, size = 1;

  // The axes go in a random order. Unless it is tidy, some are padded, reversed or, in a factor, broadcast.
  layout(dice& chance, const std::vector<int64_t>& extents, int skipped_begin, int skipped_end, bool is_factor)
      : strides(extents.size()) {
    std::vector<std::size_t> order;
    for (int a = 0; a < static_cast<int>(extents.size()); ++a)
      if (a < skipped_begin || a >= skipped_end)
        order.insert(order.begin() + chance.below(static_cast<int>(order.size()) + 1), static_cast<std::size_t>(a));
    const bool is_tidy = chance.one_in(2);
    if (!is_tidy) size += chance.below(2);
    for (const std::size_t a : order) {
      if (!is_tidy && is_factor && chance.one_in(8)) continue;
      const bool is_reversed = !is_tidy && chance.one_in(4);
      const int64_t extent = extents[a] > 0 ? extents[a] : 1;
      strides[a] = is_reversed ? -size : size;
      if (is_reversed) origin += size * (extent - 1);
      size = is_tidy ? (size * extent + 7) / 8 * 8 : size * extent + chance.below(3);
    }
    if (chance.one_in(4)) ++origin, ++size;
  }

  template <element_type Cell, int Axes>
  void describe(product_operand<Cell, Axes>& operand, Cell* cells) const {
    operand.origin = cells + origin;
    for (std::size_t a = 0; a < strides.size(); ++a) operand.stride[a] = strides[a];
  }

  // Of every point of some axes, in row-major order.
  std::vector<int64_t> offsets(const std::vector<int64_t>& extents, int begin, int end) const {
    std::vector<int64_t> all{0};
    for (auto a = static_cast<std::size_t>(begin); a < static_cast<std::size_t>(end); ++a) {
      const std::vector<int64_t> outer = std::exchange(all, {});
      for (const int64_t start : outer)
        for (int64_t n = 0; n < extents[a]; ++n) all.push_back(start + n * strides[a]);
    }
    return all;
  }

  template <element_type Cell>
  std::vector<Cell> fill(dice& chance, filling kind) const {
    std::vector<Cell> cells(static_cast<std::size_t>(size));
    for (Cell& cell : cells) cell = draw<Cell>(chance, kind);
    return cells;
  }
};

// Each group has about so many points, and now and then none.
inline void add_extents(std::vector<int64_t>& extents, dice& chance, int axes, int points) {
  const int most = axes == 1 ? points : axes == 2 ? points / 8 : 6;
  for (int a = 0; a < axes; ++a)
    extents.push_back(chance.one_in(30) ? -chance.below(3) : chance.one_in(4) ? 8 : 1 + chance.below(most));
}

template <element_type Sum, element_type Factor>
Sum plus_term(Sum sum, Factor a, Factor b) {
  if constexpr (std::integral<Sum>) {
    return static_cast<Sum>(static_cast<uint64_t>(sum) + static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
  } else {
    return sum + static_cast<Sum>(a) * static_cast<Sum>(b);
  }
}

template <element_type Sum, element_type Factor, int Rows, int Columns, int Depth>
void multiply_on_device(const block_product<Sum, Factor, Rows, Columns, Depth>& product) {
  run_now({.shared_bytes = product_staging_bytes(type_of<Sum>, type_of<Factor>)},
          [product](const simt_thread& t) { team_product(t, product, t.shared(), 0); });
}

// Cells of the result's array that lie between its own must stay as they are, too.
template <element_type Sum, element_type Factor, int Rows, int Columns, int Depth>
int wrong_cells(std::uint64_t seed) {
  constexpr int lines = Rows + Columns, axes = lines + Depth;
  dice chance(seed);
  std::vector<int64_t> extents;
  add_extents(extents, chance, Rows, 90);
  add_extents(extents, chance, Columns, 90);
  add_extents(extents, chance, Depth, chance.one_in(3) ? 16 : 110);
  const layout left(chance, extents, Rows, lines, true), right(chance, extents, 0, Rows, true);
  const layout result(chance, extents, lines, axes, false);
  const auto kind = static_cast<filling>(chance.below(3));
  const auto a = left.fill<Factor>(chance, kind);
  auto b = right.fill<Factor>(chance, kind);
  if (kind == filling::zeros && !std::integral<Factor>) b.assign(b.size(), Factor(1));
  std::vector<Sum> expected = result.fill<Sum>(chance, kind);

  const device_array<Factor> on_left(a), on_right(b);
  const device_array<Sum> on_result(expected);
  block_product<Sum, Factor, Rows, Columns, Depth> product{};
  for (std::size_t axis = 0; axis < axes; ++axis) product.extent[axis] = extents[axis];
  left.describe(product.left, on_left.data());
  right.describe(product.right, on_right.data());
  result.describe(product.result, on_result.data());
  product.overwrites = chance.one_in(2);
  multiply_on_device(product);

  const auto a_rows = left.offsets(extents, 0, Rows), a_depth = left.offsets(extents, lines, axes);
  const auto b_columns = right.offsets(extents, Rows, lines), b_depth = right.offsets(extents, lines, axes);
  const auto cells = result.offsets(extents, 0, lines);
  for (std::size_t n = 0; n < cells.size(); ++n) {
    const Factor* const row = a.data() + left.origin + a_rows[n / b_columns.size()];
    const Factor* const column = b.data() + right.origin + b_columns[n % b_columns.size()];
    Sum& sum = expected.data()[result.origin + cells[n]];
    if (product.overwrites) sum = static_cast<Sum>(-Sum{});
    for (std::size_t k = 0; k < a_depth.size(); ++k) sum = plus_term(sum, row[a_depth[k]], column[b_depth[k]]);
  }
  int wrong = 0;
  const Sum* wanted = expected.data();
  for (const Sum& cell : on_result.read()) wrong += !same(cell, *wanted++);
  return wrong;
}

}  // namespace simt_tests
