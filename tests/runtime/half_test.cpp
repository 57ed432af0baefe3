#include "sdfgxx/support/half.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace sx = sdfgxx;

TYPE_TO_STRING(sx::half);
TYPE_TO_STRING(sx::bfloat16);

namespace {

static_assert(sizeof(sx::half) == 2 && std::is_trivially_copyable_v<sx::half>);
static_assert(sizeof(sx::bfloat16) == 2 && std::is_trivially_copyable_v<sx::bfloat16>);
static_assert(!std::is_convertible_v<sx::half, sx::bfloat16> && !std::is_convertible_v<sx::bfloat16, sx::half>);
static_assert(std::is_same_v<decltype(sx::half(1) + sx::bfloat16(1)), float>);
static_assert(sx::half(0.1).bits() == 0x2E66 && sx::bfloat16(-1e300).bits() == 0xFF80 && sx::half(true) == 1);
static_assert(sx::bfloat16(sx::half(1027)) == 1024 && sx::half(sx::bfloat16(1e5)).bits() == 0x7C00);

using half_limits = std::numeric_limits<sx::half>;
static_assert(half_limits::max() == 65504 && half_limits::lowest() == -65504 && half_limits::epsilon() == 0x1p-10F);
static_assert(half_limits::min() == 0x1p-14F && half_limits::denorm_min() == 0x1p-24F);
static_assert(half_limits::digits == 11 && half_limits::digits10 == 3 && half_limits::max_digits10 == 5);
static_assert(half_limits::min_exponent == -13 && half_limits::min_exponent10 == -4);
static_assert(half_limits::max_exponent == 16 && half_limits::max_exponent10 == 4);

using bfloat_limits = std::numeric_limits<sx::bfloat16>;
static_assert(bfloat_limits::max() == 0x1.FEp127F && bfloat_limits::min() == 0x1p-126F);
static_assert(bfloat_limits::digits == 8 && bfloat_limits::digits10 == 2 && bfloat_limits::max_digits10 == 4);
static_assert(bfloat_limits::min_exponent10 == -37 && bfloat_limits::max_exponent10 == 38);

// By the definition in IEEE 754. The bits of infinity give the power of two that would come next.
template <class Narrow>
double magnitude_of(std::uint32_t bits) {
  const int exponent = static_cast<int>(bits / Narrow::smallest_normal_bits);
  const double fraction = std::ldexp(bits % Narrow::smallest_normal_bits, -Narrow::fraction_bits);
  return exponent == 0 ? std::ldexp(fraction, 1 - Narrow::bias) : std::ldexp(1 + fraction, exponent - Narrow::bias);
}

template <class Narrow, class Wide>
bool rounds_to(Wide number, std::uint32_t bits) {
  return Narrow(number).bits() == bits && Narrow(-number).bits() == (bits | Narrow::sign_bit);
}

// Rounding is monotonic, so it is pinned by each number, each tie and the tie's two neighbours.
template <class Narrow, class Wide>
void check_every_rounding_boundary() {
  for (std::uint32_t bits = 0; bits < Narrow::infinity_bits; ++bits) {
    const auto tie = static_cast<Wide>((magnitude_of<Narrow>(bits) + magnitude_of<Narrow>(bits + 1)) / 2);
    const bool right = rounds_to<Narrow>(static_cast<Wide>(magnitude_of<Narrow>(bits)), bits) &&
                       rounds_to<Narrow>(std::nextafter(tie, Wide{0}), bits) &&
                       rounds_to<Narrow>(tie, bits + bits % 2) &&
                       rounds_to<Narrow>(std::nextafter(tie, 2 * tie), bits + 1);
    REQUIRE_MESSAGE(right, "above bits ", bits);
  }
  using limits = std::numeric_limits<Wide>;
  CHECK(rounds_to<Narrow>(limits::denorm_min(), 0));
  CHECK(rounds_to<Narrow>(limits::max(), Narrow::infinity_bits));
  CHECK(rounds_to<Narrow>(limits::infinity(), Narrow::infinity_bits));
  CHECK(std::isnan(float{Narrow(limits::quiet_NaN())}));
}

}  // namespace

TEST_CASE_TEMPLATE("every bit pattern widens exactly", Narrow, sx::half, sx::bfloat16) {
  for (std::uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
    const float wide = Narrow::from_bits(bits);
    const std::uint32_t magnitude = bits % Narrow::sign_bit;
    const bool right = magnitude > Narrow::infinity_bits    ? std::isnan(wide)
                       : magnitude == Narrow::infinity_bits ? std::isinf(wide)
                                                            : std::abs(double{wide}) == magnitude_of<Narrow>(magnitude);
    REQUIRE_MESSAGE((right && std::signbit(wide) == (bits >= Narrow::sign_bit)), "bits ", bits);
  }
}

TEST_CASE_TEMPLATE("floating-point numbers round once, to nearest even", Narrow, sx::half, sx::bfloat16) {
  check_every_rounding_boundary<Narrow, float>();
  check_every_rounding_boundary<Narrow, double>();
  check_every_rounding_boundary<Narrow, long double>();
}

TEST_CASE_TEMPLATE("a NaN whose payload is all in the dropped bits stays a NaN", Narrow, sx::half, sx::bfloat16) {
  CHECK(std::isnan(float{Narrow(__builtin_bit_cast(float, 0x7F800001U))}));
}

TEST_CASE("integers round once, even those that a double cannot hold") {
  for (std::uint32_t bits = sx::bfloat16(512).bits(); magnitude_of<sx::bfloat16>(bits) < 0x1p63; ++bits) {
    const auto tie =
        static_cast<std::int64_t>((magnitude_of<sx::bfloat16>(bits) + magnitude_of<sx::bfloat16>(bits + 1)) / 2);
    const bool right = rounds_to<sx::bfloat16>(tie - 1, bits) && rounds_to<sx::bfloat16>(tie, bits + bits % 2) &&
                       rounds_to<sx::bfloat16>(tie + 1, bits + 1);
    REQUIRE_MESSAGE(right, "around ", tie);
  }
  CHECK(float{sx::bfloat16(INT64_MIN)} == -0x1p63F);
  CHECK(float{sx::bfloat16(UINT64_MAX)} == 0x1p64F);
  CHECK(float{sx::half(65519)} == 65504);
  CHECK(std::isinf(float{sx::half(65520)}));
}

TEST_CASE("compound assignment computes in float and rounds the result") {
  sx::half number = 2048;
  CHECK(float{number += 1} == 2048);
  CHECK(float{number -= sx::half(48)} == 2000);
  CHECK(float{number *= 0.25F} == 500);
  CHECK(float{number /= 3} == 166.625F);
}
