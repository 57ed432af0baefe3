// Division by a constant, as in the mean of a box, with the same bits as the divider gives in several times as long.
#pragma once

#include "sdfgxx/targets/cpu/simd/real.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// No quotient by an odd d is nearer than 1 / 2d of a last place to a tie, even among the subnormals.
constexpr bool is_small_odd(double divisor) {
  return divisor >= 3 && divisor < 65'536 && static_cast<int>(divisor) == divisor && static_cast<int>(divisor) % 2 == 1;
}

// The reciprocal gives a quotient within two last places. Its excess is exact, and so corrects it to far below 1 / 2d.
template <int Divisor, real_vector V>
  requires(is_small_odd(Divisor))
SDFGXX_INLINE V divide_by(V x) {
#ifdef __FMA__
  using P = padded_t<V>;
  const P divisor = constant<P>(Divisor), reciprocal = splat<P>(lane_t<V>{1} / Divisor);
  P excess = padded(x), quotient = excess * reciprocal;
  SDFGXX_REAL_ASM(V, "vfmsub231ps %2, %1, %0", "vfmsub231pd %2, %1, %0", "+v"(excess) : "v"(quotient), "v"(divisor))
  // An infinity's excess is NaN, and any number will do in its place.
  excess = at_most(constant<P>(float_vector<V> ? __FLT_MAX__ : __DBL_MAX__), excess);
  SDFGXX_REAL_ASM(V, "vfnmadd231ps %2, %1, %0", "vfnmadd231pd %2, %1, %0", "+v"(quotient) : "v"(excess),
                  "v"(reciprocal))
  return unpadded<V>(quotient);
#else
  return x / constant<V>(Divisor);
#endif
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
