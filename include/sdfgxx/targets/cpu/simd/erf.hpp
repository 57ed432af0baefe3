// erf(x) is an odd polynomial up to 1, and 1 - exp(a polynomial) from there on.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/exp.hpp"
#include "sdfgxx/targets/cpu/simd/real.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// erf(x) / x - 1, where z = x² and |x| ≤ 1.
template <real_vector V>
SDFGXX_INLINE V erf_series(V z) {
  if constexpr (float_vector<V>) {
    return polynomial(z, 0x1.06eba8p-3f, -0x1.81273ep-2f, 0x1.ce2ce6p-4f, -0x1.b7f71ap-6f, 0x1.53f22cp-8f,
                      -0x1.a351bap-11f, 0x1.47734p-14f);
  } else {
    return polynomial(z, 0x1.06eba8214db68p-3, -0x1.812746b03799dp-2, 0x1.ce2f21a03f8abp-4, -0x1.b82ce311a8fc7p-6,
                      0x1.565bcceebf294p-8, -0x1.c02daeb148387p-11, 0x1.f9a29601b2b85p-14, -0x1.f4c821bd13e9ep-17,
                      0x1.b96abb5274d3ep-20, -0x1.5b8817ade1d3ep-23, 0x1.d3bba2dd151c9p-27, -0x1.a1cca517f4052p-31);
  }
}

// log(erfc(1 + t)), up to where erf rounds to 1. It is only as accurate as erf needs, so less and less as t grows.
template <real_vector V>
SDFGXX_INLINE V log_erfc_from_one(V t) {
  if constexpr (float_vector<V>) {
    return polynomial(t, -0x1.d97fcp0f, -0x1.51c988p1f, -0x1.afb44ap-1f, -0x1.5205p-5f, 0x1.35bc26p-7f, -0x1.841ebp-10f,
                      0x1.78f3bcp-14f);
  } else {
    return polynomial(t, -0x1.d97fbf27aa2a2p0, -0x1.51c9b0006c19ap1, -0x1.afabc11a31cc4p-1, -0x1.5477f090d00e2p-5,
                      0x1.48c9d20294f1cp-7, -0x1.033f346e01868p-9, 0x1.f1a6bd52ca6c1p-13, 0x1.ba001bc24af9cp-16,
                      -0x1.c9e8e232782e7p-16, 0x1.48ebe03f68e84p-17, -0x1.2fefc005cc2f1p-19, 0x1.450cdecc5f5fep-22,
                      0x1.6e354b3dd3255p-28, -0x1.bfe072dff7d5bp-27, 0x1.a0b199119f42ep-29, -0x1.7822f3dec77f8p-32,
                      0x1.1e64fc79e68adp-36);
  }
}

template <real_vector V>
SDFGXX_INLINE V erf(V x) {
  constexpr double rounds_to_one = float_vector<V> ? 4 : 6;
  const V a = at_most(abs(x), constant<V>(rounds_to_one));
  const V near_zero = a + a * erf_series(a * a);
  const V near_one = 1 - exp_of_bounded(log_erfc_from_one(a - 1));
  return copysign(a < constant<V>(1) ? near_zero : near_one, x);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
