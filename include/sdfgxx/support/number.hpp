// The element types, as C++ types and as values, and one number of any of them.
#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/support/half.hpp"

namespace sdfgxx::detail {

using std::int64_t;
using std::uint64_t;

enum class scalar : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64, c32, c64 };

template <scalar Type>
using cpp_type = std::tuple_element_t<
    static_cast<std::size_t>(Type),
    std::tuple<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t, int64_t,
               uint64_t, half, bfloat16, float, double, std::complex<float>, std::complex<double>>>;

template <class T>
concept complex_number = std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

template <class T>
concept narrow_real = std::same_as<T, half> || std::same_as<T, bfloat16>;

template <class T>
concept element_type = (std::is_arithmetic_v<T> && sizeof(T) <= 8) || narrow_real<T> || complex_number<T>;

template <element_type T>
inline constexpr scalar type_of = [] {
  if (std::same_as<T, bool>) return scalar::boolean;
  if (std::integral<T>) return static_cast<scalar>(1 + 2 * __builtin_ctz(sizeof(T)) + std::is_unsigned_v<T>);
  if (narrow_real<T>) return std::same_as<T, half> ? scalar::f16 : scalar::bf16;
  if (complex_number<T>) return sizeof(T) == 8 ? scalar::c32 : scalar::c64;
  return sizeof(T) == 4 ? scalar::f32 : scalar::f64;
}();

constexpr bool is_integer(scalar type) { return type <= scalar::u64; }
constexpr bool is_signed_integer(scalar type) { return is_integer(type) && static_cast<int>(type) % 2 == 1; }
constexpr bool is_narrow_real(scalar type) { return type == scalar::f16 || type == scalar::bf16; }
constexpr bool is_complex(scalar type) { return type >= scalar::c32; }
constexpr bool is_real(scalar type) { return !is_integer(type) && !is_complex(type); }
constexpr int bytes_of(scalar type) { return "\1\1\1\2\2\4\4\10\10\2\2\4\10\10\20"[static_cast<int>(type)]; }

// The type of each part of a complex number. Any other type is its own.
constexpr scalar part_of(scalar type) {
  return type == scalar::c32 ? scalar::f32 : type == scalar::c64 ? scalar::f64 : type;
}

// The type that C++ computes in.
constexpr scalar promoted(scalar type) {
  return type < scalar::i32 ? scalar::i32 : is_narrow_real(type) ? scalar::f32 : type;
}

// Holds any element exactly. Its type is kept elsewhere, and says which members count.
struct number {
  int64_t integer;
  double real, imag;
};

template <element_type T>
SDFGXX_PORTABLE constexpr number to_number(T x) {
  if constexpr (std::integral<T>) {
    return {static_cast<int64_t>(x), 0, 0};
  } else if constexpr (complex_number<T>) {
    return {0, x.real(), x.imag()};
  } else {
    return {0, static_cast<double>(x), 0};
  }
}

template <element_type T>
SDFGXX_PORTABLE constexpr T from_number(const number& x) {
  if constexpr (std::integral<T>) {
    return static_cast<T>(x.integer);
  } else if constexpr (complex_number<T>) {
    return {static_cast<typename T::value_type>(x.real), static_cast<typename T::value_type>(x.imag)};
  } else {
    return static_cast<T>(x.real);
  }
}

}  // namespace sdfgxx::detail
