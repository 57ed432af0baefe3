// Where a program runs.
#pragma once

#include <concepts>

namespace sdfgxx {

// Threads and SIMD.
struct cpu {};

// The graph as written, with every access, race and unwritten read checked.
struct interpreter {};

namespace detail {

template <class T>
concept target = std::same_as<T, cpu> || std::same_as<T, interpreter>;

}  // namespace detail
}  // namespace sdfgxx
