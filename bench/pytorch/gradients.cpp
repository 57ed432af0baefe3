// Attention forward and backward, for compare.py to time.
#include "exported.hpp"

template <bool IsCausal>
constexpr void attend(sx::graph& g) {
  const auto q = input(g, "q", "BHLD");
  const auto k = input(g, "k", "BHSD");
  const auto v = input(g, "v", "BHSE");
  const auto out = output(g, "BHLE");
  out = sx::attention(q, k, v, {.causal = IsCausal});
}

constexpr auto attention = sx::gradient<attend<false>, "q", "k", "v">;
EXPORT(attention, 4, 4, 4, 4, 4, 4, 4, 4)

constexpr auto causal = sx::gradient<attend<true>, "q", "k", "v">;
EXPORT(causal, 4, 4, 4, 4, 4, 4, 4, 4)

// What a new executable holds after one call.
extern "C" std::size_t workspace_of_attention(const tensor* arguments) {
  auto run = sx::compile<attention>();
  [&]<int... Position>(std::integer_sequence<int, Position...>) {
    run(view_of<4>(arguments[Position])...);
  }(std::make_integer_sequence<int, 8>{});
  return run.workspace_bytes();
}
