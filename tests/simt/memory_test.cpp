// Memory of the emulated device: what it refuses, what it counts, and its limits.
#include <cmath>
#include <cstdlib>

#include "simt/harness.hpp"

namespace simt_tests {
namespace {

template <plain_data T>
void load_from(const T* cell) {
  run_now({.threads = 32}, [cell](const simt_thread& t) { t.load(cell, 0); });
}

void load_shared(int offset) {
  run_now({.shared_bytes = 18},
          [offset](const simt_thread& t) { t.load(reinterpret_cast<int*>(t.shared() + offset), 0); });
}

void launch_nothing(const launch& shape) {
  run_now(shape, [first = 0L, second = 0L](const simt_thread& t) { t.ballot(~lane_mask{0}, first == second); });
}

TEST_CASE("fresh memory is poisoned, and shared memory is for each block") {
  for (const double cell : device_array<double>(3).read()) CHECK(std::isnan(cell));
  const device_array<float> seen(std::vector<float>(4));
  run_now({.blocks = 4, .shared_bytes = 4}, [cells = seen.data()](const simt_thread& t) {
    if (t.in_block() != 0) return;
    float* const shared = reinterpret_cast<float*>(t.shared());
    t.store(cells + t.block(), t.load(shared, 0), 1);
    t.store(shared, 1, 2);
  });
  for (const float cell : seen.read()) CHECK(std::isnan(cell));
}

TEST_CASE("a kernel reaches only live allocations, its shared memory and its own locals") {
  const device_array<float> global(6), pinned(1, memory_kind::pinned);
  const auto* const wide = reinterpret_cast<const wide_cells<float, 4>*>(global.data());
  const float on_host = 0;
  CHECK_NOTHROW(load_from(global.data() + 5));
  CHECK_NOTHROW(load_from(pinned.data()));
  CHECK_NOTHROW(load_from(wide));
  CHECK_NOTHROW(load_shared(12));
  CHECK_REFUSED("outside device memory", load_from(global.data() + 6));
  CHECK_REFUSED("outside device memory", load_from(global.data() - 1));
  CHECK_REFUSED("loads 16 bytes", load_from(wide + 1));
  CHECK_REFUSED("outside device memory", load_from(&on_host));
  CHECK_REFUSED("outside device memory", load_shared(16));
  CHECK_REFUSED("outside device memory", load_shared(-4));
  CHECK_REFUSED("misaligned", load_shared(2));
  CHECK_REFUSED("misaligned", load_from(reinterpret_cast<const wide_cells<float, 2>*>(global.data() + 1)));
  CHECK(emulator().reaches(global.data() + 5));
  CHECK_FALSE(emulator().reaches(global.data() + 6));

  const float* const released = device_array<float>(1).data();
  CHECK_REFUSED("outside device memory", load_from(released));
  CHECK_REFUSED("is local to the thread", run_now({}, [](const simt_thread& t) {
                  float local[2];
                  t.store(local + 1, 0, 0);
                  t.atomic_add(local + 1, 1, 1);
                }));
}

TEST_CASE("a fault is reported once, by the next call that synchronises") {
  enqueue({}, [](const simt_thread& t) { t.store(static_cast<int*>(nullptr), 0, 0); });
  static_cast<void>(device_array<int>(1));
  CHECK_REFUSED("stores 4 bytes at 0x0", emulator().hand_over({}));
  CHECK_NOTHROW(emulator().synchronize({}));
  int on_host = 0;
  emulator().release(&on_host, memory_kind::global);
  CHECK_REFUSED("no allocation", emulator().synchronize({}));
}

TEST_CASE("copies check their ends and their direction") {
  const configured device({});
  const device_array<int> cells(std::vector<int>{0, 1, 2, 3, 4, 5});
  int host[6]{};
  const auto copy = [](const transfer& what) { emulator().copy(what, {}); };
  CHECK_REFUSED("should be device memory", copy({host, host + 1, direction::to_device, 4}));
  CHECK_REFUSED("should be device memory", copy({cells.data(), host, direction::on_device, 4}));
  CHECK_REFUSED("should be host memory", copy({cells.data(), cells.data() + 1, direction::to_host, 4}));
  CHECK_REFUSED("past the end", copy({host, cells.data() + 1, direction::to_host, 24}));
  CHECK_REFUSED("past the end", copy({host, cells.data(), direction::to_host, 8, 2, 8, 20}));
  CHECK_REFUSED("pitch", copy({host, cells.data(), direction::to_host, 8, 2, 4, 8}));
  CHECK_REFUSED("overlap", copy({cells.data() + 1, cells.data(), direction::on_device, 8}));
  CHECK_REFUSED("bytes to zero", emulator().zero(cells.data(), 25, {}));

  emulator().zero(cells.data() + 5, 4, {});
  copy({host, cells.data() + 1, direction::to_host, 8, 2, 16, 12});
  emulator().synchronize({});
  CHECK(std::vector(host, host + 6) == std::vector{1, 2, 0, 0, 4, 0});
  const simt_counters counts = emulator().counters();
  CHECK(counts.bytes_to_device == 24);
  CHECK(counts.bytes_to_host == 16);
  CHECK(counts.pitched_copies == 1);
}

TEST_CASE("the hardware's limits hold, and can be lowered") {
  const configured device({});
  CHECK(emulator().allocate(std::size_t{1} << 50, memory_kind::global) == nullptr);
  CHECK(emulator().allocate(SIZE_MAX, memory_kind::pinned) == nullptr);
  CHECK_NOTHROW(launch_nothing({.threads = 1024, .shared_bytes = 163 << 10}));
  CHECK_REFUSED("shared memory", launch_nothing({.shared_bytes = (163 << 10) + 1}));
  CHECK_REFUSED("blocks", launch_nothing({.blocks = std::int64_t{1} << 31}));
  CHECK_REFUSED("blocks", launch_nothing({.blocks = 0}));
  CHECK_REFUSED("threads", launch_nothing({.threads = 1056}));

  emulator().configure({.warp_width = 64, .blocks = 3, .memory_bytes = 100});
  CHECK(emulator().limits().shared_bytes == 64 << 10);
  CHECK(emulator().allocate(101, memory_kind::global) == nullptr);
  CHECK_REFUSED("whole warps", launch_nothing({.threads = 96}));
  CHECK_REFUSED("1 to 3 blocks", launch_nothing({.blocks = 4}));
  emulator().configure({.argument_words = 1});
  CHECK_REFUSED("words of arguments", launch_nothing({}));
  CHECK_REFUSED("only be lowered", emulator().configure({.threads = 2048}));
  CHECK_REFUSED("32 or 64", emulator().configure({.warp_width = 16}));
}

TEST_CASE("the environment chooses the width and the seed") {
  const auto read = [](const char* width, const char* seed) {
    setenv("SDFGXX_SIMT_WARP", width, 1);
    setenv("SDFGXX_SIMT_SEED", seed, 1);
    return settings_from_environment();
  };
  CHECK_REFUSED("SDFGXX_SIMT_WARP must be 32 or 64, not '48'", read("48", ""));
  CHECK_REFUSED("SDFGXX_SIMT_SEED must be a whole number", read("", "-1"));
  CHECK_REFUSED("SDFGXX_SIMT_SEED must be a whole number", read("", "18446744073709551616"));
  CHECK(read("64", "").warp_width == 64);
  CHECK(read("", "18446744073709551615").seed == UINT64_MAX);
  CHECK(read("", "").warp_width == 32);
}

TEST_CASE("transactions are the sectors of each request") {
  for (const int width : {32, 64}) {
    const configured device({.warp_width = width, .counts_transactions = true});
    const device_array<float> in(4096), out(256);
    run_now({.blocks = 2, .shared_bytes = 2048}, [from = in.data(), to = out.data()](const simt_thread& t) {
      for (int turn = 0; turn < 2; ++turn) t.load(from + 16 * t.in_block() + turn, 0);
      t.load(reinterpret_cast<const wide_cells<float, 4>*>(from) + t.in_block(), 1);
      t.store(to + t.in_block(), 0, 2);
      t.store(reinterpret_cast<float*>(t.shared()) + 2 * t.in_block(), 0, 3);
      t.load(reinterpret_cast<const double*>(t.shared()) + t.in_block(), 4);
    });
    const simt_counters counts = emulator().counters();
    CHECK(counts.loads.requests == 2 * 3 * 256 / width);
    CHECK(counts.loads.transactions == 2 * (2 * 256 + 128));
    CHECK(counts.loads.block_sectors == 2 * (256 + 64));
    CHECK(counts.stores.transactions == 2 * 32);
    CHECK(counts.wide_loads == 2 * 256);
    CHECK(counts.bank_conflicts == 2 * 8);
  }
}

}  // namespace
}  // namespace simt_tests
