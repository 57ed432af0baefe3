// Calls for cuDNN, whose cells nothing touches.
#pragma once

#include <doctest/doctest.h>

#include "sdfgxx/targets/gpu/libraries/nvidia.hpp"

namespace problems {

using namespace sdfgxx::detail;

alignas(256) inline char memory[32];

inline tensor dense(scalar type, std::initializer_list<int64_t> extents) {
  tensor t{memory, type};
  for (const int64_t extent : extents) t.append_axis(extent, 0);
  return cudnn::packed(t, false);
}

inline convolution_call layer(scalar type, int64_t groups = 1) {
  return {.input = dense(type, {2, groups, 16, 20, 24}),
          .weights = dense(type, {groups, 32, 16, 3, 5}),
          .result = dense(type, {2, groups, 32, 10, 20}),
          .bias = dense(type, {groups, 32}),
          .window = {{.stride = 2, .padding = 1}, {.dilation = 2, .padding = 2}},
          .rectifies = true};
}

inline attention_call heads(scalar type, int64_t of_keys = 4) {
  return {.queries = dense(type, {2, 4, 100, 64}),
          .keys = dense(type, {2, of_keys, 300, 64}),
          .values = dense(type, {2, of_keys, 300, 128}),
          .result = dense(type, {2, 4, 100, 128}),
          .heads_per_key = 4 / of_keys};
}

}  // namespace problems
