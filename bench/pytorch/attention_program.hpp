// Attention as users write it, for timing forward and backward.
#pragma once

#include "exported.hpp"

template <bool IsCausal>
constexpr void attend(sx::graph& g) {
  const auto q = input(g, "q", "BHLD");
  const auto k = input(g, "k", "BHSD");
  const auto v = input(g, "v", "BHSE");
  const auto out = output(g, "BHLE");
  out = sx::attention(q, k, v, {.causal = IsCausal});
}

// What a new executable holds after one call.
template <auto Program, std::size_t... Position>
std::size_t workspace_of(const tensor* arguments, std::index_sequence<Position...>) {
  auto run = sx::compile<Program>();
  run(view_of<4>(arguments[Position])...);
  return run.workspace_bytes();
}
