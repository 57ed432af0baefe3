// What the passes, the hints and the launcher decide for a GPU, on plans that are made at run time.
#include <sdfgxx/inspect.hpp>

#include "planned.hpp"

namespace {

using detail::breadth;
using detail::code;
using detail::team_size;
using plans::planned_graph;

// Reverses each row through an array of its own.
auto mirror_rows(sx::schedule outer, sx::schedule inner, sx::storage where = sx::storage::heap, int width = 0) {
  return [=](sx::graph& g) {
    const sx::index H = g.symbol("H"), W = width != 0 ? sx::index(width) : g.symbol("W");
    auto a = g.inout<int>("a", H, W);
    g.map(H, [&](sx::index y) {
       auto row = g.transient<int>("row", W).storage(where);
       g.map(W, [&](sx::index x) { row(x) = a(y, x); }).schedule(inner);
       g.map(W, [&](sx::index x) { a(y, x) = row(W - 1 - x); }).schedule(inner);
     }).schedule(outer);
  };
}

detail::simt_counters mirror(const planned_graph& planned, int h, int w, detail::simt_settings chosen = {}) {
  ints a = counting(h * w);
  chosen.counts_transactions = true;
  const auto counts = counted([&] { planned(sx::view(a.data(), h, w)); }, chosen);
  CHECK(a == table_of(h * w, [&](int at) { return at / w * w + w - 1 - at % w; }));
  return counts;
}

std::string storage_fault(const std::function<void(sx::graph&)>& write) {
  detail::sdfg g = prepared_for_gpu(write);
  check_storage(g);
  return sentence_for(g.problem.kind);
}

std::string explained(const std::function<void(sx::graph&)>& write) {
  return compiled::explanation_of(plans::for_gpu(prepared_for_gpu(write)));
}

constexpr auto any = sx::schedule::automatic;

}  // namespace

TEST_CASE("a schedule chooses the team") {
  using enum sx::schedule;
  for (const auto& [outer, inner, team, spread] : {std::tuple{any, any, team_size::by_sizes, breadth::any},
                                                   {gpu_device, gpu_block, team_size::block, breadth::any},
                                                   {gpu_block, any, team_size::block, breadth::any},
                                                   {any, gpu_warp, team_size::warp, breadth::any},
                                                   {gpu_persistent, any, team_size::by_sizes, breadth::resident},
                                                   {any, sequential, team_size::thread, breadth::any},
                                                   {sequential, any, team_size::thread, breadth::one_team}}) {
    CAPTURE(outer);
    CAPTURE(inner);
    const planned_graph planned(mirror_rows(outer, inner));
    CHECK(planned.last_kernel().team == team);
    CHECK(planned.last_kernel().spread == spread);
    CHECK((mirror(planned, 130, 40).barriers != 0) == (team == team_size::block));
  }
}

TEST_CASE("explain names the schedules that a GPU does not follow") {
  using enum sx::schedule;
  CHECK(explained(mirror_rows(gpu_persistent, gpu_warp)).find("not honoured") == std::string::npos);
  CHECK(explained(mirror_rows(gpu_block, any)).find("not honoured") == std::string::npos);
  for (const auto& [outer, inner, words] : {std::tuple{multicore, any, "a GPU has no such schedule"},
                                            {any, gpu_device, "the map around it is the kernel"},
                                            {gpu_block, sequential, "it holds no map that threads can share"},
                                            {sequential, gpu_block, "one thread must run it whole"},
                                            {gpu_block, gpu_warp, "its kernel needs whole blocks"}})
    CHECK(doctest::String(explained(mirror_rows(outer, inner)).c_str()) == doctest::Contains(words));
}

TEST_CASE("explain names the stencils and sums that are reshaped for a GPU") {
  const std::string report = explained([](sx::graph& g) {
    const sx::index N = g.symbol("N");
    auto a = g.input<float>("a", N + 2, N + 2);
    auto out = g.output<float>("out", N, N);
    auto sums = g.inout<float>("sums", N + 2);
    g.map(N, N, [&](sx::index y, sx::index x) {
      out(y, x) = a(y, x + 1) + a(y + 1, x) + a(y + 1, x + 1) + a(y + 1, x + 2) + a(y + 2, x + 1);
    });
    g.map(N + 2, N + 2, [&](sx::index y, sx::index x) { sums(x) += a(y, x); }).no_fusion();
  });
  CAPTURE(report);
  CHECK(report.find("reads 'a' from shared memory") != std::string::npos);
  CHECK(report.find("piles up the terms of each cell") != std::string::npos);
  CHECK(report.find("not honoured") == std::string::npos);
}

TEST_CASE("a storage chooses the memory") {
  using enum sx::storage;
  const auto stores = [](sx::storage where, sx::schedule inner) {
    return mirror(planned_graph(mirror_rows(any, inner, where, 128)), 32, 128).stores.block_sectors;
  };
  constexpr int of_the_array = 32 * 128 * 4 / 32;
  CHECK(stores(heap, any) == of_the_array);
  CHECK(stores(gpu_global, any) == 2 * of_the_array);
  CHECK(stores(heap, sx::schedule::sequential) == 2 * of_the_array);
  CHECK(stores(gpu_shared, sx::schedule::sequential) == of_the_array);
  CHECK(planned_graph(mirror_rows(any, any, registers, 128)).last_kernel().fast.local_bytes == 512);
  CHECK(stores(registers, any) == of_the_array);
}

