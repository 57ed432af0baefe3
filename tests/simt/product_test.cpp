// The block's matrix product, against plain loops.
#include "simt/product_problem.hpp"

namespace simt_tests {
namespace {

template <element_type Sum, element_type Factor, int Rows, int Columns, int Depth>
void check_random_products(std::uint64_t count) {
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    const configured device({.warp_width = seed % 2 == 0 ? 32 : 64, .seed = seed, .has_tensor_cores = seed % 5 != 0});
    CAPTURE(seed);
    REQUIRE(wrong_cells<Sum, Factor, Rows, Columns, Depth>(seed) == 0);
  }
}

TEST_CASE("products of floats") {
  check_random_products<float, float, 1, 1, 1>(60);
  check_random_products<float, float, 2, 2, 3>(30);
}
TEST_CASE("products of doubles") { check_random_products<double, double, 0, 1, 2>(30); }
TEST_CASE("products of 16-bit floats") {
  check_random_products<float, half, 1, 1, 1>(40);
  check_random_products<float, bfloat16, 2, 1, 2>(30);
}
TEST_CASE("products of integers wrap around") {
  check_random_products<std::int8_t, std::int8_t, 1, 1, 1>(20);
  check_random_products<int64_t, int64_t, 1, 0, 1>(20);
}
TEST_CASE("products of complex numbers") {
  check_random_products<std::complex<float>, std::complex<float>, 1, 1, 1>(30);
  check_random_products<std::complex<double>, std::complex<double>, 0, 0, 2>(40);
}

// 64 by 64 cells, from factors whose depth is either contiguous or not.
template <element_type Factor>
simt_counters counts_of_tile(int width, bool left_by_depth, bool right_by_depth, int64_t pitch, bool result_by_rows) {
  const configured device({.warp_width = width, .counts_transactions = true});
  const device_array<Factor> left(64 * 80), right(64 * 80);
  const device_array<float> result(64 * 64);
  multiply_on_device<float, Factor, 1, 1, 1>(
      {{64, 64, 64},
       {left.data(), {left_by_depth ? pitch : 1, 0, left_by_depth ? 1 : pitch}},
       {right.data(), {0, right_by_depth ? pitch : 1, right_by_depth ? 1 : pitch}},
       {result.data(), {result_by_rows ? 64 : 1, result_by_rows ? 1 : 64, 0}},
       true});
  return emulator().counters();
}

TEST_CASE("loads are coalesced and shared memory has no conflicts, whichever axis is contiguous") {
  for (int choice = 0; choice < 16; ++choice) {
    CAPTURE(choice);
    const int width = choice < 8 ? 32 : 64;
    const bool left = (choice & 1) != 0, right = (choice & 2) != 0, is_odd = (choice & 4) != 0;
    const simt_counters floats = counts_of_tile<float>(width, left, right, is_odd ? 65 : 64, left);
    const simt_counters halves = counts_of_tile<half>(width, left, right, is_odd ? 65 : 64, left);
    // A run of 64 bytes that is not aligned touches three sectors.
    const int64_t sectors = 2 * 64 * 64 * 4 / 32, allowed = is_odd ? sectors * 3 / 2 : sectors;
    CHECK(floats.loads.transactions <= allowed);
    CHECK(halves.loads.transactions <= allowed / 2);
    CHECK(floats.wide_loads == (is_odd ? 0 : (left + right) * 64 * 64 / 4));
    CHECK(floats.stores.transactions == 64 * 64 * 4 / 32);
    CHECK(floats.bank_conflicts == 0);
    CHECK(halves.bank_conflicts == 0);
    CHECK(halves.fragment_products == 4 * 4 * (width == 32 ? 8 : 4));
  }
}

TEST_CASE("operands may lie in shared memory, and are ready for all after the call") {
  static constexpr int staging = product_staging_bytes(scalar::f32, scalar::f32);
  const device_array<float> out(256);
  const auto cubes = [&] {
    run_now({.shared_bytes = staging + 3 * 1024}, [cells = out.data()](const simt_thread& t) {
      float* const powers = reinterpret_cast<float*>(t.shared() + staging);
      const int own = t.in_block();
      t.store(powers + own, own % 16 == (own / 16 + 1) % 16 ? 2.0F : 0.0F, 16);
      t.sync_block();
      for (float* power = powers; power < powers + 512; power += 256) {
        const block_product<float, float, 1, 1, 1> next{
            {16, 16, 16}, {power, {16, 0, 1}}, {powers, {0, 1, 16}}, {power + 256, {16, 1, 0}}, true};
        team_product(t, next, t.shared(), 0);
      }
      t.store(cells + own, t.load(powers + 512 + 255 - own, 17), 18);
    });
    int place = 256, wrong = 0;
    for (const float cell : out.read()) --place, wrong += cell != (place % 16 == (place / 16 + 3) % 16 ? 8 : 0);
    return wrong;
  };
  const configured device({});
  CHECK(cubes() == 0);
  const int64_t sites = emulator().counters().barrier_sites;
  CHECK(sites >= 3);
  for (int64_t nth = 0; nth < sites; ++nth) {
    emulator().configure({.dropped_barrier = {nth}});
    CHECK(cubes() > 0);
  }
}

}  // namespace
}  // namespace simt_tests
