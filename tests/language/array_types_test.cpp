// Every operation on whole arrays, compiled for both targets in the less usual element types, against plain loops.
#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>

#include "language/harness.hpp"

namespace {

using number = std::complex<double>;
using plain_result = std::function<number(int, int)>;

// Each result is a square like the input, or stretches to one.
template <class T>
constexpr void arithmetic(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.input<T>("a", N, N);
  auto out = g.output<T>("out", 10, N, N);
  out[0] = sx::select(sx::iota(N) % 2 == 0, a, sx::transpose(a)) * a[0];
  out[1] = sx::sum<0>(a) + sx::mean<1>(a, sx::keepdims);
  out[2] = sx::prod<0>(a.slice({0, 2})) + sx::reduce<1>(a, 0, sx::plus, sx::keepdims);
  out[3] = sx::scan<1>(a, sx::plus);
  out[4] = sx::matmul(a, a);
  out[5] = sx::einsum<"ki,kk->i">(a, a);
  out[6] = sx::concat<0>(sx::pad<1>(a.slice({1, N}), 1, -1, 3), sx::expand<0>(sx::gather<0>(a[0], -1 - sx::iota(N))));
  out[7] = sx::conv(sx::expand<0>(a), sx::reshape(a[0].slice({0, 3}), 1, 1, 1, 3), {.padding = {0, 1}})[0];
  out[8] = sx::avg_pool(a, {.window = {3, 1}, .stride = 1, .padding = {1, 0}});
  out[9] = sx::elementwise([](auto x, auto y) { return x * y - 1; }, a, a[1]);
}

template <class T>
constexpr void ordered(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.input<T>("a", N, N);
  auto out = g.output<T>("out", 9, N, N);
  out[0] = sx::amax<1>(a, sx::keepdims) - sx::amin<0>(a);
  out[1] = sx::argmax<1>(a) + sx::any<0>(a > 1.25) - sx::all_of<1>(a, sx::keepdims);
  out[2] = sx::scan<0>(a, sx::max);
  out[3] = sx::max_pool(a, {.window = {1, 3}, .stride = 1, .padding = {0, 1}});
  out[4] = sx::relu(a) + sx::gelu(a);
  out[5] = sx::softmax<1>(a) * N;
  out[6] = sx::log_softmax<0>(a);
  out[7] = sx::layer_norm(a, a[0], a[1]);
  out[8] = sx::attention(a, a, a, {.causal = true});
}

// Its cells are exact in every type.
struct square {
  int n;
  double imaginary;

  double real(int i, int j) const { return scrambled(i * n + j) / 8.0; }
  number operator()(int i, int j) const {
    return std::min(i, j) < 0 || std::max(i, j) >= n ? 0 : number(real(i, j), imaginary * real(j, i + 1));
  }

  auto sum(const std::invocable<int> auto& term, int last = -1) const {
    auto total = term(0);
    for (int k = 1; k <= (last < 0 ? n - 1 : last); ++k) total += term(k);
    return total;
  }

