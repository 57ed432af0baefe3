// Compares formulas on values with formulas on plain numbers, over every pair from two lists.
#pragma once

#include <cmath>
#include <complex>
#include <limits>
#include <tuple>

#include "language/harness.hpp"

// `Formulas` takes two values and returns a tuple. Each result is a row of the output. It is a reference, since nvcc
// cannot name a kernel after a lambda.
template <class X, class Y, class Out, const auto& Formulas>
constexpr void tabulate(sx::graph& g) {
  auto N = g.symbol("N"), F = g.symbol("F");
  auto x = g.input<X>("x", N);
  auto y = g.input<Y>("y", N);
  auto out = g.output<Out>("out", F, N);
  g.map(N, [&](sx::index i) {
    const sx::value<X> left = x(i);
    const sx::value<Y> right = y(i);
    int row = 0;
    std::apply([&](const auto&... result) { ((out(row++, i) = result), ...); }, Formulas(left, right));
  });
}

// NaN equals NaN, zeros have signs, and only finite numbers other than zero get the tolerance.
inline bool agree(double found, double expected, double tolerance) {
  if (std::isnan(expected)) return std::isnan(found);
  if (expected == 0 || std::isinf(expected)) return found == expected && std::signbit(found) == std::signbit(expected);
  return std::abs(found - expected) <= tolerance * std::abs(expected);
}

inline bool agree(std::int64_t found, std::int64_t expected, double) { return found == expected; }

inline bool agree(std::complex<double> found, std::complex<double> expected, double tolerance) {
  if (std::isfinite(std::abs(expected))) return std::abs(found - expected) <= tolerance * std::abs(expected);
  return agree(found.real(), expected.real(), tolerance) && agree(found.imag(), expected.imag(), tolerance);
}

template <class... Values, class... Numbers>
constexpr bool have_same_types(std::tuple<Values...>*, std::tuple<Numbers...>*) {
  return (std::same_as<Values, sx::value<Numbers>> && ...);
}

template <class Out>
void check_rows(const std::vector<Out>& found, const std::vector<Out>& expected, int xs, int ys, double tolerance) {
  for (int cell = 0; cell < std::ssize(found); ++cell) {
    if (agree(found[cell], expected[cell], tolerance)) continue;
    FAIL_CHECK("formula " << cell / (xs * ys) << " of x[" << cell / ys % xs << "] and y[" << cell % ys << "] gives "
                          << found[cell] << " for " << expected[cell]);
    cell += xs * ys - 1 - cell % (xs * ys);
  }
  CHECK(!found.empty());
}

// `Out` is wide enough for every result. The types of the results must agree too.
template <class Target, class Out, const auto& Formulas, const auto& Expected, class X, class Y>
void check_formulas(std::initializer_list<X> xs, std::initializer_list<Y> ys, double tolerance = 0) {
  using numbers = decltype(Expected(X{}, Y{}));
  using values = decltype(Formulas(sx::value<X>{}, sx::value<Y>{}));
  static_assert(have_same_types(static_cast<values*>(nullptr), static_cast<numbers*>(nullptr)));
  const int rows = std::tuple_size_v<numbers>, pairs = int(xs.size() * ys.size());
  sx::buffer<X, 1> x(pairs);
  sx::buffer<Y, 1> y(pairs);
  std::vector<Out> found(rows * pairs), expected = found;
  for (int i = 0, row = 0; i < pairs; ++i, row = 0) {
    x.data()[i] = xs.begin()[i / std::ssize(ys)];
    y.data()[i] = ys.begin()[i % std::ssize(ys)];
    std::apply([&](auto... result) { ((expected[row++ * pairs + i] = static_cast<Out>(result)), ...); },
               Expected(x.data()[i], y.data()[i]));
  }
  sx::run<tabulate<X, Y, Out, Formulas>, Target>(x, y, sx::view(found.data(), rows, pairs));
  INFO(doctest::toString<X>() << " with " << doctest::toString<Y>());
  check_rows(found, expected, int(xs.size()), int(ys.size()), tolerance);
}

// For formulas that take plain numbers too.
template <class Target, class Out, const auto& Formulas, class X, class Y>
void check_formulas(std::initializer_list<X> xs, std::initializer_list<Y> ys) {
  check_formulas<Target, Out, Formulas, Formulas>(xs, ys);
}

template <std::floating_point T>
inline const std::initializer_list<T> awkward_reals = {T(0),    -T(0),      T(1),        T(-1),        T(0.5),
                                                       T(-2.5), T(1.5),     T(0.1),      T(-0.3),      T(7),
                                                       T(-30),  T(1000.25), T(INFINITY), -T(INFINITY), T(NAN)};
