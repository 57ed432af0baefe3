#include <doctest/doctest.h>

#include <sdfgxx/support/overflow.hpp>
#include <vector>

TEST_CASE("overflow is found just where the compiler finds it") {
  std::vector<std::int64_t> edges{INT64_MIN};
  for (const std::int64_t middle : {1L, 1L << 31, 3'037'000'499L, 1L << 32, INT64_MAX / 3, 1L << 62, INT64_MAX - 1})
    for (const int step : {-1, 0, 1})
      for (const int sign : {-1, 1}) edges.push_back(sign * (middle + step));
  for (const std::int64_t a : edges)
    for (const std::int64_t b : edges) {
      std::int64_t result = 0;
      CHECK(sdfgxx::detail::sum_overflows(a, b) == __builtin_add_overflow(a, b, &result));
      CHECK(sdfgxx::detail::product_overflows(a, b) == __builtin_mul_overflow(a, b, &result));
    }
}
