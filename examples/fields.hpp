// Fills and compares arrays of doubles.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <sdfgxx/sdfgxx.hpp>

namespace sx = sdfgxx;

// Numbers from 0 to 1.
template <int Rank>
void fill_with_noise(sx::buffer<double, Rank>& field, std::uint32_t seed) {
  std::generate_n(field.data(), field.size(), [&] { return (seed = seed * 1664525 + 1013904223) * 0x1p-32; });
}

template <int Rank>
bool fields_agree(const sx::buffer<double, Rank>& result, const sx::buffer<double, Rank>& expected) {
  return std::equal(result.data(), result.data() + result.size(), expected.data(), expected.data() + expected.size(),
                    [](double got, double want) { return std::abs(got - want) <= 1e-12; });
}
