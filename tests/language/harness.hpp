// What the tests of the language share.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <sdfgxx/sdfgxx.hpp>
#include <string>
#include <vector>

#if defined(ON_GPU) && !defined(SDFGXX_GPU_COMPILER)
#include <sdfgxx/simt.hpp>
#endif

// The reference loops index vectors with signed numbers.
#pragma GCC diagnostic ignored "-Wsign-conversion"

namespace sx = sdfgxx;

TYPE_TO_STRING(sx::cpu);
TYPE_TO_STRING(sx::interpreter);

// A GPU takes as long to compile as the other two together, so each has a build of its own.
#ifdef ON_GPU
TYPE_TO_STRING(ON_GPU);
#define ON_EACH_TARGET(name) TEST_CASE_TEMPLATE(name, Target, ON_GPU)
#else
#define ON_EACH_TARGET(name) TEST_CASE_TEMPLATE(name, Target, sx::cpu, sx::interpreter)
#endif

// `call` must throw an sx::error whose message holds `words`.
#define CHECK_REFUSED(words, ...) \
  CHECK_THROWS_WITH_AS((__VA_ARGS__), doctest::Contains(std::string(words).c_str()), sx::error)

using ints = std::vector<int>;
using floats = std::vector<float>;

// Nothing, a tail alone, whole vectors alone, and both.
inline constexpr int sizes[] = {0, 1, 3, 64, 149};

template <std::invocable<int> Cell>
auto table_of(int size, const Cell& cell) {
  std::vector<decltype(cell(0))> cells(size);
  for (int i = 0; i < size; ++i) cells[i] = cell(i);
  return cells;
}

// From -11 to 11, in no simple order.
inline int scrambled(int i) { return (i * 7 + i / 23 + 3) % 23 - 11; }

inline ints counting(int size, int first = 0) {
  return table_of(size, [&](int i) { return first + i; });
}

template <class T>
  requires std::is_arithmetic_v<T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& cells) {
    String text;
    for (const T cell : cells) text += toString(+cell) + " ";
    return text;
  }
};
