// How a program is called: its arguments, its executable and its options.
#include <array>
#include <functional>
#include <span>
#include <thread>

#include "language/harness.hpp"
#include "language/threads.hpp"

namespace {

constexpr void scaled_differences(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto x = g.input<int>("x", H, W + 1).layout(sx::layout::column_major);
  auto factor = g.scalar<float>("factor");
  auto out = g.inout<float>("out", H, W);
  auto scaled = g.transient<float>("scaled", H, W + 1);
  g.map(H, W + 1, [&](sx::index i, sx::index j) { scaled(i, j) = factor * x(i, j); });
  g.map(H, W, [&](sx::index i, sx::index j) { out(i, j) += scaled(i, j + 1) - scaled(i, j); });
}

template <class Target>
using unfused = sx::executable<scaled_differences, Target, sx::options{.optimize = false}>;

// `x` and `out` may have any strides. Cells between those of `out` must stay as they were.
void check_differences(auto& run, sx::view<const int, 2> x, floats& memory, sx::view<float, 2> out) {
  floats expected = memory;
  for (int i = 0; i < out.extent(0); ++i)
    for (int j = 0; j < out.extent(1); ++j) expected[&out(i, j) - memory.data()] += float(x(i, j + 1) - x(i, j)) / 2;
  run(x, 0.5, out);
  CHECK(memory == expected);
}

bool gives_differences(auto& run, int h, int w, int factor) {
  const ints x = counting(h * (w + 1));
  floats out(h * w);
  run(sx::view(x.data(), h, w + 1), factor, sx::view(out.data(), h, w));
  return out == floats(h * w, float(factor));
}

template <class T>
struct column_major_span {
  T* cells;
  std::size_t rows, columns;

  static constexpr std::size_t rank() { return 2; }
  T* data_handle() const { return cells; }
  std::size_t extent(std::size_t axis) const { return axis == 0 ? rows : columns; }
  std::size_t stride(std::size_t axis) const { return axis == 0 ? 1 : rows; }
};

constexpr void report_sizes(sx::graph& g) {
  auto N = g.symbol("N"), M = g.symbol("M"), K = g.symbol("K");
  auto count = g.scalar<unsigned>("count");
  g.input<char>("product", N * M);
  g.input<char>("shifted", N + 4);
  g.input<char>("doubled", 2 * M);
  g.input<char>("rest", K + count);
  auto z = g.scalar<std::complex<float>>("z");
  auto flag = g.scalar<bool>("flag");
  auto narrow = g.scalar<sx::half>("narrow");
  auto out = g.output<long long>("out", count);
  out(0) = N;
  out(1) = M;
  out(2) = K;
  out(3) = sx::select(flag, sx::imag(z), narrow);
}

}  // namespace

ON_EACH_TARGET("an argument may have any strides") {
  auto run = sx::compile<scaled_differences, Target>();
  for (const int w : sizes) {
    const int h = 11, row = w + 1;
    const ints cells = table_of(2 * h * row, scrambled);
    floats memory(2 * h * row, 100);
    const sx::view x(cells.data(), h, row);
    const sx::view out(memory.data(), h, w);
    const auto x_from_end = sx::view(&cells.back(), h, row);
    const auto out_from_end = sx::view(&memory.back(), h, w);
    for (const auto from :
         {x, x.column_major(), x.strided(2 * row, 2), x_from_end.strided(-row, -1), x.strided(0, 1), x.strided(1, 1)})
      for (const auto to : {out, out.column_major(), out.strided(2 * row, 1), out_from_end.strided(-2, -2 * h)})
        check_differences(run, from, memory, to);
  }
}

ON_EACH_TARGET("arguments may be named, buffers, or shaped like std::mdspan") {
  const ints x{1, 10, 2, 30, 4, 70};
  sx::buffer<float, 2, Target> out(2, 2);
  auto run = sx::compile<scaled_differences, Target>();
  run(sx::arg<"out">(out), sx::arg<"x">(column_major_span<const int>{x.data(), 2, 3}), sx::arg<"factor">(2));
  CHECK(floats(out.data(), out.data() + 4) == floats{2, 4, 40, 80});
  sx::run<scaled_differences, Target>(
      sx::view(x.data(), 2, 3), sx::arg<"out">(column_major_span<float>{out.data(), 2, 2}), sx::arg<"factor">(1.0));
  CHECK(floats(out.data(), out.data() + 4) == floats{11, -22, 32, 146});
}

ON_EACH_TARGET("symbols are solved from shapes and integer scalars") {
  auto run = sx::compile<report_sizes, Target>();
  const std::array<char, 9> nine{};
  const std::vector<char> fifteen(15);
  std::vector<std::int64_t> out(5, -1);
  run(5, fifteen, nine, std::span(nine).first(6), std::string("seven.."), std::complex<double>(1, 8), true, 0, out);
  CHECK(out == std::vector<std::int64_t>{5, 3, 2, 8, -1});
  run(4, std::span(nine).first(0), nine, sx::view<const char, 1>(), nine, 1, false, 2049, std::span(out).first(4));
  CHECK(out == std::vector<std::int64_t>{5, 0, 5, 2048, -1});
  CHECK_REFUSED("'product' has extent 9, but must have 15",
                run(5, nine, nine, std::span(nine).first(6), nine, 0, true, 0, out));
  CHECK_REFUSED("'doubled' has extent 9", run(5, fifteen, nine, nine, nine, 0, true, 0, out));
  CHECK_REFUSED("-5 does not fit the type of 'count'", run(-5, fifteen, nine, nine, nine, 0, true, 0, out));
}

ON_EACH_TARGET("the workspace holds the transients, and grows only when it must") {
  unfused<Target> run;
  CHECK(run.workspace_bytes() == 0);
  CHECK(gives_differences(run, 100, 99, 2));
  const std::size_t bytes = run.workspace_bytes();
  CHECK(bytes >= 100 * 100 * sizeof(float));
  CHECK(gives_differences(run, 100, 99, 3));
  CHECK(gives_differences(run, 7, 5, 3));
  CHECK(run.workspace_bytes() == bytes);
  CHECK(gives_differences(run, 200, 99, 4));
  CHECK(run.workspace_bytes() > bytes);
}

ON_EACH_TARGET("copies of an executable run at once, and outlive the original") {
  std::vector<std::function<void(sx::view<const int, 2>, int, sx::view<float, 2>)>> copies;
  {
    unfused<Target> original;
    CHECK(gives_differences(original, 300, 300, 1));
    copies.assign(3, original);
  }
  ints agreed(3);
  std::vector<std::thread> threads;
  for (int k = 0; k < 3; ++k)
    threads.emplace_back([&, k] { agreed[k] = gives_differences(copies[k], 300, 300, k + 2); });
  for (std::thread& thread : threads) thread.join();
  CHECK(agreed == ints{1, 1, 1});
}

#ifdef _OPENMP
ON_EACH_TARGET("a call from inside a parallel region does all of its own work") {
  const thread_count scope(3);
  ints agreed(3);
#pragma omp parallel for
  for (int k = 0; k < 3; ++k) {
    unfused<Target> run;
    agreed[k] = gives_differences(run, 300, 300, k + 2);
  }
  CHECK(agreed == ints{1, 1, 1});
}
#endif

namespace {

constexpr void defined_later(sx::graph& g);

struct holder {
  sx::executable<defined_later> run;
};

constexpr void defined_later(sx::graph& g) { g.output<int>("out", 1)(0) = 7; }

}  // namespace

TEST_CASE("an executable may be a member before its program is defined") {
  ints out{0};
  holder().run(out);
  CHECK(out == ints{7});
}
