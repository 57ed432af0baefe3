// The functions on values, complex numbers and tasklets.
#include <algorithm>
#include <bit>
#include <numeric>

#include "language/formulas.hpp"

namespace {

using std::int64_t, std::tuple;
using c32 = std::complex<float>;
using c64 = std::complex<double>;

constexpr auto elementary = [](auto x, auto y) {
  return tuple{sx::sqrt(x),  sx::rsqrt(x),    sx::exp(x),    sx::expm1(x),  sx::log(x),
               sx::log1p(x), sx::sin(x),      sx::cos(x),    sx::tan(x),    sx::tanh(x),
               sx::erf(x),   sx::atan2(x, y), sx::pow(x, y), sx::pow(x, 2), sx::pow(x, 0.5)};
};
constexpr auto elementary_in_c = []<class T>(T x, T y) {
  using real = decltype(std::sqrt(x));
  return tuple{std::sqrt(x),  1 / std::sqrt(x), std::exp(x),    std::expm1(x),        std::log(x),
               std::log1p(x), std::sin(x),      std::cos(x),    std::tan(x),          std::tanh(x),
               std::erf(x),   std::atan2(x, y), std::pow(x, y), std::pow(x, real{2}), std::pow(x, real{0.5})};
};

template <std::floating_point T>
T least(T a, T b) {
  return std::isnan(a) || std::isnan(b) ? T(NAN) : a < b || (a == b && std::signbit(a)) ? a : b;
}

template <std::floating_point T>
T greatest(T a, T b) {
  return -least(-a, -b);
}

constexpr auto exact = [](auto x, auto y) {
  return tuple{sx::min(x, y),      sx::max(x, y), sx::clamp(x, -1, y), sx::abs(x),   sx::copysign(x, y),
               sx::floor(x),       sx::ceil(x),   sx::round(x),        sx::isnan(x), sx::select(x < y, x, y),
               sx::select(x, 1, y)};
};
constexpr auto exact_in_c = []<class T>(T x, T y) {
  return tuple{least(x, y),   greatest(x, y),      least(greatest(x, T{-1}), y),
               std::abs(x),   std::copysign(x, y), std::floor(x),
               std::ceil(x),  std::rint(x),        std::isnan(x),
               x < y ? x : y, x != 0 ? 1 : y};
};

// NumPy's divmod.
constexpr auto floored = [](auto x, auto y) { return tuple{sx::floor_div(x, y), sx::mod(x, y)}; };
constexpr auto floored_in_c = [](double x, double y) {
  double rest = std::fmod(x, y), quotient = (x - rest) / y;
  if (y == 0) return tuple{x / y, rest};
  if (rest != 0 && (rest < 0) != (y < 0)) {
    rest += y;
    quotient -= 1;
  }
  return tuple{quotient != 0 ? std::round(quotient) : std::copysign(0., x / y),
               rest != 0 ? rest : std::copysign(0., y)};
};

constexpr auto on_integers = [](auto x, auto y) {
  return tuple{sx::floor_div(x, y), sx::mod(x, y),       sx::floor_div(x, 4), sx::mod(x, 4),
               sx::mod(x, -3),      sx::min(x, y),       sx::max(x, y),       sx::abs(x),
               sx::round(x),        sx::clamp(x, -2, 5), sx::isnan(x)};
};
constexpr auto on_integers_in_c = []<class T>(T x, T y) {
  const auto down = [x](T by) { return static_cast<T>(std::floor(double(x) / double(by))); };
  return tuple{down(y),
               x - down(y) * y,
               down(4),
               x - down(4) * 4,
               x + down(-3) * 3,
               std::min(x, y),
               std::max(x, y),
               std::abs(x),
               x,
               std::clamp<T>(x, -2, 5),
               false};
};

constexpr auto on_complex = [](auto z, auto w) {
  return tuple{z + w,
               z - w,
               z * w,
               z / w,
               -z,
               z == w,
               z != w,
               sx::real(z),
               sx::imag(z),
               sx::conj(z),
               sx::abs(z),
               sx::sqrt(z),
               sx::exp(z),
               sx::log(w),
               sx::sin(z),
               sx::cos(z),
               sx::tan(z),
               sx::tanh(z),
               sx::pow(w, z),
               z * c32(0, 1),
               sx::cast<c32>(z),
               sx::cast<c64>(z),
               sx::select(sx::real(z) < 1, z, w)};
};
// Without the volatile, g++ 12 drops the rounding.
c32 rounded(c64 z) {
  const volatile float re = float(z.real()), im = float(z.imag());
  return {re, im};
}

constexpr auto on_complex_in_c = []<class T>(T z, T w) {
  return tuple{z + w,
               z - w,
               z * w,
               z / w,
               -z,
               z == w,
               z != w,
               z.real(),
               z.imag(),
               std::conj(z),
               std::abs(z),
               std::sqrt(z),
               std::exp(z),
               std::log(w),
               std::sin(z),
               std::cos(z),
               std::tan(z),
               std::tanh(z),
               std::pow(w, z),
               z * T(0, 1),
               rounded(z),
               c64(z),
               z.real() < 1 ? z : w};
};

constexpr auto mixed = [](auto z, auto x) {
  return tuple{z + x,        x - z,       z * x,       z / x,      2 * z, sx::complex(x, 1),
               sx::isnan(z), sx::real(x), sx::imag(x), sx::conj(x)};
};
constexpr auto mixed_in_c = [](c64 z, double x) {
  return tuple{z + x, x - z, z * x, z / x, 2. * z, c64(x, 1), std::isnan(z.real()) || std::isnan(z.imag()), x, 0., x};
};

struct collatz_steps {
  constexpr int operator()(int64_t n) const { return n <= 1 ? 0 : 1 + (*this)(n % 2 == 0 ? n / 2 : 3 * n + 1); }
};

constexpr auto split = [](int a, float b) { return tuple{std::gcd(a, 12), b / 2, a > 3, sx::half(b)}; };
constexpr auto tasklets = [](auto n, auto x) {
  const auto [divisor, halved, is_large, narrow] = sx::tasklet(split, n, x);
  return tuple{divisor,
               halved,
               is_large,
               narrow,
               sx::tasklet(collatz_steps{}, divisor + n),
               sx::tasklet([](float a, int shift) { return std::bit_cast<unsigned>(a) >> shift; }, x, 23),
               sx::tasklet([] { return 1.5; })};
};
constexpr auto tasklets_in_c = [](int n, float x) {
  return tuple{std::gcd(n, 12),
               x / 2,
               n > 3,
               sx::half(x),
               collatz_steps{}(std::gcd(n, 12) + n),
               std::bit_cast<unsigned>(x) >> 23,
               1.5};
};

constexpr auto widened = [](auto x, auto y) { return tuple{sx::sqrt(x), sx::pow(x, y), sx::copysign(x, y)}; };
constexpr auto widened_in_c = [](double x, double y) {
  return tuple{std::sqrt(x), std::pow(x, y), std::copysign(x, y)};
};

}  // namespace

