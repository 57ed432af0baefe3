// An assignment behaves as if its right side were evaluated first, however the two sides overlap.
#include "check.hpp"

// Every cell sees its neighbours' old values.
constexpr void smooth_in_place(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<float>("a", N + 2);
  a.slice({1, N + 1}) = (a.slice({0, N}) + a.slice({2, N + 2})) / 2;
}

void test_smooth_in_place(long n) {
  auto a = check::random<float>(n + 2), want = a;
  for (long i = 1; i <= n; ++i) want[i] = (a[i - 1] + a[i + 1]) / 2;
  sx::run<smooth_in_place, check::target>(a);
  check::close(a, want, 1e-6, "smooth in place, N=" + std::to_string(n));
}

// The first row becomes zero, but not before the other rows have read it.
constexpr void subtract_first_row(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<double>("a", N, N);
  a = a - a[0];
}

void test_subtract_first_row(long n) {
  auto a = check::random<double>(n * n), want = a;
  for (long i = 0; i < n * n; ++i) want[i] -= a[i % n];
  sx::run<subtract_first_row, check::target>(sx::view(a.data(), n, n));
  check::close(a, want, 0, "subtract the first row, N=" + std::to_string(n));
}

// The mean is that of the old cells, and += follows the same rule as =.
constexpr void add_own_mean(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<double>("a", N, N);
  a += sx::mean<0>(a);
}

void test_add_own_mean(long n) {
  std::vector<double> a = check::random<double>(n * n), want = a, mean(n);
  for (long i = 0; i < n * n; ++i) mean[i % n] += a[i] / static_cast<double>(n);
  for (long i = 0; i < n * n; ++i) want[i] += mean[i % n];
  sx::run<add_own_mean, check::target>(sx::view(a.data(), n, n));
  check::close(a, want, 1e-12, "add the column means, N=" + std::to_string(n));
}

// A product may overwrite its own factors.
constexpr void square_in_place(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<double>("a", N, N);
  a = sx::matmul(a, a);
}

void test_square_in_place(long n) {
  std::vector<double> a = check::random<double>(n * n), want(n * n);
  for (long i = 0; i < n; ++i)
    for (long k = 0; k < n; ++k)
      for (long j = 0; j < n; ++j) want[i * n + j] += a[i * n + k] * a[k * n + j];
  sx::run<square_in_place, check::target>(sx::view(a.data(), n, n));
  check::close(a, want, 1e-11, "square in place, N=" + std::to_string(n));
}

// An expression does not outlive a write to its operand: neither the old nor the new value is silently chosen.
constexpr void use_after_write(sx::graph& g) {
  auto a = g.inout<int>("a", 3), out = g.output<int>("out", 3);
  auto doubled = 2 * a;
  a = 7;
  out = doubled;
}

constexpr void use_before_write(sx::graph& g) {
  auto a = g.inout<int>("a", 3), out = g.output<int>("out", 3);
  auto doubled = 2 * a;
  out = doubled;
  a = 7;
}

void test_stale_expression() {
  check::that(!sx::diagnose<use_after_write>().empty(), "an expression used after its operand is written");
  std::vector<int> a{1, 2, 3}, out(3, -1);
  sx::run<use_before_write, check::target>(a, out);
  check::close(out, {2, 4, 6}, 0, "an expression used before its operand is written");
}

int main() {
  for (long n : {0, 1, 2, 17, 200'003}) test_smooth_in_place(n);
  for (long n : {1, 2, 17, 401}) {
    test_subtract_first_row(n);
    test_add_own_mean(n);
  }
  for (long n : {1, 2, 17, 131}) test_square_in_place(n);
  test_stale_expression();
  return check::report();
}
