// Makes a program callable from compare.py, on arrays of floats.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <sdfgxx/sdfgxx.hpp>
#include <string>
#include <utility>

namespace sx = sdfgxx;

struct tensor {
  float* data;
  const std::int64_t *extents, *strides;
};

// Each letter of `axes` is a symbol.
template <std::size_t Size, std::size_t... Axis>
constexpr auto declare(sx::graph& g, const char* name, const char (&axes)[Size], std::index_sequence<Axis...>) {
  const sx::index extents[] = {g.symbol(std::array{axes[Axis], '\0'}.data())...};
  if (name == nullptr) return g.output<float>("out", extents[Axis]...);
  return g.input<float>(name, extents[Axis]...);
}

template <std::size_t Size>
constexpr auto input(sx::graph& g, const char* name, const char (&axes)[Size]) {
  return declare(g, name, axes, std::make_index_sequence<Size - 1>{});
}

template <std::size_t Size>
constexpr auto output(sx::graph& g, const char (&axes)[Size]) {
  return input(g, nullptr, axes);
}

template <int Rank>
sx::view<float, Rank> view_of(const tensor& t) {
  std::array<std::int64_t, std::size_t{Rank}> extents{}, strides{};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    extents[axis] = t.extents[axis];
    strides[axis] = t.strides[axis];
  }
  return {t.data, extents, strides};
}

// Returns the error, or null.
template <auto Program, int... Rank>
const char* call(const tensor* arguments) {
  static auto run = sx::compile<Program>();
  static std::string message;
  try {
    [&]<std::size_t... Position>(std::index_sequence<Position...>) {
      run(view_of<Rank>(arguments[Position])...);
    }(std::make_index_sequence<sizeof...(Rank)>{});
    return nullptr;
  } catch (const sx::error& error) {
    message = error.what();
    return message.c_str();
  }
}

// The numbers are the ranks of the program's arguments.
#define EXPORT(program, ...) \
  extern "C" const char* run_##program(const tensor* arguments) { return call<program, __VA_ARGS__>(arguments); }
