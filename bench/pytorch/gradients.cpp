// Attention forward and backward, for compare.py to time.
#include "attention_program.hpp"

constexpr auto attention = sx::gradient<attend<false>, "q", "k", "v">;
EXPORT(attention, 4, 4, 4, 4, 4, 4, 4, 4)

constexpr auto causal = sx::gradient<attend<true>, "q", "k", "v">;
EXPORT(causal, 4, 4, 4, 4, 4, 4, 4, 4)

extern "C" std::size_t workspace_of_attention(const tensor* arguments) {
  return workspace_of<attention>(arguments, std::make_index_sequence<8>{});
}
