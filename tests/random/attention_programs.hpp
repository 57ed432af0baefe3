// Writes a random program around one attention-like chain. It runs at compile time too.
#pragma once

#include "attention.hpp"

// There are twice as many heads as groups, and at least one group.
template <std::floating_point T>
constexpr attention_operands<T, 4> declare_attention(sx::graph& g) {
  const auto B = g.symbol("B"), H = 2 * g.symbol("G") + 2;
  const auto L = g.symbol("L"), S = g.symbol("S"), D = g.symbol("D"), E = g.symbol("E");
  const auto q = g.input<T>("q", B, H, L, D), k = g.input<T>("k", B, H, S, D), v = g.input<T>("v", B, H, S, E);
  const auto out = g.inout<T>("out", B, H, L, E), side = g.inout<T>("side", B, H, L, S);
  const auto bias = g.input<T>("bias", L, S);
  return {q, k, v, out, side, bias, g.input<int>("is_kept", S)};
}

template <std::floating_point T>
constexpr void write_attention(sx::graph& g, int seed) {
  dice roll(seed);
  const attention_operands<T, 4> all = declare_attention<T>(g);
  const auto one_head = [&](sx::index b, sx::index h) {
    const attention_operands<T, 2> head{all.q[b][h],    all.k[b][h], all.v[b][h], all.out[b][h],
                                        all.side[b][h], all.bias,    all.is_kept};
    attention_writer<T, 2>(g, roll, head).write();
  };
  const int way = roll.below(10);
  if (way == 0) return void(g.map(all.q.extent(0), all.q.extent(1), one_head));
  if (way == 1) return g.loop(all.q.extent(0), [&](sx::index b) { one_head(b, 1); });
  const sx::index key_heads = sx::select(way == 3, 1, all.q.extent(1) / (way == 2 ? 2 : 1));
  const auto k = all.k.slice(sx::all, {0, key_heads}), v = all.v.slice(sx::all, {0, key_heads});
  if (way == 2) return void(all.out = sx::attention(all.q, k, v, {.causal = roll.one_in(2)}));
  const attention_operands<T, 4> shared{all.q, k, v, all.out, all.side, all.bias, all.is_kept};
  attention_writer<T, 4>(g, roll, shared).write();
}

template <std::floating_point T, int Seed>
constexpr void random_attention(sx::graph& g) {
  write_attention<T>(g, Seed);
}
