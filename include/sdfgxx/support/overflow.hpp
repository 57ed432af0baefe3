// Sums and products that say when they do not fit. nvcc cannot evaluate the compilers' built-in ones as constants.
#pragma once

#include <cstdint>

namespace sdfgxx::detail {

constexpr bool sum_overflows(std::int64_t a, std::int64_t b) { return b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b; }

constexpr bool product_overflows(std::int64_t a, std::int64_t b) {
  const auto is_short = [](std::int64_t x) { return x == static_cast<std::int32_t>(x); };
  if (a == 0 || b == 0 || (is_short(a) && is_short(b))) return false;
  if (a > 0) return b > 0 ? a > INT64_MAX / b : b < INT64_MIN / a;
  return b > 0 ? a < INT64_MIN / b : a < INT64_MAX / b;
}

// Absurd extents must reach the call, which refuses them, without overflowing on the way.
constexpr std::int64_t saturating_product(std::int64_t a, std::int64_t b) {
  return product_overflows(a, b) ? INT64_MAX : a * b;
}

}  // namespace sdfgxx::detail
