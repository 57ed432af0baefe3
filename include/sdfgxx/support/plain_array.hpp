// An array for a struct that also holds a list. nvcc cannot move a member array in a constant evaluation, but it can
// copy a plain struct.
#pragma once

#include <type_traits>

namespace sdfgxx::detail {

template <class T, int Size>
  requires std::is_trivially_copyable_v<T>
struct plain_array {
  T items[unsigned{Size}]{};

  constexpr T& operator[](int i) { return items[i]; }
  constexpr const T& operator[](int i) const { return items[i]; }
  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + Size; }
};

}  // namespace sdfgxx::detail
