// Roundings that a compiler would skip. g++ 12 even turns conversions from double to float and back into one copy.
#pragma once

#include <concepts>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// Hides where a float, or a vector of them, came from. It costs no instruction.
template <std::copyable Floats>
SDFGXX_PORTABLE Floats keep_rounding(Floats rounded) {
#if !defined(__clang__) && !defined(SDFGXX_DEVICE_PASS)
  if constexpr (sizeof(Floats) > SDFGXX_VECTOR_BYTES) {
    asm("" : "+m"(rounded));
  } else {
#if defined(__x86_64__)
    asm("" : "+v"(rounded));
#elif defined(__aarch64__)
    asm("" : "+w"(rounded));
#else
    asm("" : "+m"(rounded));
#endif
  }
#endif
  return rounded;
}

// a - b, not contracted with a multiplication that gives a.
template <std::floating_point T>
SDFGXX_PORTABLE T subtract_from_rounded(T a, T b) {
#ifdef __clang__
#pragma clang fp contract(off)
#endif
#ifdef __CUDA_ARCH__  // The assembler contracts too, unless the instruction names its rounding.
  if constexpr (std::same_as<T, float>) {
    return __fsub_rn(a, b);
  } else {
    return __dsub_rn(a, b);
  }
#else
  return keep_rounding(a) - b;
#endif
}

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
