// Scaled dot-product attention. It is only its formula: the passes tile it, as they would the same lines in a program.
#pragma once

#include "sdfgxx/frontend/iota.hpp"
#include "sdfgxx/frontend/products.hpp"
#include "sdfgxx/ops/normalisation.hpp"

namespace sdfgxx {
namespace detail {

struct optional_factor {
  value<double> factor;
  bool given = false;

  constexpr optional_factor() = default;
  template <real_operand X>
  constexpr optional_factor(const X& x) : factor(x), given(true) {}
};

// Keys or values with as many heads as the queries have. Consecutive query heads share one.
constexpr window with_heads_of(const window& queries, const window& shared) {
  sdfg& g = queries.owner->g;
  const list<id> wanted = g.items(queries.extents());
  list<id> shape = g.items(shared.extents());
  const int axis = shape.size() - 3, query_axis = wanted.size() - 3;
  if (axis < 0 || query_axis < 0) return shared;
  const id heads = wanted[query_axis], fewer = shape[axis];
  if (heads == fewer || g.is_constant(heads, 1) || g.is_constant(fewer, 1)) return shared;
  const id group = queries.checked_share(query_axis, heads, fewer, shared.source_of(fewer));
  list<id> indices = g.items(placeholders_for(g, shape.size()));
  indices[axis] = make(g, op::divide, scalar::i64, indices[axis], group);
  shape[axis] = heads;
  return shared.view(indices, shape);
}

}  // namespace detail

struct attention_options {
  value<bool> causal = false;       // Query i sees keys 0 to i.
  detail::optional_factor scale{};  // By default, 1 / sqrt(the length of a query).
};

template <detail::element_type Q, int QRank, detail::element_type K, int KRank, detail::element_type V, int VRank>
constexpr auto attention(const array<Q, QRank>& q, const array<K, KRank>& k, const array<V, VRank>& v,
                         const attention_options& how = {}, detail::place where = detail::place::here()) {
  using namespace detail;
  static_assert(QRank >= 2 && KRank >= 2 && VRank >= 2,
                "sdfgxx: sx::attention needs an axis of positions and one of features; add one with sx::expand");
  using number = cpp_type<floating(product_type<Q, K>)>;
  const auto keys = inside::make<array<K, KRank>>(with_heads_of(window_of(q, where), inside::target(k)));
  const auto values = inside::make<array<V, VRank>>(with_heads_of(inside::target(q), inside::target(v)));
  const index features = max(q.extent(QRank - 1, where), 1);  // With none, the scores are 0, not 0 * inf.
  const auto scale = select(how.scale.given, cast<number>(how.scale.factor), rsqrt(cast<number>(features)));
  const auto scores = matmul(q, transpose(keys, where), where) * scale;
  const auto i = expand<1>(iota(q.extent(QRank - 2, where), where), where);
  const auto j = iota(k.extent(KRank - 2, where), where);
  const auto is_seen = [](const auto& key, const auto& query, const auto& causal) { return key <= query || !causal; };
  const auto masked = select(cellwise(is_seen, j, i, how.causal), scores, minus_infinity);
  return matmul(softmax<-1>(masked, where), values, where);
}

}  // namespace sdfgxx