TEST_CASE("an array that shared memory cannot hold moves out of it, unless it was asked to be there") {
  const detail::simt_settings small{.shared_bytes = 2048};
  mirror(planned_graph(mirror_rows(any, any)), 3, 1000, small);
  const planned_graph insistent(mirror_rows(any, any, sx::storage::gpu_shared));
  mirror(insistent, 30, 200, small);
  CHECK_REFUSED("'row' takes 4000 bytes of shared memory, but a block has only 1792",
                mirror(insistent, 3, 1000, small));
}

TEST_CASE("storage that the threads cannot reach is a fault") {
  using enum sx::storage;
  const auto outside = [](sx::storage where) {
    return [=](sx::graph& g) { g.transient<int>("t", 4).storage(where) = 1; };
  };
  for (const std::string& text :
       {storage_fault(outside(gpu_shared)), storage_fault(outside(registers)),
        storage_fault(mirror_rows(any, any, pinned)), storage_fault(mirror_rows(any, any, registers)),
        storage_fault(mirror_rows(any, sx::schedule::gpu_block, registers, 8))})
    CHECK(text.find("cannot reach this storage") != std::string::npos);
  CHECK(storage_fault(outside(pinned)).empty());
  CHECK(storage_fault(outside(gpu_global)).empty());
}

TEST_CASE("more iterations than a grid holds take turns") {
  CHECK(mirror(planned_graph(mirror_rows(any, sx::schedule::gpu_block)), 50, 40, {.blocks = 3}).launches == 1);
}

TEST_CASE("an array that data sizes has a limit") {
  const planned_graph planned([](sx::graph& g) {
    auto sizes = g.inout<int>("sizes", 2);
    g.map(2, [&](sx::index i) {
      const sx::index n = sx::cast<std::int64_t>(sizes(i));
      auto own = g.transient<int>("own", n);
      g.map(n, [&](sx::index k) { own(k) = sx::cast<int>(k); });
      sizes(i) = own(own(n - 1) / 2);
    });
  });
  ints sizes{9, 65'536};
  planned(sx::view(sizes.data(), 2));
  CHECK(sizes == ints{4, 32'767});
  sizes[1] = 65'537;
  CHECK_REFUSED("'own' has more than 65536 cells", planned(sx::view(sizes.data(), 2)));
}

TEST_CASE("a failed check in a team ends the call, with what came before it done") {
  const planned_graph planned([](sx::graph& g) {
    const sx::index H = g.symbol("H"), W = g.symbol("W");
    auto a = g.input<int>("a", H, W);
    auto steps = g.inout<int>("steps", 2), sums = g.inout<int>("sums", H);
    steps(0) = 1;
    g.map(H, [&](sx::index y) {
      sums(y) = g.sum(W, [&](sx::index x) {
        g.require(a(y, x) != 77, "no 77");
        return a(y, x);
      });
    });
    steps(1) = 1;
  });
  for (const int w : {20, 100, 5000}) {
    ints a = counting(3 * w, 78 - 2 * w), steps(2), sums(3, -1);
    CHECK_REFUSED("no 77", planned(sx::view(a.data(), 3, w), sx::view(steps.data(), 2), sx::view(sums.data(), 3)));
    CHECK(steps == ints{1, 0});
    CHECK(sums[1] == -1);
  }
}

TEST_CASE("sums along an axis pile up in registers, in chunks where the cells are few") {
  for (const int axis : {0, 1}) {
    const planned_graph planned([=](sx::graph& g) {
      const sx::index H = g.symbol("H"), W = g.symbol("W");
      auto a = g.input<int>("a", H, W);
      auto sums = g.inout<int>("sums", axis == 0 ? H : W);
      g.map(H, W, [&](sx::index y, sx::index x) { sums(axis == 0 ? y : x) += a(y, x); });
    });
    const int h = axis == 0 ? 2 : 20'000, w = 40'000 / h;
    ints a(40'000, 1), sums(2);
    const auto counts = counted([&] { planned(sx::view(a.data(), h, w), sx::view(sums.data(), 2)); });
    CHECK(sums == ints{20'000, 20'000});
    CHECK(counts.atomics > 2);
    CHECK(counts.atomics < 40'000 / 4);
  }
}

TEST_CASE("the host waits only for a value that it needs") {
  const auto waits = [](bool decides) {
    const planned_graph planned([=](sx::graph& g) {
      auto x = g.inout<int>("x", g.symbol("N"));
      const auto total = sx::sum(x);
      decides ? g.if_(total > 0, [&] { x = x + total; }) : void(x = x + total);
    });
    ints x = counting(5);
    const auto counts = counted([&] { planned(sx::view(x.data(), 5)); });
    CHECK(x == counting(5, 10));
    CHECK(planned.count(code::fetch) == (decides ? 1 : 0));
    return counts.host_waits;
  };
  CHECK(waits(true) == waits(false) + 1);
}

TEST_CASE("the fast version is for arrays whose offsets fit in 32 bits") {
  const planned_graph planned([](sx::graph& g) {
    auto a = g.inout<int>("a", 2, 64);
    a = a + 1;
  });
  const detail::container& declared = planned.g.containers[1];
  const auto suits = [&](std::int64_t row_stride, std::int64_t cell_stride) {
    detail::array_state passed{};
    enter_argument(passed, sx::view(static_cast<int*>(nullptr), 2, 64).strided(row_stride, cell_stride));
    return detail::suits_fast_version(declared, passed);
  };
  CHECK(suits(INT32_MAX - 64, 1));
  CHECK(!suits(INT32_MAX - 62, 1));
  CHECK(!suits(INT32_MIN, 1));
  CHECK(!suits(128, 2));
}
