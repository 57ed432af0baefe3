// Each of these would leave its array but for a guard, a clamp or an empty range. All must be accepted.
#include <algorithm>

#include "check.hpp"

// Only the chosen branch reads.
constexpr void differences(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto behind = g.output<float>("behind", N), ahead = g.output<float>("ahead", N);
  g.map(N, [&](sx::index i) {
    g.if_(i > 0, [&] { behind(i) = x(i) - x(i - 1); });
    g.if_(i == N - 1, [&] { ahead(i) = 0; }, [&] { ahead(i) = x(i + 1) - x(i); });
  });
}

void test_differences(long n) {
  auto x = check::random<float>(n), behind = check::poisoned<float>(n), ahead = behind, want_behind = behind;
  std::vector<float> want_ahead(n);
  for (long i = 1; i < n; ++i) want_behind[i] = want_ahead[i - 1] = x[i] - x[i - 1];
  sx::run<differences, check::target>(x, behind, ahead);
  check::close(behind, want_behind, 0, "guarded by the condition, N=" + std::to_string(n));
  check::close(ahead, want_ahead, 0, "guarded by its negation, N=" + std::to_string(n));
}

// A 3 x 3 sum that counts cells beyond the border as zero.
constexpr void padded_box_sum(sx::graph& g) {
  auto H = g.symbol("H"), W = g.symbol("W");
  auto image = g.input<int>("image", H, W);
  auto out = g.output<int>("out", H, W);
  g.map(H, W, [&](sx::index y, sx::index x) {
    auto sum = g.local<int>(0);
    g.map({y - 1, y + 2}, {x - 1, x + 2},
          [&](sx::index v, sx::index u) { g.if_(v >= 0 && v < H && u >= 0 && u < W, [&] { sum += image(v, u); }); });
    out(y, x) = sum;
  });
}

void test_padded_box_sum(long h, long w) {
  std::vector<int> image = check::random<int>(h * w, 1, 100), out(h * w, -1), want(h * w);
  for (long y = 0; y < h; ++y)
    for (long x = 0; x < w; ++x)
      for (long v = std::max(y - 1, 0L); v < std::min(y + 2, h); ++v)
        for (long u = std::max(x - 1, 0L); u < std::min(x + 2, w); ++u) want[y * w + x] += image[v * w + u];
  sx::run<padded_box_sum, check::target>(sx::view(image.data(), h, w), sx::view(out.data(), h, w));
  check::close(out, want, 0, "guarded on four sides, H=" + std::to_string(h));
}

// Here the index itself stays in bounds.
constexpr void clamp_and_wrap(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto out = g.output<float>("out", N);
  g.map(N, [&](sx::index i) { out(i) = x(sx::clamp(i + 3, 0, N - 1)) - x(sx::mod(i - 3, N)); });
}

void test_clamp_and_wrap(long n) {
  auto x = check::random<float>(n), out = check::poisoned<float>(n), want = out;
  for (long i = 0; i < n; ++i) want[i] = x[std::min(i + 3, n - 1)] - x[(i + 3 * n - 3) % n];
  sx::run<clamp_and_wrap, check::target>(x, out);
  check::close(out, want, 0, "clamped and wrapped, N=" + std::to_string(n));
}

// x(0) does not exist when x is empty, but then neither statement reads it.
constexpr void relative_to_first(sx::graph& g) {
  auto N = g.symbol("N");
  auto x = g.input<float>("x", N);
  auto out = g.output<float>("out", N), first = g.output<float>("first", 1);
  g.map(N, [&](sx::index i) { out(i) = x(i) - x(0); });
  g.if_(N > 0, [&] { first(0) = x(0); }, [&] { first(0) = -1; });
}

void test_relative_to_first(long n) {
  auto x = check::random<float>(n), out = check::poisoned<float>(n), first = check::poisoned<float>(1), want = x;
  for (auto& cell : want) cell -= x[0];
  sx::run<relative_to_first, check::target>(x, out, first);
  check::close(out, want, 0, "guarded by an empty range, N=" + std::to_string(n));
  check::close(first, {n > 0 ? x[0] : -1}, 0, "guarded by a size, N=" + std::to_string(n));
}

// A jump guards what follows it.
constexpr void copy_what_fits(sx::graph& g) {
  auto M = g.symbol("M"), N = g.symbol("N");
  auto from = g.input<float>("from", M);
  auto to = g.output<float>("to", N);
  g.loop(M, [&](sx::index i) {
    g.if_(i >= N, [&] { g.break_(); });
    to(i) = from(i);
  });
}

void test_copy_what_fits(long m, long n) {
  auto from = check::random<float>(m), to = check::poisoned<float>(n), want = to;
  std::copy_n(from.begin(), std::min(m, n), want.begin());
  sx::run<copy_what_fits, check::target>(from, to);
  check::close(to, want, 0, "guarded by a break, N=" + std::to_string(n));
}

// Run-time checks respect guards as well.
constexpr void look_up_or_zero(sx::graph& g) {
  auto M = g.symbol("M"), N = g.symbol("N");
  auto table = g.input<float>("table", M);
  auto keys = g.input<int>("keys", N);
  auto out = g.output<float>("out", N);
  g.map(N, [&](sx::index i) {
    auto key = keys(i);
    g.if_(key >= 0 && key < M, [&] { out(i) = table(key); }, [&] { out(i) = 0; });
  });
}

void test_look_up_or_zero() {
  const std::vector<float> table{10, 20, 30};
  const std::vector<int> keys{2, -1, 3, 0, 2'000'000'000};
  auto out = check::poisoned<float>(5);
  sx::compile<look_up_or_zero, check::target, sx::options{.checked = true}>()(table, keys, out);
  check::close(out, {30, 0, 0, 10, 0}, 0, "guarded by data");
}

int main() {
  for (long n : {0, 1, 2, 17, 100'003}) {
    test_differences(n);
    test_clamp_and_wrap(n);
    test_relative_to_first(n);
    test_copy_what_fits(17, n);
  }
  test_padded_box_sum(1, 1);
  test_padded_box_sum(2, 33);
  test_padded_box_sum(257, 263);
  test_look_up_or_zero();
  return check::report();
}
