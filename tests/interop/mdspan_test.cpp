// With the mdspan of NVIDIA's standard library, which any compiler can build.
#include <cuda/std/mdspan>

#include "programs.hpp"

TEST_CASE("an mdspan of each layout keeps its indices") {
  namespace spans = cuda::std;
  using shape = spans::dextents<int, 2>;
  std::vector<double> first(6), second(6), third(24);
  const spans::mdspan<double, spans::extents<unsigned, 2, 3>> by_rows(first.data());
  const spans::mdspan<double, shape, spans::layout_left> by_columns(second.data(), 2, 3);
  const spans::mdspan strided(third.data(), spans::layout_stride::mapping(shape(2, 3), spans::array{12, 2}));
  fill_in(by_rows, 2, 3);
  sx::run<number_cells>(by_rows, by_columns);
  sx::run<number_cells>(spans::mdspan<const double, shape, spans::layout_left>(by_columns), strided);
  CHECK(is_numbered(by_columns, by_rows, 2, 3));
  CHECK(is_numbered(strided, by_columns, 2, 3));
}
