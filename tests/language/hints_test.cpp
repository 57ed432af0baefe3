// Hints never change a result. tests/passes shows that they change the plan.
#include <set>

#include "language/harness.hpp"
#include "language/threads.hpp"

namespace {

constexpr void hinted_blur(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto x = g.input<int>("x", H + 1, W + 1);
  auto out = g.output<int>("out", H, W);
  auto doubled = g.transient<int>("doubled", H + 1, W + 1).storage(sx::storage::pinned);
  auto rows = g.transient<int>("rows", H + 1, W).storage(sx::storage::gpu_global);
  g.map(H + 1, W + 1, [&](sx::index i, sx::index j) { doubled(i, j) = 2 * x(i, j); })
      .no_fusion()
      .schedule(sx::schedule::gpu_device);
  auto across = g.map(H + 1, W, [&](sx::index i, sx::index j) { rows(i, j) = doubled(i, j) + doubled(i, j + 1); });
  auto down = g.map(H, W, [&](sx::index i, sx::index j) { out(i, j) = rows(i, j) - 3 * rows(i + 1, j); });
  across.compute_at(down.named("down").tile(4, 20).schedule(sx::schedule::multicore), 1);
}

constexpr void reverse_rows(sx::graph& g) {
  auto a = g.inout<int>("a", g.symbol("H"), 20);
  g.map(a.extent(0), [&](sx::index y) {
    auto row = g.transient<int>("row", 20).storage(sx::storage::gpu_shared);
    g.map(20, [&](sx::index x) { row(x) = a(y, x); }).schedule(sx::schedule::gpu_warp);
    g.map(20, [&](sx::index x) { a(y, x) = row(19 - x); });
  });
}

constexpr void count_into_bins(sx::graph& g) {
  auto N = g.symbol("N");
  auto bin = g.input<int>("bin", N);
  auto counts = g.inout<int>("counts", g.symbol("bins"));
  g.map(N, [&](sx::index i) { counts(bin(i)) += 1; }).schedule(sx::schedule::multicore);
}

#ifdef _OPENMP

template <sx::schedule Schedule>
constexpr void note_threads(sx::graph& g) {
  auto thread = g.output<int>("thread", g.symbol("N"));
  g.map(thread.extent(0), [&](sx::index i) {
     thread(i) = sx::tasklet([](std::int64_t) { return omp_get_thread_num(); }, i);
   }).schedule(Schedule);
}

template <sx::schedule Schedule>
std::size_t threads_for(int cells) {
  ints thread(cells);
  sx::run<note_threads<Schedule>>(thread);
  return std::set(thread.begin(), thread.end()).size();
}

#endif

}  // namespace

ON_EACH_TARGET("a GPU's hints change no result") {
  ints a = counting(60);
  sx::run<reverse_rows, Target>(sx::view(a.data(), 3, 20));
  CHECK(a == table_of(60, [](int at) { return at / 20 * 20 + 19 - at % 20; }));
}

ON_EACH_TARGET("hints leave the result as it is") {
  const int h = 9, w = 47;
  const ints x = table_of((h + 1) * (w + 1), scrambled);
  ints out(h * w);
  sx::run<hinted_blur, Target>(sx::view(x.data(), h + 1, w + 1), sx::view(out.data(), h, w));
  const auto row_sum = [&](int i, int j) { return 2 * (x[i * (w + 1) + j] + x[i * (w + 1) + j + 1]); };
  CHECK(out == table_of(h * w, [&](int at) { return row_sum(at / w, at % w) - 3 * row_sum(at / w + 1, at % w); }));
}

TEST_CASE("threads lose no update to a target that is too large to copy") {
  const thread_count threads(4);
  const ints bin = table_of(400'000, [](int i) { return i % 2; });
  ints counts(4'000'000);
  auto run = sx::compile<count_into_bins>();
  run(bin, counts);
  CHECK(counts[0] == 200'000);
  CHECK(counts[1] == 200'000);
  CHECK(run.workspace_bytes() < counts.size());
}

#ifdef _OPENMP

TEST_CASE("the size of a map decides on threads, unless its schedule does") {
  const thread_count threads(3);
  CHECK(threads_for<sx::schedule::automatic>(600) == 1);
  CHECK(threads_for<sx::schedule::automatic>(600'000) == 3);
  CHECK(threads_for<sx::schedule::multicore>(600) == 3);
  CHECK(threads_for<sx::schedule::sequential>(600'000) == 1);
}

#endif
