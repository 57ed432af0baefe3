// Operations on whole arrays, compiled for both targets.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <tuple>

#include "language/harness.hpp"

namespace {

// It works on numbers and on arrays.
constexpr auto all_operators = [](const auto& a, const auto& b) {
  const auto bits = ((a & 6) | (b ^ 3)) + (~a << 2) - (+b >> 1);
  const auto order = (a < b) + 2 * (a <= b) + 4 * (a > 1) + 8 * (2 >= b) + 16 * (a == b) + 32 * (a != 3);
  return bits * order + a / (b * b + 1) - a % (b * b + 2) + ((a > 0 && !b) || -a > 5);
};

constexpr void operators(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.input<int>("a", N);
  auto out = g.output<int>("out", N, N);
  out = all_operators(sx::expand<1>(a), a);
}

constexpr void positions(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.input<float>("a", 3, N);
  auto out = g.output<int>("out", 2, 3);
  auto by_column = g.output<int>("by_column", N);
  out[0] = sx::argmax<1>(a);
  out[1] = sx::argmin<1>(sx::exp(a));
  by_column = sx::argmax<0>(a);
}

constexpr void narrow_and_complex(sx::graph& g) {
  auto N = g.symbol("N");
  auto h = g.input<sx::half>("h", 2, N);
  auto b = g.input<sx::bfloat16>("b", N);
  auto z = g.inout<std::complex<float>>("z", N);
  auto out = g.output<float>("out", 3, 2);
  out[0] = sx::matmul(h, b);
  out[1] = sx::sum<1>(h) + sx::amax<1>(h);
  out[2] = sx::imag(sx::matmul(h, z));
  z *= sx::conj(z) + b;
}

// Each operation ties the extent of one more input to N.
constexpr void ties_shapes(sx::graph& g) {
  auto N = g.symbol("N");
  auto a = g.inout<float>("a", N);
  const auto other = [&](const char* name) { return g.input<float>(name, g.symbol(name)); };
  const auto cube = [](const sx::array<float, 1>& x) { return sx::expand<1>(sx::expand<1>(x)); };
  a = 1;
  a += other("assigned");
  a = a * other("stretched");
  sx::matmul(a, other("multiplied"));
  sx::einsum<"i,i->i">(a, other("labelled"));
  sx::concat<0>(sx::expand<0>(a), sx::expand<0>(other("joined")));
  sx::reshape(other("reshaped"), 1, N);
  sx::layer_norm(a, other("gain"));
  sx::conv(sx::expand<1>(a), sx::permute<1, 0, 2>(cube(other("kernel"))));
  sx::conv(cube(a)[0], cube(a), other("bias"));
  sx::attention(cube(a), cube(a), cube(other("heads")));
}

// The position of the first NaN, or else of the first extreme.
int first_extreme(const floats& cells, float sign) {
  const auto is_worse = [&](float a, float b) { return !std::isnan(a) && (std::isnan(b) || sign * a < sign * b); };
  return static_cast<int>(std::max_element(cells.begin(), cells.end(), is_worse) - cells.begin());
}

}  // namespace

ON_EACH_TARGET("operators on arrays act on each cell") {
  for (const int n : sizes) {
    const ints a = table_of(n, scrambled);
    ints out(n * n);
    sx::run<operators, Target>(a, sx::view(out.data(), n, n));
    CHECK(out == table_of(n * n, [&](int i) { return all_operators(a[i / n], a[i % n]); }));
  }
}

ON_EACH_TARGET("argmax and argmin give the first NaN, or the first of a tie") {
  for (const int n : sizes) {
    floats a = table_of(3 * n, [](int i) { return std::trunc(static_cast<float>(scrambled(i)) / 3); });
    if (n > 0) a[n + n / 2] = a[2 * n - 1] = a[3 * n - 1] = std::nanf("");
    ints out(6), by_column(n);
    sx::run<positions, Target>(sx::view(a.data(), 3, n), sx::view(out.data(), 2, 3), by_column);
    const auto row = [&](int y) { return table_of(n, [&](int x) { return a[y * n + x]; }); };
    CHECK(out == table_of(6, [&](int i) { return first_extreme(row(i % 3), i < 3 ? 1 : -1); }));
    CHECK(by_column == table_of(n, [&](int x) { return first_extreme({a[x], a[n + x], a[2 * n + x]}, 1); }));
  }
}

ON_EACH_TARGET("shapes that disagree at the call are refused before any write, even if the result is unused") {
  const std::array names{"assigned", "stretched", "multiplied", "labelled", "joined",
                         "reshaped", "gain",      "kernel",     "bias",     "heads"};
  auto run = sx::compile<ties_shapes, Target>();
  floats a(3, 7);
  std::array<floats, names.size()> others;
  others.fill(floats(3, 2));
  const auto call = [&] { std::apply([&](const auto&... other) { run(a, other...); }, others); };
  for (std::size_t wrong = 0; wrong < names.size(); ++wrong) {
    others[wrong].pop_back();
    CHECK_REFUSED(names[wrong], call());
    CHECK(a == floats(3, 7));
    others[wrong].push_back(2);
  }
  call();
  CHECK(a == floats(3, 6));
}

ON_EACH_TARGET("16-bit floats add up in float, beside complex numbers") {
  constexpr int n = 4099;  // Neither 16-bit type can count this far.
  std::vector<sx::half> h(2 * n, sx::half(1));
  h.back() = sx::half(3);
  const std::vector<sx::bfloat16> b(n, sx::bfloat16(1));
  std::vector<std::complex<float>> z(n, {1, 2});
  floats out(6);
  sx::run<narrow_and_complex, Target>(sx::view(h.data(), 2, n), b, z, sx::view(out.data(), 3, 2));
  CHECK(out == floats{n, n + 2, n + 1, n + 5, 2 * n, 2 * n + 4});
  CHECK(std::count(z.begin(), z.end(), std::complex<float>(6, 2)) == n);
}
