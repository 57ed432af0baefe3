#include "sdfgxx/runtime/overlap.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

using sdfgxx::detail::repeats_cells;
using sdfgxx::detail::shares_cells;
using sdfgxx::detail::sharing;
using sdfgxx::detail::strided_cells;

namespace {

// Nothing is read through these pointers, so arrays may be far larger than memory.
void* address(std::int64_t offset) {
  return reinterpret_cast<void*>((std::int64_t{1} << 40) + offset);  // NOLINT(performance-no-int-to-ptr)
}

struct dice {
  std::mt19937_64 engine{1};
  std::int64_t roll(std::int64_t low, std::int64_t high) { return std::uniform_int_distribution(low, high)(engine); }
};

strided_cells random_cells(dice& dice) {
  strided_cells cells{address(dice.roll(0, 200)), static_cast<int>(dice.roll(0, 6)), 1 << dice.roll(0, 3)};
  const std::int64_t widest = dice.roll(1, 60);
  for (int axis = 0; axis < cells.rank; ++axis) {
    cells.extent[axis] = dice.roll(0, 40) == 0 ? 0 : dice.roll(1, 1 + 8 / cells.rank);
    cells.stride[axis] = dice.roll(-widest, widest);
  }
  return cells;
}

std::vector<std::int64_t> sorted_addresses(const strided_cells& cells) {
  std::vector<std::int64_t> addresses{reinterpret_cast<std::int64_t>(cells.data)};
  for (int axis = 0; axis < cells.rank; ++axis)
    for (const std::int64_t start : std::exchange(addresses, {}))
      for (std::int64_t i = 0; i < cells.extent[axis]; ++i)
        addresses.push_back(start + i * cells.stride[axis] * cells.cell_bytes);
  std::sort(addresses.begin(), addresses.end());
  return addresses;
}

bool shares_by_enumeration(const strided_cells& a, const strided_cells& b) {
  const auto in_b = sorted_addresses(b);
  for (const std::int64_t start : sorted_addresses(a)) {
    const auto next = std::upper_bound(in_b.begin(), in_b.end(), start - b.cell_bytes);
    if (next != in_b.end() && *next < start + a.cell_bytes) return true;
  }
  return false;
}

sharing verdict(bool shared) { return shared ? sharing::some : sharing::none; }

struct progression {
  std::int64_t first, step, count;

  // Steps are at most 7, so a common member, if any, is among the first 8 after the later start.
  bool meets(const progression& other) const {
    if (first < other.first) return other.meets(*this);
    for (std::int64_t i = 0; i < std::min<std::int64_t>(count, 8); ++i) {
      const std::int64_t distance = first + i * step - other.first;
      if (distance % other.step == 0 && distance / other.step < other.count) return true;
    }
    return false;
  }
};

// Adds to `cells` a random slice, forwards or backwards, of an axis of an array of doubles.
progression slice_axis(dice& dice, strided_cells& cells, std::int64_t extent, std::int64_t stride) {
  const std::int64_t first = dice.roll(0, extent / 2), step = dice.roll(1, 7);
  const std::int64_t count = 1 + dice.roll(0, (extent - 1 - first) / step);
  const bool backwards = dice.roll(0, 1) == 1;
  cells.data = static_cast<double*>(cells.data) + (backwards ? first + (count - 1) * step : first) * stride;
  cells.extent[cells.rank] = count;
  cells.stride[cells.rank++] = (backwards ? -step : step) * stride;
  return {first, step, count};
}

}  // namespace

TEST_CASE("sharing between random views agrees with enumeration") {
  dice dice;
  int sharing_pairs = 0;
  for (int trial = 0; trial < 50'000; ++trial) {
    const strided_cells a = random_cells(dice), b = random_cells(dice);
    const bool shared = shares_by_enumeration(a, b);
    REQUIRE_MESSAGE(shares_cells(a, b) == verdict(shared), "trial ", trial);
    sharing_pairs += shared;
  }
  CHECK((10'000 < sharing_pairs && sharing_pairs < 40'000));
}

TEST_CASE("repeats within random views agree with enumeration") {
  dice dice;
  int repeating = 0;
  for (int trial = 0; trial < 50'000; ++trial) {
    const strided_cells cells = random_cells(dice);
    const auto addresses = sorted_addresses(cells);
    const bool repeats = std::adjacent_find(addresses.begin(), addresses.end()) != addresses.end();
    REQUIRE_MESSAGE(repeats_cells(cells) == verdict(repeats), "trial ", trial);
    repeating += repeats;
  }
  CHECK((5'000 < repeating && repeating < 45'000));
}

// The extents exceed the trial limit, so a search that walked along an axis would end undecided.
TEST_CASE("slices of a huge array share cells exactly when they meet on every axis") {
  dice dice;
  for (int trial = 0; trial < 20'000; ++trial) {
    strided_cells a{address(0), 0, 8}, b = a;
    std::int64_t stride = 1;
    bool shared = true;
    for (const std::int64_t extent : {dice.roll(1, 20), dice.roll(1 << 22, 1 << 23), dice.roll(1 << 22, 1 << 23)}) {
      shared &= slice_axis(dice, a, extent, stride).meets(slice_axis(dice, b, extent, stride));
      stride *= extent;
    }
    REQUIRE_MESSAGE(shares_cells(a, b) == verdict(shared), "trial ", trial);
    REQUIRE(repeats_cells(a) == sharing::none);
  }
}

TEST_CASE("fields of an array of structures share nothing") {
  const strided_cells mass{address(0), 1, 8, {1'000'000'000}, {2}};
  CHECK(shares_cells(mass, {address(8), 1, 4, {1'000'000'000}, {4}}) == sharing::none);
  CHECK(shares_cells(mass, {address(7), 1, 1, {1'000'000'000}, {16}}) == sharing::some);
}

TEST_CASE("the search gives up at its limit") {
  const auto diagonal_and_corner = [](std::int64_t n) {
    return shares_cells({address(0), 1, 1, {n}, {n + 1}}, {address(n / 2), 2, 1, {n / 2, n / 2}, {n, 1}});
  };
  CHECK(diagonal_and_corner(10'000) == sharing::none);
  CHECK(diagonal_and_corner(10'000'000) == sharing::undecided);
}

TEST_CASE("absurd extents and strides do not overflow") {
  const strided_cells cell{address(0), 1, 8, {1}, {INT64_MIN}};
  const strided_cells absurd{address(0), 2, 8, {INT64_MAX, INT64_MAX}, {INT64_MIN, 1}};
  CHECK(shares_cells(cell, cell) == sharing::some);
  CHECK(shares_cells(cell, absurd) == sharing::undecided);
  CHECK(repeats_cells(absurd) == sharing::undecided);
  CHECK(repeats_cells({address(0), 2, 8, {2, INT64_MAX}, {1, 0}}) == sharing::some);
  CHECK(repeats_cells({address(0), 2, 8, {INT64_MAX, 0}, {INT64_MIN, 1}}) == sharing::none);
}
