// The arrays of the neural-network examples, and the plain loops that they check their results with.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <sdfgxx/sdfgxx.hpp>
#include <tuple>
#include <vector>

namespace sx = sdfgxx;

// Row-major floats, zero at first.
template <std::size_t Rank>
struct tensor {
  std::array<int, Rank> extents;
  std::vector<float> cells;

  explicit tensor(const std::array<int, Rank>& shape)
      : extents(shape), cells(std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{})) {}

  float& operator()(std::integral auto... index) { return cells[offset_of({index...})]; }
  float operator()(std::integral auto... index) const { return cells[offset_of({index...})]; }

  auto view() {
    return std::apply([&](auto... extent) { return sx::view(cells.data(), extent...); }, extents);
  }

 private:
  std::size_t offset_of(const std::array<int, Rank>& index) const {
    int offset = 0;
    for (std::size_t axis = 0; axis < Rank; ++axis) offset = offset * extents[axis] + index[axis];
    return static_cast<std::size_t>(offset);
  }
};

using matrix = tensor<2>;

inline std::mt19937 random_engine;

auto zeros(std::integral auto... extents) { return tensor<sizeof...(extents)>({extents...}); }

// Cells from -limit to limit.
auto noise(float limit, std::integral auto... extents) {
  auto made = zeros(extents...);
  for (float& cell : made.cells) cell = std::uniform_real_distribution(-limit, limit)(random_engine);
  return made;
}

namespace plain {

matrix tabulate(int rows, int columns, std::invocable<int, int> auto cell_at) {
  matrix made = zeros(rows, columns);
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < columns; ++x) made(y, x) = static_cast<float>(cell_at(y, x));
  return made;
}

double sum(int terms, std::invocable<int> auto term) {
  double total = 0;
  for (int k = 0; k < terms; ++k) total += term(k);
  return total;
}

inline matrix product(const matrix& a, const matrix& b) {
  return tabulate(a.extents[0], b.extents[1],
                  [&](int y, int x) { return sum(a.extents[1], [&](int k) { return a(y, k) * b(k, x); }); });
}

inline matrix softmax(matrix rows) {
  for (auto row = rows.cells.begin(); row != rows.cells.end(); row += rows.extents[1]) {
    const auto end = row + rows.extents[1];
    const float peak = *std::max_element(row, end);
    std::for_each(row, end, [&](float& cell) { cell = std::exp(cell - peak); });
    const float total = std::reduce(row, end);
    std::for_each(row, end, [&](float& cell) { cell /= total; });
  }
  return rows;
}

// Each head has an equal share of the columns. `bias(head, query, key)` is added to the scores.
matrix attention(const matrix& q, const matrix& k, const matrix& v, int heads,
                 std::invocable<int, int, int> auto bias) {
  const int queries = q.extents[0], keys = k.extents[0], width = q.extents[1] / heads;
  matrix out = zeros(queries, heads * width);
  for (int head = 0, first = 0; head < heads; ++head, first += width) {
    const matrix weights = softmax(tabulate(queries, keys, [&](int i, int j) {
      const double score = sum(width, [&](int d) { return q(i, first + d) * k(j, first + d); });
      return score / std::sqrt(width) + bias(head, i, j);
    }));
    const matrix mixed = product(weights, tabulate(keys, width, [&](int j, int d) { return v(j, first + d); }));
    for (int i = 0; i < queries; ++i)
      for (int d = 0; d < width; ++d) out(i, first + d) = mixed(i, d);
  }
  return out;
}

}  // namespace plain

// Says whether the two agree, and returns the exit status.
inline int compare(const matrix& result, const matrix& expected) {
  const auto is_close = [](float got, float want) { return std::abs(got - want) <= 2e-5F * (1 + std::abs(want)); };
  const bool agree = std::ranges::equal(result.cells, expected.cells, is_close);
  std::puts(agree ? "The result agrees with plain loops." : "FAILED: the result differs from that of plain loops.");
  return agree ? 0 : 1;
}
