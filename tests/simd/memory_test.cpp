#include "sdfgxx/targets/cpu/simd/memory.hpp"

#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "sdfgxx/targets/cpu/simd/compress.hpp"

namespace {

namespace simd = sdfgxx::detail::simd;
using simd::lane_t;
using simd::lanes_of;
using simd::vec;

template <class T>
using widest = vec<T, std::min(16, SDFGXX_VECTOR_BYTES / static_cast<int>(sizeof(T)))>;

// One page, between two that fault when touched.
class guarded_page {
 public:
  guarded_page() {
    REQUIRE(mapping_ != MAP_FAILED);
    REQUIRE(mprotect(begin<char>(), size_, PROT_READ | PROT_WRITE) == 0);
  }
  guarded_page(const guarded_page&) = delete;
  ~guarded_page() { munmap(mapping_, 3 * size_); }

  template <class T>
  T* begin() const {
    return static_cast<T*>(mapping_) + size_ / sizeof(T);
  }

  template <class T>
  T* end() const {
    return begin<T>() + size_ / sizeof(T);
  }

 private:
  std::size_t size_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* mapping_ = mmap(nullptr, 3 * size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};

// The launcher's masks have lanes of four bytes, whatever the data.
template <class V>
auto mask_of(unsigned active) {
  using M =
      std::conditional_t<4 * lanes_of<V> <= SDFGXX_VECTOR_BYTES, vec<std::int32_t, lanes_of<V>>, simd::mask_for<V>>;
  M mask{};
  for (int l = 0; l < lanes_of<V>; ++l) mask[l] = active >> l & 1 ? -1 : 0;
  return mask;
}

// Stores 1, 2, 3… to a cleared page and loads them back. The active lanes, and nothing else, must be at p[l * step].
template <class V, class Store, class Load>
bool round_trips(const guarded_page& page, lane_t<V>* p, std::int64_t step, unsigned active, Store store, Load load) {
  using T = lane_t<V>;
  constexpr T untouched = 99;
  std::fill(page.begin<T>(), page.end<T>(), untouched);
  store(simd::iota<V>() + simd::splat<V>(1));
  const V loaded = load();
  for (int l = 0; l < lanes_of<V>; ++l) {
    const bool on = active >> l & 1;
    if (loaded[l] != static_cast<T>(on ? l + 1 : 0)) return false;
    if (on && std::exchange(p[l * step], untouched) != loaded[l]) return false;
  }
  return std::all_of(page.begin<T>(), page.end<T>(), [](T x) { return x == untouched; });
}

template <class V>
void check_masked(const guarded_page& page, lane_t<V>* p, std::int64_t step, unsigned active) {
  INFO("step ", step, ", active lanes ", active);
  const auto mask = mask_of<V>(active);
  const auto works = [&](auto store, auto load) { return round_trips<V>(page, p, step, active, store, load); };
  simd::offsets_for<V> offsets{};
  for (int l = 0; l < lanes_of<V>; ++l) offsets[l] = active >> l & 1 ? l * step : INT64_MAX;

  if (step == 1) CHECK(works([&](V v) { simd::store(p, v, mask); }, [&] { return simd::load<V>(p, mask); }));
  CHECK(
      works([&](V v) { simd::store_strided(p, step, v, mask); }, [&] { return simd::load_strided<V>(p, step, mask); }));
  CHECK(works([&](V v) { simd::scatter(p, offsets, v, mask); }, [&] { return simd::gather<V>(p, offsets, mask); }));
}

#define SHAPES                                                                                    \
  vec<std::uint8_t, 2>, widest<std::int8_t>, widest<std::uint16_t>, vec<float, 2>, widest<float>, \
      vec<std::int64_t, 2>, widest<double>

TEST_CASE_TEMPLATE("simd: lanes that are off may lie beyond the page", V, SHAPES) {
  using T = lane_t<V>;
  constexpr int L = lanes_of<V>;
  constexpr unsigned every_lane = (1u << L) - 1;
  const guarded_page page;
  for (int count = 0; count <= L; ++count) {
    const unsigned first_lanes = (1u << count) - 1;
    check_masked<V>(page, page.end<T>() - count, 1, first_lanes);
    check_masked<V>(page, page.end<T>() - 3 * count, 3, first_lanes);
    check_masked<V>(page, page.begin<T>() + 2 * count - 1, -2, first_lanes);
    check_masked<V>(page, page.begin<T>() - count, 1, every_lane & ~first_lanes);
  }
  check_masked<V>(page, page.begin<T>() + 1, 1, every_lane & 0x5a6d);
}

TEST_CASE_TEMPLATE("simd: whole vectors, unaligned and streamed", V, SHAPES) {
  const guarded_page page;
  auto* odd = page.begin<lane_t<V>>() + 1;
  auto* last = page.end<lane_t<V>>() - lanes_of<V>;
  const auto stream = [&](V v) {
    simd::stream(last, v);
    simd::stream_fence();
  };
  CHECK(round_trips<V>(page, odd, 1, ~0u, [&](V v) { simd::store(odd, v); }, [&] { return simd::load<V>(odd); }));
  CHECK(round_trips<V>(page, last, 1, ~0u, stream, [&] { return simd::load<V>(last); }));
}

TEST_CASE("simd: masked accesses to an object smaller than the vector are ordered with scalar ones") {
  using V = widest<float>;
  std::array<float, 2> cells{1, 2};
  const auto mask = mask_of<V>(0b11);
  simd::store(cells.data(), simd::load<V>(cells.data(), mask) * 10.0f, mask);
  cells[0] += 1;
  const V v = simd::load<V>(cells.data(), mask);
  CHECK((v[0] == 11 && v[1] == 20 && cells[1] == 20));
}

TEST_CASE_TEMPLATE("simd: any set of lanes is compressed in order", V, SHAPES, vec<std::int32_t, 4>) {
  const guarded_page page;
  auto* const last = page.end<lane_t<V>>() - lanes_of<V>;
  int wrong = 0;
  for (unsigned on = 0; on < 1U << lanes_of<V>; ++on) {
    simd::store_compressed(last, simd::iota<V>(), on);
    for (int lane = 0, kept = 0; lane < lanes_of<V>; ++lane)
      if (on >> lane & 1) wrong += last[kept++] != static_cast<lane_t<V>>(lane);
  }
  CHECK(wrong == 0);
}

TEST_CASE("simd: the last lane wins a scatter to one cell") {
  using V = widest<double>;
  double cell = -1;
  simd::scatter(&cell, simd::offsets_for<V>{}, simd::iota<V>());
  CHECK(cell == lanes_of<V> - 1);
}

}  // namespace
