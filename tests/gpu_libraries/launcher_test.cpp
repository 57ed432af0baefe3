// Whole programs on sx::simt, with the reference library where cuBLAS and cuDNN would be.
#include <random>
#include <sdfgxx/simt.hpp>

#include "gpu_libraries/reference_library.hpp"

namespace {

namespace sx = sdfgxx;
using sx::detail::emulator;

struct {
  bool declines = false;
  std::string calls;
} vendor;

// It waits for its own stream only, so it sees stale cells unless the launcher has ordered that stream.
class emulated_library final : public reference::plain_library {
 public:
  bool multiply(const sx::detail::gemm_call& call, sx::gpu_stream on) override {
    return is_ready(on) && plain_library::multiply(call, on) && report();
  }
  bool convolve(const sx::detail::convolution_call& call, sx::gpu_stream on) override {
    return !call.rectifies && is_ready(on) && plain_library::convolve(call, on) && report();
  }
  bool attend(const sx::detail::attention_call& call, sx::gpu_stream on) override {
    return is_ready(on) && plain_library::attend(call, on) && report();
  }

 private:
  static bool is_ready(sx::gpu_stream on) {
    if (!vendor.declines) emulator().hand_over(on);
    return !vendor.declines;
  }

  bool report() {
    vendor.calls += std::exchange(calls, "") + ";";
    return true;
  }
};

}  // namespace

template <>
inline constexpr sx::detail::library_jobs sx::detail::linked_libraries<sx::simt>{true, true, true};

template <>
struct sx::detail::libraries_of<sx::simt> {
  static std::unique_ptr<library> open(device&, bool) { return std::make_unique<emulated_library>(); }
};

namespace {

// Each factor comes from a kernel of its own, and the next turn overwrites what the library has read.
constexpr void steps(sx::graph& g) {
  const sx::index M = g.symbol("M"), N = g.symbol("N");
  const auto x = g.inout<float>("x", M, N), w = g.inout<float>("w", N, N);
  const auto bias = g.input<float>("bias", N);
  const auto order = g.input<int>("order", 3);
  const auto y = g.inout<float>("y", 3, M, N);
  g.loop(3, [&](sx::index turn) {
    x += 1;
    w = -w;
    y[turn] = sx::relu(sx::matmul(x, w) + bias);
    g.map(1, [&](sx::index) { x(0, 0) = bias(order(turn)); });
  });
}

constexpr void layer(sx::graph& g) {
  const sx::index N = g.symbol("N"), C = g.symbol("C"), L = g.symbol("L");
  const auto x = g.input<float>("x", N, C, L);
  const auto biases = g.input<float>("bias", 2, C);
  const auto w = g.input<float>("w", C, C, 3);
  g.output<float>("y", N, C, L) = sx::relu(sx::conv(x, w, biases[1], {.padding = 1}));
}

constexpr void attend(sx::graph& g) {
  const sx::index L = g.symbol("L"), D = g.symbol("D");
  const auto q = g.input<sx::half>("q", L, D), k = g.input<sx::half>("k", L, D);
  g.output<sx::half>("y", L, D) = sx::attention(q, k, k, {.causal = true});
}

constexpr sx::options checked{.checked = true}, rounded{.tf32 = true};

static_assert(sx::stats<steps, sx::simt, checked>.library_calls == 1);
static_assert(sx::stats<attend, sx::simt, rounded>.library_calls == 1);

template <sx::detail::target Target>
constexpr sx::detail::library_jobs jobs_for(sx::options chosen) {
  return settings_for<Target>(chosen, false, sx::detail::linked_libraries<Target>, 0).gpu_libraries;
}

static_assert(jobs_for<sx::simt>({}).products && !jobs_for<sx::simt>({}).attention);
static_assert(!jobs_for<sx::simt>({}).allows_tf32 && jobs_for<sx::simt>(rounded).allows_tf32);
static_assert(!jobs_for<sx::simt>({.optimize = false}).any() && !jobs_for<sx::simt>({.libraries = false}).any());
static_assert(!jobs_for<sx::simt>({.reproducible = true}).any() && !jobs_for<sx::cuda>({}).any());

template <sx::detail::element_type T = float>
std::vector<T> quarters(int count) {
  std::minstd_rand random(static_cast<unsigned>(count));
  std::vector<T> cells;
  while (std::ssize(cells) < count) cells.push_back(T(static_cast<float>(random() % 9) / 4 - 1));
  return cells;
}

// Returns x and y.
std::vector<float> after_steps(auto&& run, int m, int last_index = 0) {
  constexpr int n = 6;
  auto cells = quarters(4 * m * n), w = quarters(n * n), bias = quarters(n);
  const int order[]{5, last_index, 2};
  try {
    run(sx::view(cells.data(), m, n), sx::view(w.data(), n, n), bias, order, sx::view(cells.data() + m * n, 3, m, n));
  } catch (const sx::error&) {
    CHECK(last_index == n);
  }
  return cells;
}

}  // namespace

TEST_CASE("a library's call is ordered among kernels and copies, and the built-in kernel stands in for it") {
  const std::vector<float> expected = after_steps(sx::compile<steps, sx::interpreter>(), 5);
  auto run = sx::compile<steps, sx::simt, checked>();
  for (const bool declines : {false, true})
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
      emulator().configure({.seed = seed});
      vendor = {declines, ""};
      CHECK(after_steps(run, 5) == expected);
      CHECK(vendor.calls == (declines ? "" : "gemm+bias;gemm+bias;gemm+bias;"));
    }
}

TEST_CASE("a library is not called after a check has failed") {
  vendor = {};
  CHECK(after_steps(sx::compile<steps, sx::simt, checked>(), 5, 6) ==
        after_steps(sx::compile<steps, sx::interpreter>(), 5, 6));
  CHECK(vendor.calls == "gemm+bias;gemm+bias;");
}

TEST_CASE("a ReLU that the library declines follows its convolution, and nothing is offered without cells") {
  const auto result = [](auto&& run, int length) {
    auto x = quarters(10 * length), bias = quarters(10), w = quarters(75), y = quarters(10 * length);
    run(sx::view(x.data(), 2, 5, length), sx::view(bias.data(), 2, 5), sx::view(w.data(), 5, 5, 3),
        sx::view(y.data(), 2, 5, length));
    return y;
  };
  auto run = sx::compile<layer, sx::simt>();
  for (const bool declines : {false, true})
    for (const int length : {9, 0}) {
      vendor = {declines, ""};
      CHECK(result(run, length) == result(sx::compile<layer, sx::interpreter>(), length));
      CHECK(vendor.calls == (declines || length == 0 ? "" : "conv+bias;"));
    }
}

TEST_CASE("attention gets its scale from the host, and each operand from its own copy") {
  const auto result = [](auto&& run) {
    auto q = quarters<sx::half>(56), k = quarters<sx::half>(57), y = q;
    run(sx::view(q.data(), 7, 8), sx::view(k.data(), 7, 8), sx::view(y.data(), 7, 8));
    return y;
  };
  const auto expected = result(sx::compile<attend, sx::interpreter>());
  const auto is_close = [](float x, float y) { return std::abs(x - y) < 0.002F; };
  auto run = sx::compile<attend, sx::simt, rounded>();
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    emulator().configure({.seed = seed});
    vendor = {seed == 8, ""};
    CHECK(std::ranges::equal(result(run), expected, is_close));
    CHECK(vendor.calls == (vendor.declines ? "" : "attention;"));
  }
}
