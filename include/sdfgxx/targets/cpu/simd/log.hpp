// log(x) = n ln 2 + log(m), where x = 2ⁿ m and √½ ≤ m < √2.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/exp.hpp"
#include "sdfgxx/targets/cpu/simd/real.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// (2 atanh(s) / s - 2) / z, where z = s² and |s| ≤ 3 - √8.
template <real_vector V>
SDFGXX_INLINE V atanh_series(V z) {
  if constexpr (float_vector<V>) {
    return polynomial(z, 0x1.55557ap-1f, 0x1.995ed2p-2f, 0x1.31e132p-2f);
  } else {
    return polynomial(z, 0x1.5555555555593p-1, 0x1.999999997f9fdp-2, 0x1.2492494229e7cp-2, 0x1.c71c51d825e0cp-3,
                      0x1.7466499cc9856p-3, 0x1.39a0976963b1ep-3, 0x1.2f116e10ac37ap-3);
  }
}

// log(2^extra x), for positive normal x.
template <real_vector V>
SDFGXX_INLINE V log_of_normal(V x, V extra) {
  // This offset carries into the exponent exactly when the significand reaches √2.
  const auto one = representation(constant<V>(1));
  const auto exponent =
      (representation(x) + (one - representation(constant<V>(0x1.6a09e667f3bcdp-1)))) >> fraction_bits<V>;
  const V f = as_written(reinterpret<V>(representation(x) + one - (exponent << fraction_bits<V>)) - 1);

  // Only AVX-512 and NEON convert 64-bit integers, so the exponent is written into the low bits of a large number.
  const V threshold = splat<V>(integer_threshold<V>);
  const V n = as_written(reinterpret<V>(exponent | representation(threshold)) - (threshold + exponent_bias<V> - extra));

  // log(1 + f) = 2 atanh(s), and 2s = f - sf. The leading f is exact, so only a small correction is rounded.
  const V s = f / (f + 2);
  const V z = s * s;
  const V correction = s * (f - z * atanh_series(z)) - n * constant<V>(ln2_low<V>);
  return n * constant<V>(ln2_high<V>) + (f - correction);
}

template <real_vector V>
SDFGXX_INLINE V log(V x) {
  const V infinity = constant<V>(__builtin_inf());
  const auto subnormal = x < constant<V>(float_vector<V> ? 0x1p-126 : 0x1p-1022);
  const V scale = subnormal ? splat<V>(integer_threshold<V>) : constant<V>(1);
  V result = log_of_normal(x * scale, subnormal ? constant<V>(-fraction_bits<V>) : V{});
  result = x < infinity ? result : x;
  result = x == V{} ? -infinity : result;
  return x < V{} ? constant<V>(__builtin_nan("")) : result;
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
