// Cells whose type is known only at run time.
#pragma once

#include <cstring>

#include "sdfgxx/support/number.hpp"

namespace sdfgxx::detail {

// Calls `use` with a zero of the C++ type.
template <std::invocable<bool> Use, int Candidate = 0>
SDFGXX_COMPACT void with_type(scalar type, const Use& use) {
  if (static_cast<int>(type) == Candidate) {
    use(cpp_type<static_cast<scalar>(Candidate)>{});
  } else if constexpr (Candidate < static_cast<int>(scalar::c64)) {
    with_type<Use, Candidate + 1>(type, use);
  }
}

inline number load_number(scalar type, const void* cell) {
  number x{};
  with_type(type, [&](auto typed) {
    std::memcpy(static_cast<void*>(&typed), cell, sizeof typed);
    x = to_number(typed);
  });
  return x;
}

SDFGXX_COMPACT inline void store_number(scalar type, void* cell, const number& x) {
  with_type(type, [&](auto typed) {
    typed = from_number<decltype(typed)>(x);
    std::memcpy(cell, &typed, sizeof typed);
  });
}

}  // namespace sdfgxx::detail
