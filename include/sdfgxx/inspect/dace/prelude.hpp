// The C++ that exported tasklets call, where the language's functions and types differ from the standard's.
#pragma once

namespace sdfgxx::detail::show::dace {

inline constexpr const char* prelude = R"(#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <type_traits>
namespace sx {
using std::atan2; using std::ceil; using std::copysign; using std::cos; using std::erf; using std::exp;
using std::expm1; using std::floor; using std::imag; using std::log; using std::log1p; using std::pow;
using std::real; using std::sin; using std::sqrt; using std::tan; using std::tanh; using std::abs;
template <class T> T round(T x) { return std::nearbyint(x); }
template <class A, class B, class T = decltype(A() + B())> T min(A a, B b) {
  return a != a || T(a) < T(b) || (T(a) == T(b) && std::signbit(double(a))) ? T(a) : T(b);
}
template <class A, class B, class T = decltype(A() + B())> T max(A a, B b) {
  return a != a || T(b) < T(a) || (T(a) == T(b) && std::signbit(double(b))) ? T(a) : T(b);
}
template <class T> T rest(T a, T b, std::true_type) { return a % b; }
template <class T> T rest(T a, T b, std::false_type) {
  return std::fmod(a, b) == 0 ? std::copysign(T(0), b) : std::fmod(a, b);
}
template <class A, class B, class T = decltype(A() + B())> T mod(A a, B b) {
  const T r = rest<T>(a, b, std::is_integral<T>());
  return r != 0 && (r < 0) != (b < 0) ? r + b : r;
}
template <class A, class B> auto floor_div(A a, B b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
// A 16-bit float with so many bits of fraction.
template <int Fraction> struct narrow {
  enum : int { bias = (1 << (14 - Fraction)) - 1, infinite = (2 * bias + 1) << Fraction };
  float value;
  static int exponent_of(double x) { return std::fabs(x) < std::ldexp(1.0, 1 - bias) ? 1 - bias : std::ilogb(x); }
  narrow(double x = 0) {
    const int unit = std::isfinite(x) ? exponent_of(x) - Fraction : 0;
    x = std::ldexp(std::nearbyint(std::ldexp(x, -unit)), unit);
    value = float(std::fabs(x) >= std::ldexp(2.0, bias) ? x * INFINITY : x);
  }
  operator float() const { return value; }
  template <class Cell> static narrow from(const Cell& cell) {
    std::uint16_t bits;
    std::memcpy(&bits, &cell, 2);
    const int size = bits & 0x7FFF, field = size >> Fraction ? size >> Fraction : 1;
    const double x = std::ldexp(double(size - ((field - 1) << Fraction)), field - bias - Fraction);
    return (size > infinite ? NAN : x) * (bits >> 15 ? -1 : 1);
  }
  struct place {
    void* cell;
    void operator=(narrow x) const {
      int size = infinite + (x != x);
      if (std::isfinite(x.value)) {
        const int exponent = exponent_of(x);
        size = ((exponent + bias - 1) << Fraction) + int(std::ldexp(std::fabs(double(x)), Fraction - exponent));
      }
      const std::uint16_t bits = std::uint16_t(size + 0x8000 * std::signbit(x.value));
      std::memcpy(cell, &bits, 2);
    }
  };
  template <class Cell> static place at(Cell& cell) { return {&cell}; }
};
}
using std::complex;
using half = sx::narrow<10>;
using bfloat16 = sx::narrow<7>;
)";

}  // namespace sdfgxx::detail::show::dace
