#include "sdfgxx/targets/cpu/simd/math.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

// Arguments per function, type and range. docs/math.md reports a run with more. Where long double is quadruple
// precision, the reference is computed in software and is slow.
#ifndef SDFGXX_MATH_SAMPLES
#define SDFGXX_MATH_SAMPLES (std::numeric_limits<long double>::digits > 64 ? 4'000 : 20'000)
#endif

namespace {

namespace simd = sdfgxx::detail::simd;
using simd::lane_t;
using simd::lanes_of;
using simd::vec;

// Every vector that fits a register.
#if SDFGXX_VECTOR_BYTES == 64
#define SHAPES \
  vec<float, 2>, vec<float, 4>, vec<float, 8>, vec<float, 16>, vec<double, 2>, vec<double, 4>, vec<double, 8>
#elif SDFGXX_VECTOR_BYTES == 32
#define SHAPES vec<float, 2>, vec<float, 4>, vec<float, 8>, vec<double, 2>, vec<double, 4>
#else
#define SHAPES vec<float, 2>, vec<float, 4>, vec<double, 2>
#endif

template <std::floating_point T>
std::vector<T> special_values() {
  using limits = std::numeric_limits<T>;
  std::vector<T> values{0, limits::infinity(), limits::quiet_NaN()};
  const T overflow = std::log(limits::max());
  const T underflow = std::log(limits::denorm_min()) - std::numbers::ln2_v<T>;
  const T whole = 1 / limits::epsilon();
  for (const T x :
       {limits::denorm_min(), limits::min(), limits::max(), overflow, underflow, std::log(limits::min()), whole / 2,
        whole, T(0.5), T(0.625), T(1), T(1.5), T(2.5), T(4), T(6), T(20), T(0x1p18), T(0x1p24)}) {
    values.insert(values.end(), {std::nextafter(x, -limits::infinity()), x, std::nextafter(x, limits::infinity())});
  }
  for (const T x : std::vector(values)) values.push_back(-x);
  return values;
}

// The special values, random bit patterns, and uniform samples of ±2 and of ±reach.
template <std::floating_point T>
std::vector<T> arguments(double reach) {
  std::mt19937_64 random(1);
  const auto within = [&](long double bound) { return static_cast<T>(bound * (random() * 0x1p-63L - 1)); };
  std::vector<T> values = special_values<T>();
  for (int i = 0; i < SDFGXX_MATH_SAMPLES; ++i) {
    values.push_back(simd::reinterpret<T>(static_cast<simd::unsigned_of_size<sizeof(T)>>(random())));
    values.push_back(within(2));
    values.push_back(within(reach));
  }
  return values;
}

// Adds the numbers nearest to multiples of π/2, where argument reduction cancels.
template <std::floating_point T>
std::vector<T> angles() {
  std::vector<T> values = arguments<T>(simd::reduction_limit<vec<T, 2>>);
  const auto add = [&](int n) { values.push_back(static_cast<T>(n * std::numbers::pi_v<long double> / 2)); };
  for (int n = 1; n <= SDFGXX_MATH_SAMPLES; ++n) add(n);
  add(9'206'271);  // The double is within 2⁻⁵⁹.
  return values;
}

// In units of the last place. NaN, infinity and the sign of zero are either right or infinitely wrong.
template <std::floating_point T>
double error_in_ulps(T actual, long double exact) {
  using limits = std::numeric_limits<T>;
  constexpr double wrong = std::numeric_limits<double>::infinity();
  const T rounded = static_cast<T>(exact);
  if (std::isnan(rounded) || std::isnan(actual)) return std::isnan(rounded) && std::isnan(actual) ? 0 : wrong;
  if (std::signbit(rounded) != std::signbit(actual)) return wrong;
  if (std::isinf(rounded) || exact == 0) return rounded == actual ? 0 : wrong;
  const int exponent = std::max(std::ilogb(exact) + 1, limits::min_exponent);
  return static_cast<double>(std::ldexp(std::abs(actual - exact), limits::digits - exponent));
}

// Unlike splat, does no arithmetic, which may change the sign of a NaN.
template <simd::real_vector V>
V filled(lane_t<V> x) {
  V v{};
  for (int l = 0; l < lanes_of<V>; ++l) v[l] = x;
  return v;
}

template <simd::real_vector V>
void check_error(double bound, V (*function)(V), long double (*reference)(long double),
                 const std::vector<lane_t<V>>& xs) {
  constexpr std::size_t lanes = lanes_of<V>;
  double worst = 0;
  lane_t<V> worst_argument = 0;
  for (std::size_t first = 0; first < xs.size(); first += lanes) {
    V x{};
    for (std::size_t l = 0; l < lanes; ++l) x[l] = xs[(first + l) % xs.size()];
    const V y = function(x);
    for (std::size_t l = 0; l < lanes; ++l) {
      const double error = error_in_ulps<lane_t<V>>(y[l], reference(x[l]));
      if (error > worst) worst = error, worst_argument = x[l];
    }
  }
  CAPTURE(worst_argument);
  CHECK(worst <= bound);
}

TEST_CASE_TEMPLATE("simd math: exp", V, SHAPES) {
  check_error<V>(1.5, simd::exp<V>, expl, arguments<lane_t<V>>(simd::float_vector<V> ? 105 : 750));
}

TEST_CASE_TEMPLATE("simd math: log", V, SHAPES) { check_error<V>(1.5, simd::log<V>, logl, arguments<lane_t<V>>(10)); }

TEST_CASE_TEMPLATE("simd math: tanh", V, SHAPES) { check_error<V>(2, simd::tanh<V>, tanhl, arguments<lane_t<V>>(21)); }

TEST_CASE_TEMPLATE("simd math: erf", V, SHAPES) { check_error<V>(2, simd::erf<V>, erfl, arguments<lane_t<V>>(7)); }

TEST_CASE_TEMPLATE("simd math: sin", V, SHAPES) { check_error<V>(2, simd::sin<V>, sinl, angles<lane_t<V>>()); }

TEST_CASE_TEMPLATE("simd math: cos", V, SHAPES) { check_error<V>(2, simd::cos<V>, cosl, angles<lane_t<V>>()); }

TEST_CASE_TEMPLATE("simd math: correctly rounded functions", V, SHAPES) {
  const auto xs = arguments<lane_t<V>>(1e6);
  check_error<V>(0.5, simd::sqrt<V>, sqrtl, xs);
  check_error<V>(0, simd::floor<V>, floorl, xs);
  check_error<V>(0, simd::ceil<V>, ceill, xs);
  check_error<V>(0, simd::round<V>, rintl, xs);
  check_error<V>(0, simd::abs<V>, fabsl, xs);
}

template <int Divisor, simd::real_vector V>
int inexact_quotients(const std::vector<lane_t<V>>& xs) {
  int wrong = 0;
  for (const lane_t<V> x : xs)
    wrong += error_in_ulps(simd::divide_by<Divisor>(filled<V>(x))[lanes_of<V> - 1], x / Divisor) != 0;
  return wrong;
}

TEST_CASE_TEMPLATE("simd math: division by an odd constant is the divider's", V, SHAPES) {
  auto xs = arguments<lane_t<V>>(1e6);
  for (int n = -200; n <= 200; ++n) xs.push_back(lane_t<V>(n) * std::numeric_limits<lane_t<V>>::denorm_min());
  CHECK(inexact_quotients<3, V>(xs) == 0);
  CHECK(inexact_quotients<9, V>(xs) == 0);
  CHECK(inexact_quotients<49, V>(xs) == 0);
  CHECK(inexact_quotients<65'535, V>(xs) == 0);
}

TEST_CASE_TEMPLATE("simd math: copysign changes the sign bit and no other", V, SHAPES) {
  using word = simd::unsigned_of_size<sizeof(lane_t<V>)>;
  const auto values = special_values<lane_t<V>>();
  int wrong = 0;
  for (const auto magnitude : values) {
    for (const auto sign : values) {
      const lane_t<V> actual = simd::copysign(filled<V>(magnitude), filled<V>(sign))[lanes_of<V> - 1];
      wrong += simd::reinterpret<word>(actual) != simd::reinterpret<word>(std::copysign(magnitude, sign));
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE_TEMPLATE("simd math: limits are reached exactly", V, SHAPES) {
  const V infinity = simd::constant<V>(std::numeric_limits<double>::infinity());
  CHECK(simd::exp(V{})[0] == 1);
  CHECK(simd::cos(V{})[0] == 1);
  CHECK(simd::tanh(-infinity)[0] == -1);
  CHECK(simd::erf(infinity)[0] == 1);
  CHECK(simd::exp(simd::constant<V>(-800))[0] == 0);
  CHECK(simd::exp(-infinity)[0] == 0);
}

TEST_CASE_TEMPLATE("simd math: sqrt leaves errno alone", V, SHAPES) {
  errno = 0;
  const V root = simd::sqrt(simd::constant<V>(-1));
  CHECK(errno == 0);
  CHECK(std::isnan(root[0]));
}

TEST_CASE_TEMPLATE("simd math: a huge angle does not change its neighbours", V, SHAPES) {
  int changed = 0;
  for (int i = 0; i < 1000; ++i) {
    const V alone = simd::constant<V>(i * 0.37);
    V beside_huge = alone;
    beside_huge[0] = 1e30f;
    changed += simd::sin(alone)[1] != simd::sin(beside_huge)[1];
  }
  CHECK(changed == 0);
}

}  // namespace
