// g++ 12 turns adjacent conversions from double to float and back into one vector copy, which loses the rounding.
#pragma once

#include <concepts>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx::detail::inline SDFGXX_BUILD {

// Hides where a float, or a vector of them, came from. It costs no instruction.
template <std::copyable Floats>
SDFGXX_PORTABLE Floats keep_rounding(Floats rounded) {
#if !defined(__clang__) && !defined(__CUDACC__)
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

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD
