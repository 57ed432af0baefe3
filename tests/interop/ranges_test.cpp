#include <range/v3/algorithm/sort.hpp>
#include <range/v3/numeric/accumulate.hpp>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/reverse.hpp>
#include <sdfgxx/interop/ranges.hpp>

#include "language/harness.hpp"

TEST_CASE("an array's cells, rows and indices are ranges, in row-major order") {
  // [ranges]
  sx::buffer<int, 2> table(2, 3);
  sx::fill(table, ranges::views::iota(1, 7));
  ints sums;
  for (const sx::view<int, 1> row : sx::rows(table)) sums.push_back(ranges::accumulate(sx::cells(row), 0));
  // [/ranges]
  CHECK(sums == ints{6, 15});

  const auto turned = sx::view(table.data(), 3, 2).column_major();
  CHECK(ranges::to<ints>(sx::cells(turned)) == ints{1, 4, 2, 5, 3, 6});
  CHECK(sx::indices(turned)[3] == std::array<std::int64_t, 2>{1, 1});
  ranges::sort(sx::cells(turned));
  CHECK(ranges::to<ints>(sx::cells(table)) == ints{1, 3, 5, 2, 4, 6});
  CHECK(ranges::distance(sx::rows(sx::view(table.data(), 4, 0))) == 4);
  CHECK(ranges::distance(sx::cells(sx::view(table.data()))) == 1);
}

TEST_CASE("a fill may read its own array, and one of the wrong length changes nothing") {
  ints line{1, 2, 3};
  sx::fill(line, sx::cells(line) | ranges::views::reverse);
  CHECK_REFUSED("but the range has 2", sx::fill(line, ints{7, 7}));
  CHECK_REFUSED("but the range has more", sx::fill(line, ranges::views::iota(0)));
  CHECK(line == ints{3, 2, 1});
}
