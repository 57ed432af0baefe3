// Random scores for attention: a product of queries and keys, then scaling, biases and masks.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <sdfgxx/sdfgxx.hpp>

#include "dice.hpp"

namespace sx = sdfgxx;

template <std::floating_point T, int Rank>
struct attention_operands {
  sx::array<T, Rank> q, k, v, out, side;  // `side` has the shape of the scores.
  sx::array<T, 2> bias;
  sx::array<int, 1> is_kept;
};

template <std::floating_point T, int Rank>
class score_writer {
 protected:
  using cells = sx::array<T, Rank>;
  static constexpr T hidden = -std::numeric_limits<T>::infinity();

  constexpr score_writer(sx::graph& graph, dice& choices, const attention_operands<T, Rank>& operands)
      : g(graph), roll(choices), a(operands) {}

  constexpr cells stored(const cells& x) {
    const cells copy = transient_like(x);
    copy = x;
    return copy;
  }

  constexpr cells maybe_stored(const cells& x) { return roll.one_in(5) ? stored(x) : cells(x); }

  constexpr cells scores_of(const cells& q, const cells& k) {
    const cells raw = maybe_stored(product_of(q, k));
    const cells scaled = maybe_stored(scale(raw));
    const cells biased = maybe_stored(add_bias(scaled));
    const cells masked = maybe_stored(mask(biased));
    if (!roll.one_in(4)) return masked;
    return roll.one_in(2) ? mask(masked) : add_bias(masked);
  }

  constexpr sx::array<std::int64_t, 2> query() const { return sx::expand<1>(sx::iota(L)); }
  constexpr sx::array<std::int64_t, 1> key() const { return sx::iota(S); }

  sx::graph& g;
  dice& roll;
  const attention_operands<T, Rank>& a;
  sx::index L = a.q.extent(Rank - 2), S = a.k.extent(Rank - 2), D = a.q.extent(Rank - 1);

 private:
  constexpr cells transient_like(const cells& x) {
    if constexpr (Rank == 2) {
      return g.transient<T>("kept", x.extent(0), x.extent(1));
    } else {
      return g.transient<T>("kept", x.extent(0), x.extent(1), x.extent(2), x.extent(3));
    }
  }

  constexpr cells product_of(const cells& q, const cells& k) {
    switch (roll.below(7)) {
      case 0: return sx::einsum<"...ld,...sd->...ls">(q, k);
      case 1: return sx::transpose(sx::matmul(k, sx::transpose(q)));
      case 2: return sx::sum<-1>(sx::expand<-2>(q) * sx::expand<-3>(k));
      case 3: return sx::matmul(q / 2, sx::transpose(sx::relu(k)));
      default: return sx::matmul(q, sx::transpose(k));
    }
  }

  // The product is exact, so a comparison with it cannot go either way.
  constexpr cells scale(const cells& x) {
    switch (roll.below(7)) {
      case 0: return x / sx::sqrt(sx::cast<T>(D + 1));
      case 1: return -0.7 * x;
      case 2: return 5 * sx::tanh(x / 5);
      case 3: return sx::elementwise([](auto cell) { return sx::select(cell > 1, cell, cell / 2); }, x);
      case 4: return x;
      default: return x * 0.3;
    }
  }

  constexpr cells add_bias(const cells& x) {
    switch (roll.below(8)) {
      case 0: return x + a.bias;
      case 1: return x + sx::cast<T>(key() - query()) / 16;
      case 2: return x - sx::cast<T>(sx::abs(query() - key())) / 32;
      case 3: return x + sx::max(a.side, -1);
      default: return x;
    }
  }

  constexpr cells mask(const cells& x) {
    const int way = roll.below(10);
    if (way == 0) return sx::select(a.is_kept != 0, x, hidden);
    if (way > 6) return x;
    const sx::array<bool, 2> seen = seen_keys();
    if (way == 1) return x + sx::select(seen, T{0}, hidden);
    if (way == 2) return sx::select(!seen, hidden, x);
    if (way == 3) return sx::select(seen, x, -2);  // These keys still count.
    if (way != 4) return sx::select(seen, x, hidden);
    const auto table = g.transient<T>("mask", L, S);
    g.map(L, S, [&](sx::index i, sx::index j) {
      g.if_(seen(i, j), [&] { table(i, j) = 0; }, [&] { table(i, j) = hidden; });
    });
    return x + table;
  }

  // Some leave a query no key at all.
  constexpr sx::array<bool, 2> seen_keys() {
    const int width = roll.between(1, 40);
    const auto i = query();
    const auto j = key();
    switch (roll.below(10)) {
      case 0: return j < i;
      case 1: return j <= i + (S - L);
      case 2: return j <= i && i - j < width;
      case 3: return sx::abs(i - j) <= width;
      case 4: return j >= 2 * i;
      case 5: return j < 2 || j > i + width;
      case 6: return (i + j) % 3 != 0;
      case 7: return i / width == j / width;
      default: return j <= i;
    }
  }
};
