// The sizes of an exported model's arguments and results.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <sdfgxx/sdfgxx.hpp>
#include <string>
#include <string_view>
#include <tuple>

namespace sdfgxx_torch {

constexpr std::int64_t max(std::int64_t a, std::int64_t b) { return std::max(a, b); }
constexpr std::int64_t min(std::int64_t a, std::int64_t b) { return std::min(a, b); }
constexpr std::int64_t mod(std::int64_t a, std::int64_t b) { return b == 0 ? 0 : (a % b + b) % b; }
constexpr std::int64_t floor_div(std::int64_t a, std::int64_t b) { return b == 0 ? 0 : (a - mod(a, b)) / b; }

template <std::copyable T, int Rank>
std::int64_t extent_within(std::string_view name, const sdfgxx::view<const T, Rank>& x, int axis, std::int64_t least,
                           std::int64_t most) {
  const std::int64_t extent = x.extent(axis);
  if (least <= extent && extent <= most) return extent;
  const std::string wanted = std::to_string(least) + (least == most ? "" : " to " + std::to_string(most));
  throw sdfgxx::error("sdfgxx: axis " + std::to_string(axis) + " of '" + std::string(name) + "' has " +
                      std::to_string(extent) + " cells, but the model takes " + wanted);
}

template <std::copyable T, int Rank, std::integral... Extents>
void check_shape(std::string_view name, const sdfgxx::view<const T, Rank>& x, Extents... extents) {
  int axis = 0;
  for (const std::int64_t extent : std::array<std::int64_t, sizeof...(Extents)>{extents...})
    extent_within(name, x, axis++, extent, extent);
}

inline void check_traced(bool holds, std::string_view condition) {
  if (!holds) throw sdfgxx::error("sdfgxx: the model was exported only for sizes where " + std::string(condition));
}

}  // namespace sdfgxx_torch
