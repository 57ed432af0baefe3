// Shared by the acceptance programs. Each is one main() that compares a program with plain loops or a known answer.
#pragma once

#include <cmath>
#include <complex>
#include <cstdio>
#include <limits>
#include <random>
#include <sdfgxx/sdfgxx.hpp>
#include <string>
#include <vector>

#ifdef CHECK_ON_SIMT
#include <sdfgxx/simt.hpp>
#endif

namespace sx = sdfgxx;

// To run on another target: -DCHECK_TARGET=sx::interpreter -DCHECK_NO_STATS.
#ifndef CHECK_TARGET
#define CHECK_TARGET sx::cpu
#endif

namespace check {

using target = CHECK_TARGET;

inline int passed = 0;
inline int failed = 0;

inline void that(bool holds, const std::string& what) {
  ++(holds ? passed : failed);
  if (!holds) std::printf("FAILED: %s\n", what.c_str());
}

template <class T>
std::vector<T> random(long count, double low = -1, double high = 1) {
  static std::mt19937_64 engine(20261225);
  std::uniform_real_distribution<double> draw(low, high);
  std::vector<T> values(count);
  for (auto& value : values) value = static_cast<T>(draw(engine));
  return values;
}

// For outputs: a cell left unwritten cannot pass by luck.
template <class T>
std::vector<T> poisoned(long count) {
  return std::vector<T>(count, std::numeric_limits<T>::quiet_NaN());
}

// Equal to within tolerance * (1 + |want|). NaN matches only NaN, an infinity only itself.
template <class T, class U = T>
void close(const std::vector<T>& got, const std::vector<U>& want, double tolerance, const std::string& what) {
  if (got.size() != want.size()) return that(false, what + ": sizes differ");
  for (std::size_t i = 0; i < got.size(); ++i) {
    const std::complex<double> a(got[i]), b(want[i]);
    const bool both_nan = a != a && b != b;
    if (a == b || both_nan || (std::isfinite(std::abs(b)) && std::abs(a - b) <= tolerance * (1 + std::abs(b))))
      continue;
    return that(false, what + ": cell " + std::to_string(i) + " is " + std::to_string(a.real()) + ", not " +
                           std::to_string(b.real()));
  }
  that(true, what);
}

// The call throws sx::error, and the message mentions `word`.
template <class Call>
void refused(Call call, const std::string& word, const std::string& what) {
  try {
    call();
  } catch (const sx::error& error) {
    return that(std::string(error.what()).find(word) != std::string::npos, what + ": message lacks '" + word + "'");
  }
  that(false, what + ": no error");
}

inline int report() {
  std::printf("%d passed, %d failed\n", passed, failed);
  return failed != 0 || passed == 0;
}

}  // namespace check
