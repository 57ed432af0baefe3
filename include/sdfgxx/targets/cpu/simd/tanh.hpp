// tanh(x) = 1 - 2 / (exp(2x) + 1), except near zero, where that cancels.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/cpu/simd/exp.hpp"
#include "sdfgxx/targets/cpu/simd/real.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD::simd {

// (tanh(x) / x - 1) / z, where z = x² and |x| ≤ 0.625.
template <real_vector V>
SDFGXX_INLINE V tanh_series(V z) {
  if constexpr (float_vector<V>) {
    return polynomial(z, -0x1.555534p-2f, 0x1.11075ep-3f, -0x1.b842c6p-5f, 0x1.524c5cp-6f, -0x1.767adp-8f);
  } else {
    return polynomial(z, -0x1.5555555555503p-2, 0x1.111111110b072p-3, -0x1.ba1ba1b52d13ep-5, 0x1.664f47813ed75p-6,
                      -0x1.226e16c6ebf5ep-7, 0x1.d6cf3a378b05dp-9, -0x1.7d695157b9058p-10, 0x1.336a40cc04824p-11,
                      -0x1.df754cb4d823fp-13, 0x1.43d5827c1248cp-14, -0x1.0e25eb32c19b4p-16);
  }
}

template <real_vector V>
SDFGXX_INLINE V tanh(V x) {
  const V a = at_most(abs(x), constant<V>(20));  // tanh(20) rounds to 1.
  const V z = a * a;
  const V near_zero = a + a * (z * tanh_series(z));
  const V near_one = 1 - 2 / (exp_of_bounded(a + a) + 1);
  return copysign(a < constant<V>(0.625) ? near_zero : near_one, x);
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::simd
