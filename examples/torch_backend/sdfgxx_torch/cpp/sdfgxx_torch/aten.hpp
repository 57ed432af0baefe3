// What the programs from PyTorch need beyond the library's own operators. It is all written in the public language.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <numbers>
#include <sdfgxx/sdfgxx.hpp>
#include <utility>

namespace sdfgxx_torch::aten {

namespace sx = sdfgxx;

template <class X>
concept size = std::convertible_to<X, sx::index>;

// An array, a value or a plain number.
template <class X>
concept operand = requires(const X& x) { x + x; };

template <class T>
concept element = requires { typename sx::value<T>; };

template <element T, int Rank>
constexpr sx::array<T, Rank> stored(sx::graph& g, const char* name, const sx::array<T, Rank>& x) {
  const auto cells = [&]<int... Axis>(std::integer_sequence<int, Axis...>) {
    return g.transient<T>(name, x.extent(Axis)...);
  }(std::make_integer_sequence<int, Rank>{});
  cells = x;
  return cells;
}

// Unlike that of a plain number, this one belongs to the graph at once.
constexpr sx::array<std::int64_t, 1> iota(sx::graph& g, const sx::index& count) {
  return sx::iota(g.transient<bool>("count", count).extent(0));
}

// Some formula of that shape.
template <size First, size... Others>
constexpr auto positions(sx::graph& g, const First& first, const Others&... others) {
  const auto along_first = sx::reshape(iota(g, first), first, (void(others), 1)...);
  if constexpr (sizeof...(Others) == 0) {
    return along_first;
  } else {
    return along_first + positions(g, others...);
  }
}

template <element T, int Rank, size... Extents>
constexpr auto expand(sx::graph& g, const sx::array<T, Rank>& x, const Extents&... extents) {
  return sx::elementwise([](const sx::value<T>& cell, const sx::index&) { return cell; }, x, positions(g, extents...));
}

template <element T, operand Number, size... Extents>
constexpr sx::array<T, sizeof...(Extents)> full(sx::graph& g, const Number& number, const Extents&... extents) {
  if constexpr (sizeof...(Extents) == 0) {
    return full<T>(g, number, 1)[0];
  } else {
    return sx::cast<T>(sx::select(positions(g, extents...) >= 0, sx::cast<T>(number), sx::cast<T>(number)));
  }
}

constexpr sx::index from_end(const sx::index& index, const sx::index& extent) {
  return sx::select(index < 0, index + extent, index);
}

template <element T, int Rank>
constexpr auto sign(const sx::array<T, Rank>& x) {
  using promoted = decltype(T() + T());
  return sx::cast<promoted>(x > 0) - sx::cast<promoted>(x < 0);
}

template <operand X>
constexpr auto trunc(const X& x) {
  return sx::copysign(sx::floor(sx::abs(x)), x);
}

template <operand A, operand B>
constexpr auto fmod(const A& a, const B& b) {
  return sx::copysign(sx::mod(sx::abs(a), sx::abs(b)), a);
}

// PyTorch shifts all bits out, where the library takes the count modulo the width.
template <std::integral T, operand X, operand Count>
constexpr auto shift_left(const X& x, const Count& count) {
  return sx::select(count < 0 || count >= int{8 * sizeof(T)}, 0, x << count);
}

template <std::integral T, operand X, operand Count>
constexpr auto shift_right(const X& x, const Count& count) {
  return sx::select(count < 0 || count >= int{8 * sizeof(T)}, sx::select(x < 0, -1, 0), x >> count);
}

template <std::floating_point T>
constexpr sx::value<T> usual_scale(const sx::index& features) {
  return sx::rsqrt(sx::cast<T>(features));
}

template <std::floating_point T, int Rank>
constexpr auto tanh_gelu(const sx::array<T, Rank>& x) {
  constexpr double steepness = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  return 0.5 * x * (1 + sx::tanh(steepness * (x + 0.044715 * x * x * x)));
}

template <operand Count, operand Correction>
constexpr auto degrees_of_freedom(const Count& count, const Correction& correction) {
  return sx::max(count - correction, 0);
}

// Unlike the library's, it gives NaN for a row of only -inf.
template <int Axis, std::floating_point T, int Rank>
constexpr sx::array<T, Rank> softmax(sx::graph& g, const sx::array<T, Rank>& x) {
  const auto weights = stored(g, "weights", sx::exp(x - sx::amax<Axis>(x, sx::keepdims)));
  return weights * (1 / sx::sum<Axis>(weights, sx::keepdims));
}

template <element T, int Rank, element Mask, int MaskRank, operand Scale>
constexpr auto attention(const sx::array<T, Rank>& q, const sx::array<T, Rank>& k, const sx::array<T, Rank>& v,
                         const sx::array<Mask, MaskRank>& mask, const Scale& scale) {
  return sx::matmul(sx::softmax<-1>(sx::matmul(q, sx::transpose(k)) * scale + mask), v);
}

}  // namespace sdfgxx_torch::aten
