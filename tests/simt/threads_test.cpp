// Threads of the emulated device: their order, their meetings, and their faults.
#include <cmath>
#include <set>
#include <stdexcept>

#include "simt/harness.hpp"

namespace simt_tests {
namespace {

constexpr lane_mask all_lanes = ~lane_mask{0};

std::vector<std::uint32_t> order_of_threads(std::uint64_t seed) {
  const configured device({.seed = seed});
  const device_array<std::uint32_t> order(std::vector<std::uint32_t>(12 * 64 + 1));
  run_now({.blocks = 12, .threads = 64}, [cells = order.data()](const simt_thread& t) {
    const auto self = static_cast<std::uint32_t>(t.block() * t.block_size() + t.in_block());
    t.store(cells + t.atomic_add(cells + t.blocks() * t.block_size(), 1, 0), self, 1);
  });
  return order.read();
}

// Each thread passes a number to its mirror image, twice through the same cells.
bool mirrors_twice() {
  const device_array<int> out(256);
  run_now({.shared_bytes = 1024}, [cells = out.data()](const simt_thread& t) {
    int* const shared = reinterpret_cast<int*>(t.shared());
    t.store(shared + t.in_block(), t.in_block(), 0);
    t.sync_block();
    const int mirrored = t.load(shared + 255 - t.in_block(), 1);
    t.sync_block();
    t.store(shared + t.in_block(), mirrored + 1000, 2);
    t.sync_block();
    t.store(cells + t.in_block(), t.load(shared + 255 - t.in_block(), 3), 4);
  });
  int expected = 1000;
  for (const int cell : out.read())
    if (cell != expected++) return false;
  return true;
}

TEST_CASE("every thread runs once, in an order that the seed decides") {
  const std::vector<std::uint32_t> order = order_of_threads(1);
  CHECK(std::set(order.begin(), order.end()).size() == 12 * 64 + 1);
  CHECK(order == order_of_threads(1));
  CHECK(order != order_of_threads(2));
  std::set<std::uint32_t> first_blocks;
  for (std::uint64_t seed = 0; seed < 10; ++seed) first_blocks.insert(order_of_threads(seed)[0] / 64);
  CHECK(first_blocks.size() > 3);
}

TEST_CASE("each barrier that is dropped gives a wrong value") {
  const configured device({});
  CHECK(mirrors_twice());
  CHECK(emulator().counters().barriers == 3);
  CHECK(emulator().counters().barrier_sites == 3);
  for (const std::int64_t nth : {0L, 1L, 2L, sabotage::all}) {
    emulator().configure({.dropped_barrier = {nth}});
    CHECK_FALSE(mirrors_twice());
  }
  emulator().configure({.dropped_barrier = {3}});
  CHECK(mirrors_twice());
}

TEST_CASE("threads that have exited do not hold up a barrier") {
  const device_array<std::uint32_t> seen(std::vector<std::uint32_t>(2));
  run_now({.threads = 1024}, [cells = seen.data()](const simt_thread& t) {
    if (t.in_block() % 3 != 0) return;
    t.atomic_add(cells, 1, 0);
    t.sync_block();
    t.atomic_add(cells + 1, t.load(cells, 1), 2);
  });
  CHECK(seen.read() == std::vector<std::uint32_t>{342, 342 * 342});
}

TEST_CASE("lanes shuffle and vote, at both widths") {
  for (const int width : {32, 64}) {
    const configured device({.warp_width = width});
    const device_array<std::uint64_t> sums(256), votes(256);
    run_now({}, [sum_of = sums.data(), votes_of = votes.data()](const simt_thread& t) {
      const int lane = t.in_block() % t.warp_width();
      const lane_mask own_half = lane % 2 == 0 ? 0x5555555555555555 : 0xAAAAAAAAAAAAAAAA;
      t.store(votes_of + t.in_block(), t.ballot(own_half, lane % 4 < 2), 0);
      auto sum = static_cast<std::uint32_t>(t.in_block());
      for (int step = t.warp_width() / 2; step > 0; step /= 2) sum += t.shuffle(all_lanes, sum, lane ^ step);
      t.store(sum_of + t.in_block(), sum, 1);
    });
    const auto sum_of = sums.read(), votes_of = votes.read();
    const auto lanes = static_cast<std::size_t>(width);
    for (std::size_t thread = 0; thread < 256; ++thread) {
      REQUIRE(sum_of[thread] == thread / lanes * lanes * lanes + lanes * (lanes - 1) / 2);
      REQUIRE(votes_of[thread] == (lane_mask{0x1111111111111111} >> (64 - width)) << thread % 2);
    }
  }
}

TEST_CASE("lanes are not in lockstep, unless they sync") {
  for (const bool syncs : {true, false}) {
    const device_array<std::uint32_t> misses(std::vector<std::uint32_t>(1));
    run_now({.threads = 32, .shared_bytes = 128}, [syncs, count = misses.data()](const simt_thread& t) {
      float* const shared = reinterpret_cast<float*>(t.shared());
      t.store(shared + t.in_block(), 1, 0);
      if (syncs) t.sync_lanes(all_lanes);
      if (std::isnan(t.load(shared + (t.in_block() ^ 1), 1))) t.atomic_add(count, 1, 2);
    });
    CHECK(misses.read()[0] == (syncs ? 0 : 16));
  }
}

TEST_CASE("the lanes that are here together vary, and can name each other") {
  const device_array<lane_mask> groups(256);
  run_now({}, [group_of = groups.data()](const simt_thread& t) {
    const lane_mask group = t.lanes_here(t.in_block() % 2);
    t.store(group_of + t.in_block(), t.ballot(group, true), 2);
  });
  std::set<int> sizes;
  int thread = 0;
  for (const lane_mask group : groups.read()) {
    REQUIRE((group >> thread % 32 & 1) == 1);
    REQUIRE((group & lane_mask{0xAAAAAAAA} >> thread++ % 2) == 0);
    sizes.insert(__builtin_popcountll(group));
  }
  CHECK(sizes.size() > 4);
}

TEST_CASE("an exchange may have to be tried again") {
  const configured device({});
  const device_array<std::uint64_t> total(std::vector<std::uint64_t>(1));
  run_now({.blocks = 2}, [cell = total.data()](const simt_thread& t) {
    std::uint64_t seen = t.load(cell, 0), expected = 0;
    do {
      expected = seen;
      seen = t.compare_and_swap(cell, expected, expected + 1, 1);
    } while (seen != expected);
  });
  CHECK(total.read()[0] == 512);
  CHECK(emulator().counters().atomics > 550);
}

TEST_CASE("an atomic sum flushes subnormal floats, but not doubles") {
  const device_array<float> narrow(std::vector<float>(1));
  const device_array<double> wide(std::vector<double>(1));
  run_now({.threads = 32}, [f = narrow.data(), d = wide.data()](const simt_thread& t) {
    t.atomic_add(f, 0x1p-140F, 0);
    t.atomic_add(d, 0x1p-1040, 1);
  });
  CHECK(narrow.read()[0] == 0);
  CHECK(wide.read()[0] == 0x1p-1035);
}

TEST_CASE("meetings that cannot happen are errors, and the device recovers") {
  CHECK_REFUSED("not in its own mask", run_now({}, [](const simt_thread& t) { t.sync_lanes(0xFFFF); }));
  CHECK_REFUSED("shuffles from lane 32", run_now({}, [](const simt_thread& t) { t.shuffle(all_lanes, 0, 32); }));
  CHECK_REFUSED("thread 1 waits at a ballot with the mask 0x3",
                run_now({}, [](const simt_thread& t) { t.ballot(t.in_block() == 1 ? 3 : all_lanes, true); }));
  CHECK_REFUSED("thread 5 has exited", run_now({}, [](const simt_thread& t) {
                  if (t.in_block() != 5) t.sync_lanes(all_lanes);
                }));
  CHECK_REFUSED("waits at sync_block", run_now({}, [](const simt_thread& t) {
                  t.in_block() == 5 ? t.sync_block() : t.sync_lanes(all_lanes);
                }));
  CHECK_REFUSED("thread 7 of block 0 threw, which device code cannot: oops", run_now({}, [](const simt_thread& t) {
                  t.sync_block();
                  if (t.in_block() == 7) throw std::logic_error("oops");
                }));
  CHECK(mirrors_twice());
}

}  // namespace
}  // namespace simt_tests
