// A GPU program among the application's own memory, streams and code.
#include <algorithm>

#include "counting.hpp"

namespace {

template <int Rank>
using on_device = sx::buffer<float, Rank, sx::simt>;

constexpr void add_one(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto a = g.input<float>("a", H, W);
  auto out = g.output<float>("out", H, W);
  [[maybe_unused]] auto unused = g.inout<float>("unused", 1);
  out = a + 1;
}

constexpr void step_in_time(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<float>("a", N), b = g.inout<float>("b", N);
  auto steps = g.scalar<int>("steps");
  auto from = g.reference<float, 1>("from"), to = g.reference<float, 1>("to");
  from.bind(a);
  to.bind(b);
  g.loop(steps, [&](sx::index) {
    g.map(N, [&](sx::index i) { to(i) = from(N - 1 - i) + 1; });
    g.swap(from, to);
  });
}

constexpr void tally(sx::graph& g) {
  auto x = g.inout<float>("x", 3);
  auto total = g.transient<float>("total", 3).lifetime(sx::lifetime::persistent);
  g.map(3, [&](sx::index i) { g.require(x(i) >= 0, "a negative term"); });
  total += x;
  x = total;
}

constexpr void call_out(sx::graph& g) {
  auto x = g.inout<float>("x", 4);
  auto pinned = g.transient<float>("pinned", 4).storage(sx::storage::pinned);
  pinned = 2 * x;
  const auto on_stream = [](sx::view<const float, 1> from, sx::view<float, 1> to, sx::gpu_stream stream) {
    CHECK(detail::emulator().reaches(to.data()));
    detail::emulator().copy({to.data(), from.data() + 2, detail::direction::on_device, 2 * sizeof(float)}, stream);
  };
  g.call(on_stream, sx::reads(x), sx::writes(x));
  const auto on_host = [](sx::view<const float, 1> terms, sx::view<const float, 1> all,
                          sx::view<float, 1> every_other) {
    CHECK(!detail::emulator().reaches(all.data()));
    every_other(0) += terms(0);
    every_other(1) += all(0);
  };
  g.call(on_host, sx::reads(pinned, x), sx::writes(x.slice({0, 4, 2})));
  x = x + 1;
}

floats cells_of(const on_device<1>& buffer) {
  floats cells(buffer.size());
  buffer.copy_to(cells);
  return cells;
}

}  // namespace

TEST_CASE("each array takes the cheapest copy that it can, and only if it is used") {
  constexpr int h = 5, w = 20;
  auto run = sx::compile<add_one, sx::simt>();
  const floats a = small_floats(2 * h * w);
  floats out(2 * h * w), unused(1);
  const sx::view source(a.data(), h, w);
  const sx::view target(out.data(), h, w);
  for (const auto& [rows, cells, pitched] : {std::tuple{w, 1, 0}, {2 * w, 1, 2}, {2 * w, 2, 0}, {1, h, 0}}) {
    out.assign(out.size(), -99);
    const auto from = source.strided(rows, cells);
    const auto to = target.strided(rows, cells);
    const auto counts = counted([&] { run(from, to, unused); });
    CHECK(counts.copies_to_device == 1);
    CHECK(counts.copies_to_host == 1);
    CHECK(counts.pitched_copies == pitched);
    CHECK(counts.bytes_to_device == sizeof(float) * h * w);
    for (int at = 0; at < h * w; ++at) REQUIRE(to(at / w, at % w) == from(at / w, at % w) + 1);
    CHECK(std::ranges::count(out, -99.F) == h * w);
  }
  CHECK(counted([&] { run(source.strided(0, 1), target, unused); }).bytes_to_device == sizeof(float) * w);
  CHECK(target(h - 1, 3) == a[3] + 1);
  CHECK(counted([&] { run(source, target, unused); }).allocations == 0);
}

TEST_CASE("buffers and device views are used in place") {
  const floats a = small_floats(6);
  on_device<2> source(2, 3), result(3, 2);
  source.copy_from(sx::view(a.data(), 2, 3));
  floats unused(1), out(6);
  const auto transposed = sx::device_view(source.data(), 3, 2).column_major();
  const auto counts = counted([&] { sx::run<add_one, sx::simt>(transposed, result, unused); });
  CHECK(counts.copies_to_device + counts.copies_to_host == 0);
  result.copy_to(sx::view(out.data(), 3, 2).column_major());
  CHECK(out == table_of(6, [&](int i) { return a[i] + 1; }));
  CHECK_REFUSED("'a' is passed as a device view",
                sx::run<add_one, sx::simt>(sx::device_view(a.data(), 3, 2), result, unused));
}

TEST_CASE("a buffer copies from the device with a kernel where it must, even from itself") {
  on_device<1> line(5);
  CHECK(cells_of(line) == floats(5));
  line.copy_from(floats{1, 2, 3, 4, 5});
  const on_device<1> copy = line;
  CHECK(counted([&] { line.copy_from(sx::device_view(line.data() + 4, 5).strided(-1)); }).launches == 1);
  CHECK(cells_of(line) == floats{5, 4, 3, 2, 1});
  CHECK(counted([&] { copy.copy_to(line); }).launches == 0);
  CHECK(cells_of(line) == floats{1, 2, 3, 4, 5});
  CHECK_REFUSED("the buffer has extent 5 on axis 0, but the other array has 4", line.copy_from(floats(4)));
}

TEST_CASE("a long time loop replays as a graph, which the next call has already") {
  auto run = sx::compile<step_in_time, sx::simt>();
  for (const int steps : {1000, 10, 402}) {
    floats a{0, 1, 2}, b(3);
    const auto counts = counted([&] { run(a, b, steps); });
    CHECK(a == table_of(3, [&](int i) { return float(i + steps); }));
    CHECK(counts.kernels == steps);
    CHECK(counts.graph_replays == steps / 96);
  }
}

TEST_CASE("a call on a stream only enqueues, and wait reports its error") {
  detail::device& device = detail::emulator();
  const sx::gpu_stream first = device.create_stream(), second = device.create_stream();
  auto run = sx::compile<tally, sx::simt>();
  on_device<1> x(3);
  run(x);
  x.copy_from(floats{1, 2, 3});
  const auto counts = counted([&] {
    run.on(first)(x);
    run.on(second)(x);
  });
  CHECK(counts.host_waits == 0);
  CHECK(counts.kernels == 0);
  run.wait();
  CHECK(cells_of(x) == floats{2, 4, 6});

  x.copy_from(floats{1, -1, 1});
  run.on(first)(x);
  CHECK_REFUSED("a negative term", run.wait());
  auto copy = run;
  for (auto* own : {&run, &copy}) {
    floats ones(3, 1);
    (*own)(ones);
    CHECK(ones == floats{3, 5, 7});
  }
  device.destroy(first);
  device.destroy(second);
}

TEST_CASE("g.call gets the device's arrays with a stream, and without one copies that overlap as they do") {
  floats x{1, 2, 3, 4};
  sx::run<call_out, sx::simt>(x);
  CHECK(x == floats{6, 5, 9, 5});
}
