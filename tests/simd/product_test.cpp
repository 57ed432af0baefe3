#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <random>
#include <utility>

#include "product_problem.hpp"
#include "sdfgxx/targets/cpu/product/blas.hpp"
#include "sdfgxx/targets/cpu/product/multiply.hpp"

namespace {

using namespace product_tests;
using sdfgxx::detail::block;
using sdfgxx::detail::multiply;

int64_t pick(std::mt19937_64& random, int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random() % static_cast<std::uint64_t>(high - low + 1));
}

// Up to four axes with about `size` positions in all.
axis_group random_extents(std::mt19937_64& random, int64_t size) {
  if (size == 1 && random() % 2 == 0) return {};
  axis_group group{random() % 3 == 0 ? static_cast<int>(pick(random, 2, 4)) : 1, {}, {}};
  for (int a = 1; a < group.axes; ++a) size /= group.extent[a] = pick(random, 1, std::clamp<int64_t>(size, 1, 11));
  group.extent[0] = size;
  std::shuffle(group.extent, group.extent + group.axes, random);
  return group;
}

// Mostly packed, sometimes padded, reversed or repeated. Returns the stride of a further axis.
int64_t lay_out(std::mt19937_64& random, axis_group& group, int64_t stride) {
  for (int a = group.axes - 1; a >= 0; --a) {
    const int64_t kind = pick(random, 0, 15);
    if (kind < 2) stride += pick(random, 1, 3);
    group.stride[a] = kind == 2 ? -stride : kind == 3 ? 0 : stride;
    stride *= std::max<int64_t>(group.extent[a], 1);
  }
  return stride;
}

template <product_cell T>
matrix<T> random_factor(std::mt19937_64& random, axis_group outer, axis_group depth) {
  const bool depth_is_inner = random() % 2 == 0;
  lay_out(random, depth_is_inner ? outer : depth, lay_out(random, depth_is_inner ? depth : outer, 1));
  return {outer, depth, random};
}

// Tiny, thin and middling sizes, and now and then one or two that span several blocks.
void check_random_products(auto cell) {
  using T = decltype(cell);
  for (unsigned seed = 0; seed < 1000; ++seed) {
    std::mt19937_64 random(seed);
    int64_t sizes[3];
    for (int64_t& size : sizes) size = random() % 3 == 0 ? pick(random, seed % 8 != 0, 5) : pick(random, 5, 70);
    if (seed % 5 == 0) sizes[random() % 3] = pick(random, 100, 1200);
    if (seed % 25 == 1) sizes[0] = pick(random, 1, 9), sizes[1] = pick(random, 100, 250), sizes[2] = 600;
    if (seed % 25 == 2) {
      sizes[0] = pick(random, 1, 4), sizes[1] = pick(random, 1, 12), sizes[2] = pick(random, 4000, 5000);
      std::shuffle(sizes, sizes + 3, random);
    }
    const axis_group depth = random_extents(random, sizes[2]);
    matrix<T> left = random_factor<T>(random, random_extents(random, sizes[0]), depth);
    matrix<T> right = random_factor<T>(random, random_extents(random, sizes[1]), depth);
    const int64_t rows = static_cast<int64_t>(left.lines()), columns = static_cast<int64_t>(right.lines());
    const int64_t row_stride = (columns + pick(random, 0, 2)) * (seed % 7 == 0 ? -1 : 1);
    matrix<T> result(axis(rows, row_stride), axis(columns, 1), random);
    const bool overwrites = random() % 2 == 0;
    const matrix<T> expected = by_plain_loops(left, right, result, overwrites);
    block scratch;
    multiply<T>({left.as_factor(), right.as_factor(), result.origin(), row_stride, overwrites}, scratch);
    CAPTURE(seed);
    REQUIRE((result.memory == expected.memory));
  }
}

template <product_cell T>
struct dense_problem {
  dense_problem(int64_t rows, int64_t columns, int64_t depth, bool transposes_left, bool transposes_right)
      : left(axis(rows, transposes_left ? 1 : depth), axis(depth, transposes_left ? rows : 1), random),
        right(axis(columns, transposes_right ? depth : 1), axis(depth, transposes_right ? 1 : columns), random),
        result(axis(rows, columns), axis(columns, 1), random) {}

  sdfgxx::detail::product<T> whole() {
    return {left.as_factor(), right.as_factor(), result.origin(), static_cast<int64_t>(right.lines()), true};
  }
  void run() { multiply(whole(), scratch); }

  std::mt19937_64 random{1};
  matrix<T> left, right, result;
  block scratch;
};

// Shapes and layouts that between them take every path.
template <product_cell T>
void for_each_path(auto check) {
  constexpr int64_t shapes[][3]{{3, 5, 7}, {1, 43, 37}, {43, 2, 37}, {9, 59, 601}};
  for (const auto& [rows, columns, depth] : shapes) {
    for (int layout = 0; layout < 4; ++layout) {
      dense_problem<T> problem(rows, columns, depth, layout % 2 == 1, layout / 2 == 1);
      check(problem);
    }
  }
}

