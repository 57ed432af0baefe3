#include "sdfgxx/support/view.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "sdfgxx/runtime/as_view.hpp"
#include "sdfgxx/runtime/buffer.hpp"

namespace sx = sdfgxx;
using sx::detail::as_view;
using sx::detail::viewable;

namespace {

// The parts of std::mdspan that matter. As there, one of rank 0 has no stride().
template <class T, std::size_t Rank>
struct mdspan {
  T* cells;
  std::array<std::size_t, Rank> extents, strides;

  static constexpr std::size_t rank() { return Rank; }
  T* const& data_handle() const { return cells; }
  std::size_t extent(std::size_t axis) const { return extents[axis]; }
  std::size_t stride(std::size_t axis) const
    requires(Rank > 0)
  {
    return strides[axis];
  }
};

template <class X, class T, int Rank>
constexpr bool is_viewed_as = std::is_same_v<decltype(as_view(std::declval<X>())), sx::view<T, Rank>>;

static_assert(is_viewed_as<const sx::view<int, 3>&, int, 3> && is_viewed_as<sx::view<const int, 0>, const int, 0>);
static_assert(is_viewed_as<sx::buffer<int, 2>&, int, 2> && is_viewed_as<const sx::buffer<int, 2>&, const int, 2>);
static_assert(is_viewed_as<std::vector<int>, int, 1> && is_viewed_as<const std::vector<int>&, const int, 1>);
static_assert(is_viewed_as<const std::span<int>&, int, 1> && is_viewed_as<std::span<const int>, const int, 1>);
static_assert(is_viewed_as<int (&)[3], int, 1> && is_viewed_as<const std::array<int, 3>&, const int, 1>);
static_assert(is_viewed_as<const mdspan<int, 2>&, int, 2> && is_viewed_as<mdspan<const int, 0>, const int, 0>);
static_assert(!viewable<int> && !viewable<int*> && !viewable<std::list<int>> && !viewable<std::vector<bool>>);

static_assert(std::is_convertible_v<sx::view<int, 2>, sx::view<const int, 2>>);
static_assert(!std::is_constructible_v<sx::view<int, 2>, sx::view<const int, 2>>);

}  // namespace

TEST_CASE("a view is row-major unless told otherwise") {
  int cells[24]{};
  const sx::view rows(cells, 2, std::size_t{3}, 4L);
  CHECK(rows.size() == 24);
  CHECK(&rows(1, 0, 2) == &cells[14]);
  CHECK(&rows.column_major()(1, 0, 2) == &cells[13]);
  CHECK(&sx::view(cells + 23, 2, 3).strided(-12, -2)(1, 2) == &cells[7]);

  const sx::view<const int, 3> read_only = rows.column_major();
  CHECK(read_only.extent(2) == 4);
  CHECK(read_only.stride(2) == 6);
}

TEST_CASE("a view of rank 0 is one cell, and a default view is empty") {
  int cell = 0;
  CHECK(sx::view(&cell).size() == 1);
  CHECK(&sx::view(&cell).column_major()() == &cell);
  CHECK(sx::view<int, 2>().size() == 0);
}

TEST_CASE("absurd extents saturate, and so never look empty") {
  constexpr std::int64_t huge = std::int64_t{1} << 32;
  constexpr sx::view<int, 3> absurd(nullptr, huge, huge, huge);
  CHECK(absurd.size() == INT64_MAX);
  CHECK(sx::view<int, 3>(nullptr, huge, huge, 0).size() == 0);
}

TEST_CASE("ranges and mdspans keep their cells and shape") {
  std::vector<int> cells(12);
  CHECK(as_view(cells).extent(0) == 12);
  CHECK(&as_view(std::span(cells).subspan(2))(3) == &cells[5]);

  const auto matrix = as_view(mdspan<int, 2>{cells.data(), {3, 4}, {1, 3}});
  CHECK(matrix.extent(0) == 3);
  CHECK(matrix.extent(1) == 4);
  CHECK(&matrix(1, 2) == &cells[7]);
  CHECK(&as_view(mdspan<int, 0>{&cells[4], {}, {}})() == &cells[4]);
}
