// The seeded choices of the emulated device.
#pragma once

#include <cstdint>

#include "sdfgxx/support/config.hpp"

namespace sdfgxx::detail::emulation {

class dice {
 public:
  // The seed is scrambled, so that neighbouring seeds differ from their first throw on.
  explicit dice(std::uint64_t seed = 0) : state_(seed) {
    for (int round = 0; round < 3; ++round) state_ = (state_ ^ (state_ >> 31)) * 0xBF58476D1CE4E5B9 + increment;
  }

  SDFGXX_INLINE int below(int count) {
    state_ = state_ * 6364136223846793005 + increment;
    return static_cast<int>(((state_ >> 32) * static_cast<std::uint64_t>(count)) >> 32);
  }

  SDFGXX_INLINE bool one_in(int count) { return below(count) == 0; }

 private:
  static constexpr std::uint64_t increment = 1442695040888963407;
  std::uint64_t state_;
};

}  // namespace sdfgxx::detail::emulation
