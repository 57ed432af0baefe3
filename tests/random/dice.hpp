// Seeded choices that are the same at compile time and at run time, on every compiler.
#pragma once

#include <cstdint>

class dice {
 public:
  constexpr explicit dice(int seed) : state_(static_cast<std::uint64_t>(seed)) {}

  constexpr int below(int limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    const std::uint64_t mixed = (state_ ^ (state_ >> 29)) * 0x9E37'79B9'7F4A'7C15U;
    return static_cast<int>((mixed >> 33) % static_cast<std::uint64_t>(limit));
  }

  constexpr int between(int low, int high) { return low + below(high - low + 1); }
  constexpr bool one_in(int odds) { return below(odds) == 0; }

 private:
  std::uint64_t state_;
};
