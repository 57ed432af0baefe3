#include <doctest/doctest.h>

#include <algorithm>
#include <complex>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "sdfgxx/targets/cpu/product/blas.hpp"
#include "simd/product_problem.hpp"

namespace {

using namespace product_tests;
using sdfgxx::detail::multiply_by_blas;
using sdfgxx::detail::product;

static_assert(sdfgxx::detail::has_blas);

constexpr int64_t rows = 70, columns = 61, depth = 66;

template <product_cell T>
matrix<T> padded(int64_t lines, int64_t steps, bool is_transposed, std::mt19937_64& random) {
  return {axis(lines, is_transposed ? 1 : steps + 3), axis(steps, is_transposed ? lines + 2 : 1), random};
}

// Whether a product is taken after a change. One that is declined must leave the result alone.
template <product_cell T = float>
bool is_taken(auto change, int64_t column_stride = 1) {
  std::mt19937_64 random;
  matrix<T> left = padded<T>(rows, depth, false, random), right = padded<T>(columns, depth, true, random);
  matrix<T> result = padded<T>(rows, columns, false, random);
  const std::vector<T> before = result.memory;
  product<T> p{left.as_factor(), right.as_factor(), result.origin(), columns + 3, true};
  change(p);
  const bool taken = multiply_by_blas(p, column_stride);
  CHECK((result.memory != before) == taken);
  return taken;
}

constexpr auto unchanged = [](auto&) {};

}  // namespace

TEST_CASE_TEMPLATE("CBLAS multiplies in every layout", T, float, double, std::complex<float>, std::complex<double>) {
  std::mt19937_64 random;
  for (int choices = 0; choices < 16; ++choices) {
    CAPTURE(choices);
    const bool transposes_result = choices & 4, overwrites = choices & 8;
    matrix<T> left = padded<T>(rows, depth, choices & 1, random),
              right = padded<T>(columns, depth, choices & 2, random);
    matrix<T> result = padded<T>(rows, columns, transposes_result, random);
    if (overwrites) result(1, 2) = std::numeric_limits<float>::quiet_NaN();
    const matrix<T> expected = by_plain_loops(left, right, result, overwrites);
    const product<T> p{left.as_factor(), right.as_factor(), result.origin(), transposes_result ? 1 : columns + 3,
                       overwrites};
    REQUIRE(multiply_by_blas(p, transposes_result ? rows + 2 : 1));
    CHECK((result.memory == expected.memory));
  }
}

TEST_CASE("CBLAS takes groups of axes that count as one stride, and no others") {
  CHECK(is_taken([](auto& p) { p.left.outer = {2, {10, 7}, {7 * (depth + 3), depth + 3}}; }));
  CHECK_FALSE(is_taken([](auto& p) { p.left.outer = {2, {10, 7}, {depth + 3, 10 * (depth + 3)}}; }));
}

TEST_CASE("CBLAS is not given integers") {
  CHECK(is_taken(unchanged));
  CHECK_FALSE(is_taken<std::uint32_t>(unchanged));
}

TEST_CASE("CBLAS is not given small, thin or empty products") {
  CHECK_FALSE(is_taken([](auto& p) { p.left.outer.extent[0] = 20; }));
  CHECK_FALSE(is_taken([](auto& p) { p.left.outer.extent[0] = 1 << 20, p.right.outer.extent[0] = 1; }));
  CHECK_FALSE(is_taken([](auto& p) { p.left.depth.extent[0] = p.right.depth.extent[0] = 0; }));
}

TEST_CASE("CBLAS is not given strides that it cannot take") {
  CHECK_FALSE(is_taken([](auto& p) { p.left.depth.stride[0] = 2; }));
  CHECK_FALSE(is_taken([](auto& p) { p.left.outer.stride[0] = 0; }));
  CHECK_FALSE(is_taken([](auto& p) { p.left.outer.stride[0] = depth - 1; }));
  CHECK_FALSE(is_taken([](auto& p) { p.right.depth.stride[0] *= -1; }));
  CHECK_FALSE(is_taken([](auto& p) { p.row_stride *= -1; }));
  CHECK_FALSE(is_taken(unchanged, 2));
}

TEST_CASE("CBLAS is not given sizes beyond its int") {
  CHECK_FALSE(is_taken([](auto& p) { p.left.outer.extent[0] += int64_t{1} << 32; }));
  CHECK_FALSE(is_taken([](auto& p) { p.row_stride += int64_t{1} << 32; }));
}
