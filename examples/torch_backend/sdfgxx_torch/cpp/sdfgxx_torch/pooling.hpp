// The windows of PyTorch's pooling operators.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <sdfgxx/sdfgxx.hpp>

namespace sdfgxx_torch::aten {

namespace sx = sdfgxx;

// Along one axis. Its cells all lie in the array.
struct window {
  sx::index begin, end;
  int step;
  sx::index padded_size;

  constexpr sx::range cells() const { return {begin, end, step}; }
  constexpr sx::index size() const { return end - begin; }
};

constexpr window sliding(const sx::index& place, const sx::index& extent, int size, int stride, int padding,
                         int dilation = 1) {
  const sx::index start = place * stride - padding, end = start + ((size - 1) * dilation + 1);
  const sx::index first = sx::max(start, sx::mod(start, dilation));
  return {first, sx::min(end, extent), dilation, sx::min(end, extent + padding) - start};
}

constexpr window adaptive(const sx::index& place, const sx::index& extent, const sx::index& places) {
  const sx::index end = sx::min(((place + 1) * extent + places - 1) / places, extent);
  const sx::index begin = sx::max(place * extent / places, 0);
  return {begin, end, 1, end - begin};
}

// The first of a tie wins, but the last NaN.
template <std::floating_point T>
struct largest {
  sx::variable<T> value;
  sx::variable<std::int64_t> place;

  constexpr explicit largest(sx::graph& g) : value(g.local<T>(-INFINITY)), place(g.local<std::int64_t>(-1)) {}

  constexpr void offer(const sx::value<T>& cell, const sx::index& at) {
    const sx::value<bool> wins = cell > value || cell != cell || place < 0;
    value = sx::select(wins, cell, value);
    place = sx::select(wins, at, place);
  }
};

}  // namespace sdfgxx_torch::aten
