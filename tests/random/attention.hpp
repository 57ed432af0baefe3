// Random chains of scores, softmax and product. Half are attention; the rest only look like it.
#pragma once

#include "scores.hpp"

// How a chain departs from attention.
enum class twist : std::uint8_t {
  none,
  scores_are_output,
  weights_are_output,
  scores_read_neighbours,
  softmax_of_columns,
  weights_are_masked,
  some_keys_dropped,
  keys_overwritten,
  values_overwritten,
  queries_overwritten,
  // These need the softmax spelled out.
  totals_are_output,
  no_maximum,
  minimum,
  maximum_of_columns,
  maximum_of_others,
  total_of_columns,
  total_of_others,
  no_total,
  other_base,
};

template <std::floating_point T, int Rank>
class attention_writer : score_writer<T, Rank> {
  using base = score_writer<T, Rank>;
  using base::a, base::g, base::hidden, base::L, base::maybe_stored, base::roll, base::S, base::stored;
  using typename base::cells;

 public:
  constexpr attention_writer(sx::graph& graph, dice& choices, const attention_operands<T, Rank>& operands)
      : base(graph, choices, operands) {
    if (roll.one_in(2)) twist_ = static_cast<twist>(roll.between(1, static_cast<int>(twist::other_base)));
  }

  constexpr void write() {
    const cells q = stored_if(twist::queries_overwritten, a.q);
    const cells k = stored_if(twist::keys_overwritten, a.k);
    const cells v = stored_if(twist::values_overwritten, a.v);
    const cells scores = stored_if(twist::keys_overwritten, with_neighbours(base::scores_of(q, k)));
    if (twist_ == twist::keys_overwritten) k *= 2;
    const cells mixed = stored_if(twist::values_overwritten, attend(scores, v));
    if (twist_ == twist::values_overwritten) v = 1 - v;
    if (twist_ == twist::queries_overwritten) return replace_queries(q, mixed);
    switch (roll.below(6)) {
      case 0: a.out += mixed; break;
      case 1: a.out = sx::relu(mixed) - a.out; break;
      default: a.out = mixed;
    }
    if (twist_ == twist::keys_overwritten) a.out += sx::sum(k);
    if (twist_ == twist::values_overwritten) a.out += sx::sum<-2>(v, sx::keepdims);
  }

 private:
  constexpr cells stored_if(twist wanted, const cells& x) { return twist_ == wanted ? stored(x) : cells(x); }

  constexpr cells with_neighbours(const cells& scores) {
    if (twist_ == twist::scores_are_output) {
      a.side = scores;
      return a.side;
    }
    if (twist_ != twist::scores_read_neighbours) return scores;
    return roll.one_in(2) ? sx::max(scores, sx::pad<-1>(scores, 1, -1)) : sx::pad<-2>(scores, -1, 1);
  }

  constexpr cells attend(const cells& scores, const cells& v) {
    if constexpr (Rank == 2)
      if (twist_ == twist::none && roll.one_in(3)) return row_by_row(scores, v);
    if (twist_ == twist::softmax_of_columns) return mix(sx::softmax<-2>(scores), v);
    if (twist_ < twist::totals_are_output && roll.one_in(2)) return mix(sx::softmax<-1>(scores), v);
    const cells exponents = shifted(scores);
    const cells powers = maybe_stored(twist_ == twist::other_base ? sx::exp(exponents / 2) : sx::exp(exponents));
    // Dividing by the total would hide a wrong shift.
    const bool is_shift_wrong = twist::no_maximum <= twist_ && twist_ <= twist::maximum_of_others;
    if (twist_ == twist::no_total || (is_shift_wrong && roll.one_in(3))) return mix(powers, v);
    if (twist_ == twist::total_of_columns) return mix(powers / sx::sum<-2>(powers, sx::keepdims), v);
    const cells total = sx::sum<-1>(twist_ == twist::total_of_others ? powers * powers : cells(powers), sx::keepdims);
    // Writing the weights may spoil the total, since the scores may read the same array.
    const int way = roll.between(twist_ == twist::weights_are_output ? 1 : 0, 2);
    const cells mixed = way == 0 ? mix(powers, v) / total : mix(way == 1 ? powers / total : powers * (1 / total), v);
    if (twist_ != twist::totals_are_output) return mixed;
    const cells result = stored(mixed);
    a.side = sx::log(total);
    return result;
  }

  constexpr cells shifted(const cells& scores) {
    switch (twist_) {
      case twist::no_maximum: return scores;
      case twist::minimum: return scores - sx::amin<-1>(sx::max(scores, -3), sx::keepdims);
      case twist::maximum_of_columns: return scores - sx::amax<-2>(scores, sx::keepdims);
      case twist::maximum_of_others: return scores - sx::amax<-1>(scores / 2, sx::keepdims);
      default: return scores - sx::amax<-1>(scores, sx::keepdims);
    }
  }

  constexpr cells mix(const cells& weights, const cells& v) {
    if (twist_ == twist::weights_are_output) {
      a.side = weights;
      return product_of(a.side, v);
    }
    if (twist_ == twist::weights_are_masked) return product_of(weights * (base::key() % 3 != base::query() % 2), v);
    if (twist_ != twist::some_keys_dropped) return product_of(maybe_stored(weights), v);
    const cells fewer = sx::pad<-1>(weights, 0, -(S / 2));
    return product_of(fewer, sx::pad<-2>(v, 0, -(S / 2)));
  }

  constexpr cells product_of(const cells& weights, const cells& v) {
    switch (roll.below(6)) {
      case 0: return sx::einsum<"...ls,...se->...le">(weights, v);
      case 1: return sx::transpose(sx::matmul(sx::transpose(v), sx::transpose(weights)));
      case 2: return sx::matmul(weights, v * v - 1);
      default: return sx::matmul(weights, v);
    }
  }

  constexpr cells row_by_row(const cells& scores, const cells& v) {
    const cells mixed = g.template transient<T>("mixed", L, v.extent(1));
    g.map(L, [&](sx::index i) {
      const auto peak = g.reduce(S, hidden, sx::max, [&](sx::index j) { return scores(i, j); });
      const auto power = [&](sx::index j) { return sx::exp(scores(i, j) - peak); };
      const auto total = g.sum(S, power);
      g.map(v.extent(1), [&](sx::index e) {
        mixed(i, e) = g.sum(S, [&](sx::index j) {
          const auto weight = power(j) / total;
          return weight * v(j, e);
        });
      });
    });
    return mixed;
  }

  // The result goes where the queries were, as far as it fits.
  constexpr void replace_queries(const cells& q, const cells& mixed) {
    const sx::index surplus = a.out.extent(Rank - 1) - base::D;
    q = sx::pad<-1>(mixed, 0, -surplus);
    a.out = sx::pad<-1>(q, 0, surplus);
  }

  twist twist_ = twist::none;
};
