#include "sdfgxx/runtime/buffer.hpp"

#include <doctest/doctest.h>

#include <complex>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/refusal.hpp"
#include "sdfgxx/support/half.hpp"

namespace sx = sdfgxx;
using ints = std::vector<int>;

namespace {

template <int Rank>
ints contents(const sx::buffer<int, Rank>& buffer) {
  return {buffer.data(), buffer.data() + buffer.size()};
}

sx::buffer<int, 2> two_by_three() {
  const ints cells{1, 2, 3, 4, 5, 6};
  sx::buffer<int, 2> buffer(2, 3);
  buffer.copy_from(sx::view(cells.data(), 2, 3));
  return buffer;
}

template <class Array>
constexpr bool can_copy_to = requires(sx::buffer<int, 1> buffer, Array array) { buffer.copy_to(array); };
static_assert(can_copy_to<ints> && !can_copy_to<const ints> && !can_copy_to<std::vector<float>>);

}  // namespace

TEST_CASE_TEMPLATE("a new buffer is aligned and zero", T, bool, sx::half, std::complex<double>) {
  const sx::buffer<T, 2, sx::interpreter> buffer(3, 5);
  CHECK(reinterpret_cast<std::uintptr_t>(buffer.data()) % 64 == 0);
  REQUIRE(buffer.size() == 15);
  for (int i = 0; i < 15; ++i) CHECK((buffer.data()[i] == T{}));
}

TEST_CASE("a buffer may be empty or of rank 0, but not negative") {
  sx::buffer<int, 1> empty;
  empty.copy_from(ints{});
  CHECK(empty.size() == 0);

  const int seven = 7;
  sx::buffer<int, 0> cell;
  cell.copy_from(sx::view(&seven));
  CHECK(contents(cell) == ints{7});

  CHECK_THROWS_AS((sx::buffer<int, 2>(2, -1)), sx::error);
}

TEST_CASE("a copy of a buffer has its own cells, and a move leaves it empty") {
  auto original = two_by_three();
  sx::buffer<int, 2> copy;
  copy = original;
  original.view()(1, 0) = 0;
  CHECK(contents(copy) == ints{1, 2, 3, 4, 5, 6});

  const auto moved = std::move(original);
  CHECK(contents(moved) == ints{1, 2, 3, 0, 5, 6});
  CHECK(original.size() == 0);  // NOLINT(bugprone-use-after-move)
}

TEST_CASE("copies follow the strides") {
  auto buffer = two_by_three();
  ints cells(6);
  buffer.copy_to(sx::view(cells.data(), 2, 3).column_major());
  CHECK(cells == ints{1, 4, 2, 5, 3, 6});
  buffer.copy_from(sx::view(cells.data() + 2, 2, 3).strided(0, -1));
  CHECK(contents(buffer) == ints{2, 4, 1, 2, 4, 1});
}

TEST_CASE("a copy within one buffer reads the old cells") {
  auto buffer = two_by_three();
  buffer.copy_from(sx::view(buffer.data() + 5, 2, 3).strided(-3, -1));
  CHECK(contents(buffer) == ints{6, 5, 4, 3, 2, 1});
  buffer.copy_to(buffer.view().column_major());
  CHECK(contents(buffer) == ints{6, 3, 5, 2, 4, 1});
}

TEST_CASE("a bad copy is refused before anything is written") {
  const auto buffer = two_by_three();
  ints cells(8);
  CHECK(refusal_of([&] { buffer.copy_to(sx::view(cells.data(), 2, 4)); }) ==
        "sdfgxx: copy_to: the buffer has extent 3 on axis 1, but the other array has 4");
  CHECK_THROWS_AS(buffer.copy_to(sx::view(cells.data(), 2, 3).strided(2, 1)), sx::error);
  CHECK_THROWS_AS(two_by_three().copy_from(sx::view<int, 2>(nullptr, 2, 3)), sx::error);
  CHECK(cells == ints(8));
}