  // The first of the largest.
  static int best(int first, int last, const std::invocable<int> auto& cell) {
    return std::ranges::max(counting(last - first + 1, first), {}, cell);
  }
};

std::vector<plain_result> plain_arithmetic(const square& a) {
  const auto row_sum = [=](int i, int last = -1) { return a.sum([&](int k) { return a(i, k); }, last); };
  return {
      [=](int i, int j) { return (j % 2 == 0 ? a(i, j) : a(j, i)) * a(0, j); },
      [=](int i, int j) { return a.sum([&](int k) { return a(k, j); }) + row_sum(i) / double(a.n); },
      [=](int i, int j) { return a(0, j) * a(1, j) + row_sum(i); },
      row_sum,
      [=](int i, int j) { return a.sum([&](int k) { return a(i, k) * a(k, j); }); },
      [=](int, int j) { return a.sum([&](int k) { return a(k, j) * a(k, k); }); },
      [=](int i, int j) { return i == a.n - 1 ? a(0, a.n - 1 - j)
                                 : j == 0     ? 3
                                              : a(i + 1, j - 1); },
      [=](int i, int j) { return a.sum([&](int k) { return a(0, k) * a(i, j + k - 1); }, 2); },
      [=](int i, int j) { return (a(i - 1, j) + a(i, j) + a(i + 1, j)) / 3.0; },
      [=](int i, int j) { return a(i, j) * a(1, j) - 1.0; },
  };
}

double plain_layer_norm(const square& a, int i, int j) {
  const double mean = a.sum([&](int k) { return a.real(i, k); }) / a.n;
  const double variance = a.sum([&](int k) { return std::pow(a.real(i, k) - mean, 2); }) / a.n;
  return (a.real(i, j) - mean) / std::sqrt(variance + 1e-5) * a.real(0, j) + a.real(1, j);
}

double plain_attention(const square& a, int i, int j) {
  const auto weight = [&](int key) {
    return std::exp(a.sum([&](int k) { return a.real(i, k) * a.real(key, k); }) / std::sqrt(a.n));
  };
  return a.sum([&](int key) { return weight(key) * a.real(key, j); }, i) / a.sum(weight, i);
}

std::vector<plain_result> plain_ordered(const square& a) {
  const int last = a.n - 1;
  const auto x = [=](int i, int j) { return a.real(i, j); };
  const auto in_row = [=](int i, int from, int to) { return a.best(from, to, [&](int k) { return x(i, k); }); };
  const auto in_column = [=](int j, int to, int sign) { return a.best(0, to, [&](int k) { return sign * x(k, j); }); };
  const auto has_zero = [=](int i) { return a.sum([&](int k) { return int{x(i, k) == 0}; }) > 0; };
  return {
      [=](int i, int j) { return x(i, in_row(i, 0, last)) - x(in_column(j, last, -1), j); },
      [=](int i, int j) { return in_row(j, 0, last) + (x(in_column(j, last, 1), j) > 1.25) - !has_zero(i); },
      [=](int i, int j) { return x(in_column(j, i, 1), j); },
      [=](int i, int j) { return x(i, in_row(i, std::max(j - 1, 0), std::min(j + 1, last))); },
      [=](int i, int j) { return std::max(x(i, j), 0.0) + x(i, j) * std::erfc(-x(i, j) / std::sqrt(2)) / 2; },
      [=](int i, int j) { return a.n / a.sum([&](int k) { return std::exp(x(i, k) - x(i, j)); }); },
      [=](int i, int j) { return x(i, j) - std::log(a.sum([&](int k) { return std::exp(x(k, j)); })); },
      [=](int i, int j) { return plain_layer_norm(a, i, j); },
      [=](int i, int j) { return plain_attention(a, i, j); },
  };
}

template <class T>
T from_number(const number& z) {
  if constexpr (sx::detail::complex_number<T>) {
    return T(z);
  } else {
    return T(z.real());
  }
}

// The tolerance allows one rounding to T, and the error of float before it.
template <class T, auto Program, class Target>
void check_results(std::vector<plain_result> (*plain)(const square&), double rounding) {
  auto run = sx::compile<Program, Target>();
  for (const int n : {3, 37}) {
    const square a{n, sx::detail::complex_number<T> ? 1.0 : 0.0};
    const std::vector<plain_result> results = plain(a);
    const auto cells = table_of(n * n, [&](int c) { return from_number<T>(a(c / n, c % n)); });
    std::vector<T> out(results.size() * n * n, T(NAN));
    run(sx::view(cells.data(), n, n), sx::view(out.data(), std::ssize(results), n, n));
    for (int result = 0; result < std::ssize(results); ++result) {
      const auto agrees = [&](int c) {
        const number expected = results[result](c / n, c % n);
        return std::abs(number(out[result * n * n + c]) - expected) <= rounding * std::abs(expected) + 1e-5;
      };
      CAPTURE(n);
      CAPTURE(result);
      CHECK(std::ranges::all_of(counting(n * n), agrees));
    }
  }
}

}  // namespace

ON_EACH_TARGET("whole arrays of half compute in float") {
  check_results<sx::half, arithmetic<sx::half>, Target>(plain_arithmetic, 0x1p-11);
  check_results<sx::half, ordered<sx::half>, Target>(plain_ordered, 0x1p-11);
}

ON_EACH_TARGET("whole arrays of bfloat16 compute in float") {
  check_results<sx::bfloat16, arithmetic<sx::bfloat16>, Target>(plain_arithmetic, 0x1p-8);
  check_results<sx::bfloat16, ordered<sx::bfloat16>, Target>(plain_ordered, 0x1p-8);
}

ON_EACH_TARGET("whole arrays of complex numbers") {
  using complex = std::complex<float>;
  check_results<complex, arithmetic<complex>, Target>(plain_arithmetic, 0x1p-22);
}
