#include "sdfgxx/runtime/allocation.hpp"

#include <doctest/doctest.h>

#include <cstdint>
#include <initializer_list>
#include <set>
#include <utility>

#include "runtime/refusal.hpp"

using sdfgxx::detail::allocation;

namespace {

std::size_t bytes_of_doubles(std::initializer_list<std::int64_t> extents) {
  return sdfgxx::detail::checked_bytes(extents.begin(), static_cast<int>(extents.size()), sizeof(double), "field");
}

}  // namespace

TEST_CASE("an allocation is aligned, and grows only when it must") {
  allocation memory;
  CHECK(memory.reserve(0, "t") == nullptr);
  const void* block = memory.reserve(100, "t");
  CHECK(reinterpret_cast<std::uintptr_t>(block) % 64 == 0);
  CHECK(memory.reserve(100, "t") == block);
  CHECK(memory.reserve(10, "t") == block);
  CHECK(memory.size() == 100);
  memory.reserve(101, "t");
  CHECK(memory.size() == 101);
}

TEST_CASE("large allocations are aligned and whole, but start at different places in a page") {
  constexpr std::size_t bytes = 40 << 20;  // The C library gives each of these pages of its own.
  allocation blocks[8];
  std::set<std::uintptr_t> places;
  for (allocation& memory : blocks) {
    auto* const cells = static_cast<char*>(memory.reserve(bytes, "t"));
    cells[0] = cells[bytes - 1] = 1;
    CHECK(memory.size() == bytes);
    CHECK(reinterpret_cast<std::uintptr_t>(cells) % 64 == 0);
    places.insert(reinterpret_cast<std::uintptr_t>(cells) % 4096);
  }
  CHECK(places.size() == std::size(blocks));
}

TEST_CASE("a copy of an allocation has its own block, and a move takes the block") {
  allocation original, copy, moved;
  auto* cell = static_cast<int*>(original.reserve(sizeof(int), "t"));
  *cell = 7;
  copy = original;
  *cell = 8;
  CHECK(*static_cast<int*>(copy.data()) == 7);
  moved = std::move(original);
  CHECK(moved.data() == cell);
}

TEST_CASE("a failed allocation names the array and leaves the block empty and usable") {
  allocation memory;
  memory.reserve(8, "t");
  CHECK(refusal_of([&] { memory.reserve(std::size_t{1} << 60, "flux"); }) ==
        "sdfgxx: cannot allocate 1152921504606846976 bytes for 'flux'");
  CHECK(memory.data() == nullptr);
  CHECK(memory.size() == 0);
  CHECK_THROWS_AS(memory.reserve(SIZE_MAX, "flux"), sdfgxx::error);
  CHECK(memory.reserve(8, "t") != nullptr);
}

TEST_CASE("sizes in bytes are checked") {
  CHECK(bytes_of_doubles({}) == 8);
  CHECK(bytes_of_doubles({3, 5}) == 120);
  CHECK(bytes_of_doubles({INT64_MAX, INT64_MAX, 0}) == 0);
  CHECK(refusal_of([] { bytes_of_doubles({0, -3}); }) == "sdfgxx: 'field' has the negative extent -3 on axis 1");
  CHECK(refusal_of([] { bytes_of_doubles({1 << 30, 1 << 30}); }) ==
        "sdfgxx: 'field' is too large to address: 1073741824 x 1073741824 cells");
}
