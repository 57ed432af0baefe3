// Attention, for compare.py to time.
#include "attention_program.hpp"

constexpr auto attention = attend<false>;
EXPORT(attention, 4, 4, 4, 4)

constexpr auto causal = attend<true>;
EXPORT(causal, 4, 4, 4, 4)

// A score falls with the distance between its query and its key, at a slope of each head's own.
constexpr void position_bias(sx::graph& g) {
  const auto q = input(g, "q", "BHLD");
  const auto k = input(g, "k", "BHSD");
  const auto v = input(g, "v", "BHSE");
  const auto slopes = input(g, "slopes", "H");
  const auto out = output(g, "BHLE");
  const auto distance = sx::abs(sx::cast<float>(sx::expand<1>(sx::iota(q.extent(2))) - sx::iota(k.extent(2))));
  const auto scores = sx::matmul(q, sx::transpose(k)) * sx::rsqrt(sx::cast<float>(q.extent(3)));
  out = sx::matmul(sx::softmax<-1>(scores - sx::expand<1>(sx::expand<1>(slopes)) * distance), v);
}
EXPORT(position_bias, 4, 4, 4, 1, 4)

extern "C" std::size_t workspace_of_attention(const tensor* arguments) {
  return workspace_of<attention>(arguments, std::make_index_sequence<4>{});
}