ON_EACH_TARGET("the elementary functions agree with the C library") {
  check_formulas<Target, double, elementary, elementary_in_c>(awkward_reals<float>, awkward_reals<float>, 4e-7);
  check_formulas<Target, double, elementary, elementary_in_c>(awkward_reals<double>, awkward_reals<double>, 8e-16);
}

ON_EACH_TARGET("a function of an integer works in double") {
  check_formulas<Target, double, widened, widened_in_c>({0, 1, -2, 3, 16777217}, {0, 1, -1, 2, 3}, 4e-16);
}

ON_EACH_TARGET("rounding, signs and extremes are exact") {
  check_formulas<Target, double, exact, exact_in_c>(awkward_reals<float>, awkward_reals<float>);
  check_formulas<Target, double, exact, exact_in_c>(awkward_reals<double>, awkward_reals<double>);
}

ON_EACH_TARGET("floor_div and mod round down") {
  check_formulas<Target, int64_t, on_integers, on_integers_in_c>({0, 1, -1, 7, -7, 8, -8, 1001, -1001},
                                                                 {1, -1, 4, -4, 7});
  check_formulas<Target, int64_t, on_integers, on_integers_in_c>({0L, 1L, -1L, 7L, -7L, -8L, -(1L << 40) - 1},
                                                                 {1L, -1L, 4L, -4L, 7L});
  check_formulas<Target, double, floored, floored_in_c>(awkward_reals<double>, awkward_reals<double>);
}

ON_EACH_TARGET("complex numbers are std::complex's") {
  check_formulas<Target, c64, on_complex, on_complex_in_c>(
      {c32(0, 0), c32(1, 2), c32(-4, 0.f), c32(-4, -0.f), c32(0.1f, -0.7f)}, {c32(1, 2), c32(-3, 0.5f), c32(0, -1)},
      2e-6);
  check_formulas<Target, c64, on_complex, on_complex_in_c>(
      {c64(0, 0), c64(1, 2), c64(-4, 0.), c64(-4, -0.), c64(0.1, -0.7)}, {c64(1, 2), c64(-3, 0.5), c64(0, -1)}, 4e-15);
}

ON_EACH_TARGET("a real operand acts on the parts of a complex one") {
  check_formulas<Target, c64, mixed, mixed_in_c>({c64(1, 2), c64(INFINITY, 1), c64(3, NAN)}, awkward_reals<double>);
}

ON_EACH_TARGET("a tasklet runs plain C++") {
  check_formulas<Target, double, tasklets, tasklets_in_c>({0, 4, 9, 26, -3}, {0.f, 0.1f, -3.f, 1e9f, INFINITY});
}