template <std::floating_point T>
bool is_same(T a, T b) {
  return std::isnan(a) ? std::isnan(b) : a == b;
}

template <std::floating_point T>
bool is_same(std::complex<T> a, std::complex<T> b) {
  return is_same(a.real(), b.real()) && is_same(a.imag(), b.imag());
}

constexpr float infinity = std::numeric_limits<float>::infinity();

}  // namespace

TEST_CASE_TEMPLATE("products of random shapes and layouts equal plain loops", T, float, double, std::uint32_t,
                   std::uint64_t, std::complex<float>, std::complex<double>) {
  check_random_products(T{});
}

TEST_CASE_TEMPLATE("products over the windows of an image equal plain loops, for runs of every length", T, float,
                   double) {
  std::mt19937_64 random(1);
  for (int64_t run = 1; run <= 35; ++run) {
    const int64_t pitch = run + 4, plane = 9 * pitch;
    const axis_group places{2, {5, run}, {pitch, 1}}, taps{3, {3, 5, 5}, {plane, pitch, 1}};
    for (const auto& [outer, depth] : {std::pair(places, taps), std::pair(taps, places)}) {
      matrix<T> left(outer, depth, random), right(outer, depth, random);
      const auto side = static_cast<int64_t>(left.lines());
      matrix<T> result(axis(side, side), axis(side, 1), random);
      const matrix<T> expected = by_plain_loops(left, right, result, true);
      block scratch;
      multiply<T>({left.as_factor(), right.as_factor(), result.origin(), side, true}, scratch);
      CAPTURE(run);
      REQUIRE((result.memory == expected.memory));
    }
  }
}

TEST_CASE_TEMPLATE("infinities in a product reach the cells that they reach in plain loops", T, float, double,
                   std::complex<float>) {
  for_each_path<T>([](dense_problem<T>& p) {
    const std::size_t last = p.left.steps() - 1;
    p.left(p.left.lines() - 1, last) = infinity;
    p.right(0, last) = 0;
    p.right(p.right.lines() - 1, 0) = -infinity;
    std::ranges::fill(p.result.memory, std::numeric_limits<float>::quiet_NaN());
    const matrix<T> expected = by_plain_loops(p.left, p.right, p.result, true);
    p.run();
    CHECK(std::ranges::equal(p.result.memory, expected.memory, [](T a, T b) { return is_same(a, b); }));
  });
}

TEST_CASE("a product's sums start from negative zero") {
  const auto check = [](dense_problem<float>& p) {
    std::ranges::fill(p.left.memory, -0.0f);
    std::ranges::fill(p.right.memory, 2.0f);
    p.run();
    CHECK(std::ranges::all_of(p.result.memory, [](float x) { return x == 0 && std::signbit(x); }));
  };
  for_each_path<float>(check);
  dense_problem<float> without_depth(6, 7, 0, false, false);
  check(without_depth);
}

TEST_CASE_TEMPLATE("a cell's bits do not depend on how a product is cut", T, float, double, std::complex<float>) {
  for (const int64_t depth : {20, 1100}) {
    dense_problem<T> p(45, 131, depth, false, false);
    for (T& cell : p.left.memory) cell /= T{7};
    p.run();
    const std::vector<T> uncut = p.result.memory;
    std::ranges::fill(p.result.memory, T{});
    for (const auto& [row, rows] : {std::pair{0, 5}, {5, 40}}) {
      for (const auto& [column, columns] : {std::pair{0, 5}, {5, 17}, {22, 109}}) {
        auto part = p.whole();
        part.left.cells += row * depth;
        part.left.outer.extent[0] = rows;
        part.right.cells += column;
        part.right.outer.extent[0] = columns;
        part.result += row * part.row_stride + column;
        multiply(part, p.scratch);
      }
    }
    CHECK((p.result.memory == uncut));
  }
}

TEST_CASE("without the BLAS component, every product is declined") {
  static_assert(!sdfgxx::detail::has_blas);
  dense_problem<float> p(100, 100, 100, false, false);
  CHECK_FALSE(sdfgxx::detail::multiply_by_blas(p.whole(), 1));
}

TEST_CASE("a product's scratch is small for a small problem, and bounded for a large one") {
  dense_problem<float> tiny(8, 8, 8, false, false), small(8, 16, 8, false, true), large(40, 1500, 1500, true, true);
  for (auto* problem : {&tiny, &small, &large}) problem->run();
  CHECK(tiny.scratch.bytes() == 0);
  CHECK(small.scratch.bytes() <= sizeof(float) * 16 * 8);
  CHECK(large.scratch.bytes() <= 512 * 1024);
}
