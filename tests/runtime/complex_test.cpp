// The GPU's complex arithmetic, run on the host, against the C library's.
#include <doctest/doctest.h>

#include <cmath>
#include <complex>
#include <limits>
#include <random>
#include <sdfgxx/targets/kernel/operations.hpp>
#include <vector>

namespace {

using sdfgxx::detail::op;

template <class T>
std::vector<std::complex<T>> with_parts(const std::vector<T>& magnitudes) {
  std::vector<std::complex<T>> numbers;
  for (const T x : magnitudes)
    for (const T y : magnitudes) numbers.insert(numbers.end(), {{x, y}, {-x, y}, {x, -y}, {-x, -y}});
  return numbers;
}

template <class T>
bool agrees(T got, T want, T error, bool has_sign) {
  if (std::isnan(want)) return std::isnan(got);
  if (!has_sign) return agrees(std::abs(got), std::abs(want), error, true);
  if (std::isinf(want) || (want == 0 && got == 0)) return got == want && std::signbit(got) == std::signbit(want);
  return std::abs(got - want) <= error + 4 * std::numeric_limits<T>::denorm_min();
}

// The standard leaves signs open beside a NaN, where an infinite angle decides them, and in a quotient's zeros.
template <class T>
bool has_sign(op kind, std::complex<T> a, std::complex<T> want, T part) {
  const T angle = kind == op::exp || kind == op::tanh ? a.imag() : a.real();
  if (kind >= op::exp && kind != op::log && std::isinf(angle)) return false;
  return a == a && want == want && (kind != op::divide || part != 0);
}

template <op Op, class T>
void compare(std::complex<T> a, std::complex<T> b, T tolerance = 8) {
  const std::complex<T> got = sdfgxx::detail::by_parts::operation<Op>(a, b);
  const std::complex<T> want = sdfgxx::detail::floating_operation<Op>(a, b);
  const bool parts_cancel = Op == op::multiply || Op == op::divide || Op == op::pow || Op == op::log;
  const auto is_near = [&](T own, T part) {
    const T scale = parts_cancel && std::isfinite(std::abs(want)) ? std::abs(want) : std::abs(part);
    return agrees(own, part, std::numeric_limits<T>::epsilon() * tolerance * scale, has_sign(Op, a, want, part));
  };
  if (!is_near(got.real(), want.real()) || !is_near(got.imag(), want.imag()))
    FAIL_CHECK("operation " << int(Op) << " of " << a << " and " << b << " gives " << got << ", not " << want);
}

template <op... Op, class T>
void compare_each(std::complex<T> a, std::complex<T> b = {}) {
  (compare<Op>(a, b), ...);
}

template <class T>
void compare_functions(std::complex<T> z) {
  compare_each<op::negate, op::abs, op::sqrt, op::exp, op::log, op::sin, op::cos, op::tan, op::tanh>(z);
}

}  // namespace

TEST_CASE_TEMPLATE("the GPU's complex functions are the C library's at special and extreme numbers", T, float, double) {
  using limits = std::numeric_limits<T>;
  const T near_overflow = std::log(limits::max()) + T(0.25);
  for (const auto z : with_parts<T>({0, limits::denorm_min(), limits::min(), T(1e-5), T(0.6), 1, 3, 23, near_overflow,
                                     limits::max(), limits::infinity(), limits::quiet_NaN()}))
    compare_functions(z);
}

TEST_CASE_TEMPLATE("the GPU's complex products and quotients recover infinities and zeros", T, float, double) {
  using limits = std::numeric_limits<T>;
  const auto numbers = with_parts<T>({0, 3, limits::infinity(), limits::quiet_NaN()});
  for (const auto a : numbers)
    for (const auto b : numbers) compare_each<op::add, op::subtract, op::multiply, op::divide>(a, b);
  for (const T size : {limits::max() / 2, limits::min()}) {
    const std::complex<T> z(size, size), w(size, -size);
    CHECK(std::abs(sdfgxx::detail::by_parts::operation<op::divide>(z, w) - std::complex<T>(0, 1)) < T(1e-6));
  }
}

TEST_CASE_TEMPLATE("the GPU's complex arithmetic is accurate on random numbers", T, float, double) {
  std::mt19937 engine(7);
  std::uniform_real_distribution<T> draw(-4, 4);
  for (int i = 0; i < 2000; ++i) {
    const std::complex<T> a{draw(engine), draw(engine)}, b{draw(engine), draw(engine)};
    compare_functions(a);
    compare_each<op::multiply, op::divide>(a, b);
    compare<op::pow>(a, b, T{64});
  }
}
