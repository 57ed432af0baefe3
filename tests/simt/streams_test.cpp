// Streams of the emulated device: they keep the order that they are asked to, and no other.
#include <thread>

#include "simt/harness.hpp"

namespace simt_tests {
namespace {

struct side_stream {
  side_stream() = default;
  side_stream(const side_stream&) = delete;
  ~side_stream() {
    emulator().destroy(stream);
    emulator().destroy(event);
  }

  void order(gpu_stream earlier, gpu_stream later) const {
    emulator().record(event, earlier);
    emulator().wait(later, event);
  }

  gpu_stream stream = emulator().create_stream();
  gpu_event event = emulator().create_event();
};

// The cell becomes ten times itself, plus a digit.
struct append_digit {
  static constexpr int words = 2;
  static void run(const simt_thread& t, const std::uint64_t* arguments) {
    auto* const cell = reinterpret_cast<std::uint64_t*>(arguments[0]);
    if (t.in_block() == 0) t.store(cell, t.load(cell, 0) * 10 + arguments[1], 1);
  }
};

void append(std::uint64_t* cell, std::uint64_t digit, gpu_stream stream) {
  const std::uint64_t words[] = {reinterpret_cast<std::uintptr_t>(cell), digit};
  emulator().run({.kernel = backend<simt>::kernel<append_digit>(), .threads = 32, .words = words}, stream);
}

std::uint64_t fork_and_join(const simt_settings& chosen) {
  const configured device(chosen);
  const side_stream side;
  const device_array<std::uint64_t> number(1);
  const std::uint64_t first = 1;
  emulator().copy({number.data(), &first, direction::to_device, 8}, {});
  side.order({}, side.stream);
  append(number.data(), 2, side.stream);
  side.order(side.stream, {});
  append(number.data(), 3, {});
  std::uint64_t result = 0;
  emulator().copy({&result, number.data(), direction::to_host, 8}, {});
  emulator().synchronize({});
  return result;
}

TEST_CASE("events order streams, and each dropped wait or copy gives a wrong value") {
  int without_fork = 0, without_join = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CHECK(fork_and_join({.seed = seed}) == 123);
    CHECK(fork_and_join({.seed = seed, .dropped_copy = {0}}) != 123);
    CHECK(fork_and_join({.seed = seed, .dropped_copy = {1}}) != 123);
    without_fork += fork_and_join({.seed = seed, .dropped_wait = {0}}) != 123;
    without_join += fork_and_join({.seed = seed, .dropped_wait = {1}}) != 123;
  }
  CHECK(without_fork >= 30);
  CHECK(without_join == 40);
}

TEST_CASE("later work of another stream sometimes overtakes") {
  int overtaken = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const configured device({.seed = seed});
    const side_stream side;
    const device_array<std::uint64_t> number(std::vector<std::uint64_t>{1});
    std::uint64_t result = 0;
    emulator().copy({&result, number.data(), direction::to_host, 8}, {});
    append(number.data(), 2, side.stream);
    emulator().synchronize({});
    overtaken += result == 12;
  }
  CHECK(overtaken > 2);
  CHECK(overtaken < 20);
}

TEST_CASE("a copy takes pageable memory at once, and pinned memory when it runs") {
  const device_array<int> cells(2), pinned(1, memory_kind::pinned);
  int pageable = *pinned.data() = 1, back[2]{};
  emulator().copy({cells.data(), &pageable, direction::to_device, 4}, {});
  emulator().copy({cells.data() + 1, pinned.data(), direction::to_device, 4}, {});
  emulator().copy({back, cells.data(), direction::to_host, 8}, {});
  pageable = *pinned.data() = 2;
  CHECK(back[0] == 0);
  emulator().hand_over({});
  CHECK(back[0] == 1);
  CHECK(back[1] == 2);
}

TEST_CASE("work outlives its stream, its event and its graph") {
  const configured device({});
  const device_array<std::uint64_t> number(std::vector<std::uint64_t>{1});
  {
    const side_stream side;
    const auto address = reinterpret_cast<std::uintptr_t>(number.data());
    std::uint64_t two[] = {address, 2}, three[] = {address, 3};
    const void* const kernel = backend<simt>::kernel<append_digit>();
    const launch launches[] = {{.kernel = kernel, .words = two}, {.kernel = kernel, .words = three}};
    const gpu_graph graph = emulator().create_graph(launches);
    two[1] = three[1] = 9;
    for (int turn = 0; turn < 2; ++turn) emulator().replay(graph, side.stream);
    emulator().destroy(graph);
    side.order(side.stream, {});
    CHECK_REFUSED("this graph", emulator().replay(graph, {}));
  }
  CHECK(number.read()[0] == 12323);
  const simt_counters counts = emulator().counters();
  CHECK(counts.launches == 0);
  CHECK(counts.graph_replays == 2);
  CHECK(counts.kernels == 4);
  CHECK(counts.streams_used == 2);
  CHECK(counts.host_waits == 2);
}

TEST_CASE("handles that the device did not make are errors") {
  int something = 0;
  const gpu_stream destroyed = side_stream().stream;
  CHECK_REFUSED("this stream", emulator().synchronize(&something));
  CHECK_REFUSED("this stream", emulator().synchronize(destroyed));
  CHECK_REFUSED("this event", emulator().wait({}, reinterpret_cast<gpu_event>(&something)));
  emulator().destroy(destroyed);
  CHECK_REFUSED("no such stream", emulator().synchronize({}));
}

TEST_CASE("host threads share the device") {
  std::uint64_t results[3]{};
  const auto count = [](std::uint64_t& result) {
    for (int turn = 0; turn < 50; ++turn) {
      const side_stream side;
      const device_array<std::uint64_t> number(std::vector<std::uint64_t>{1});
      append(number.data(), 2, side.stream);
      result += number.read(side.stream)[0];
    }
  };
  std::thread first([&] { count(results[0]); }), second([&] { count(results[1]); });
  count(results[2]);
  first.join();
  second.join();
  for (const std::uint64_t result : results) CHECK(result == 600);
}

}  // namespace
}  // namespace simt_tests
