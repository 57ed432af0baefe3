// Matrix products and attention.
#include "exported.hpp"

constexpr void matmul_batched(sx::graph& g) {
  const auto a = input(g, "a", "ABMK");
  const auto b = input(g, "b", "BKN");
  const auto out = output(g, "ABMN");
  out = sx::matmul(a, b);
}
EXPORT(matmul_batched, 4, 3, 4)

constexpr void matmul_vectors(sx::graph& g) {
  const auto x = input(g, "x", "M");
  const auto a = input(g, "a", "BMN");
  const auto y = input(g, "y", "N");
  const auto out = output(g, "B");
  out = sx::matmul(sx::matmul(x, a), y);
}
EXPORT(matmul_vectors, 1, 3, 1, 1)

constexpr void einsum_heads(sx::graph& g) {
  const auto a = input(g, "a", "BLHD");
  const auto b = input(g, "b", "BSHD");
  const auto out = output(g, "BHLS");
  out = sx::einsum<"blhd,bshd->bhls">(a, b);
}
EXPORT(einsum_heads, 4, 4, 4)

constexpr void einsum_chain(sx::graph& g) {
  const auto a = input(g, "a", "BIJ");
  const auto b = input(g, "b", "JJK");
  const auto c = input(g, "c", "KL");
  const auto out = output(g, "BIL");
  out = sx::einsum<"...ij,jjk,kl">(a, b, c);
}
EXPORT(einsum_chain, 3, 3, 2, 3)

constexpr void attention(sx::graph& g) {
  const auto q = input(g, "q", "BHLD");
  const auto k = input(g, "k", "BHSD");
  const auto v = input(g, "v", "BHSE");
  const auto out = output(g, "BHLE");
  out = sx::attention(q, k, v);
}
EXPORT(attention, 4, 4, 4, 4)

constexpr void attention_causal(sx::graph& g) {
  const auto q = input(g, "q", "BHLD");
  const auto k = input(g, "k", "BHSD");
  const auto v = input(g, "v", "BHSE");
  const auto out = output(g, "BHLE");
  out = sx::attention(q, k, v, {.causal = true, .scale = 0.25});
}
EXPORT(attention_causal, 4, 4, 4, 4)

constexpr void attention_shared(sx::graph& g) {
  const auto q = input(g, "q", "BHLD");
  const auto k = input(g, "k", "BGSD");
  const auto v = input(g, "v", "BGSE");
  const auto out = output(g, "BHLE");
  out = sx::attention(q, k, v);
}
EXPORT(attention_shared, 4, 4, 4, 4)
