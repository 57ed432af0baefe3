// A constant that is made on the heap, in a way that nvcc survives.
#pragma once

#include <type_traits>

namespace sdfgxx::detail {

template <class M>
concept maker = requires { M::make(); };

#ifndef __NVCC__

template <class T, maker Maker>
inline constexpr T constant_made_by{Maker::make()};

#else

// The stack of nvcc's constant evaluation comes in blocks, and the scope that opens a block forgets its destructors.
// If that leaks memory, the evaluation fails. It is then tried deeper in the stack, where another scope is hit.
template <class T, maker Maker>
constexpr T made_at_depth(int depth) {
  [[maybe_unused]] long padding[40];
  if (depth == 0) return T{Maker::make()};
  return made_at_depth<T, Maker>(depth - 1);
}

// Not constexpr, so a failure is no error.
template <class T, maker Maker, int Depth>
inline const T& trial = made_at_depth<T, Maker>(Depth);

template <class T>
constexpr bool can_be_copied(T) {
  return true;
}

template <class T, class Maker, int Depth>
concept is_constant_trial = requires { typename std::bool_constant<can_be_copied(trial<T, Maker, Depth>)>; };

// The host compiler reads this text too, and may take no trial for a constant.
struct easy_maker {
  int made;
  static constexpr int make() { return 0; }
};

// -1 if there is none. The fault is then the program's, and the plain evaluation reports it.
template <class T, maker Maker, int Depth = 0, maker Easy = easy_maker>
constexpr int working_depth() {
  if constexpr (Depth > 7 || !is_constant_trial<Easy, Easy, 0>) {
    return -1;
  } else if constexpr (is_constant_trial<T, Maker, Depth>) {
    return Depth;
  } else {
    return working_depth<T, Maker, 2 * Depth + 1>();
  }
}

template <class T, maker Maker, int Depth = working_depth<T, Maker>()>
inline constexpr T constant_made_by = trial<T, Maker, Depth>;

template <class T, maker Maker>
inline constexpr T constant_made_by<T, Maker, -1>{Maker::make()};

#endif

}  // namespace sdfgxx::detail
