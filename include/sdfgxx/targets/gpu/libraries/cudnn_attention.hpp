// Attention as the graph that cuDNN's fused engines recognise.
#pragma once

#include "sdfgxx/support/config.hpp"
#include "sdfgxx/targets/gpu/libraries/cudnn_graph.hpp"
#include "sdfgxx/targets/gpu/libraries/library.hpp"

#ifdef SDFGXX_CUDNN
#include <cmath>
#include <utility>

namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn {

// A fused engine may scale the largest score in place of each, which is the same only for a positive scale.
inline bool suits_the_scale(float scale) { return std::isnormal(scale) && scale > 0; }

class attention_writer {
 public:
  explicit attention_writer(const attention_call& call) : p(call) {}

  // Its operands are the queries, the keys, the values, the result, the scale, and if it is causal the score of a
  // hidden key. It is empty if cuDNN cannot be told of them.
  graph write() {
    share_heads();
    if (!suits_the_engines()) return {};
    tensor turned_keys = tidied(p.keys), scores = p.queries;
    std::swap(turned_keys.extent[feature], turned_keys.extent[position]);
    std::swap(turned_keys.stride[feature], turned_keys.stride[position]);
    scores.extent[feature] = p.keys.extent[position];
    scores_ = packed(scores, false);

    const graph::part queries = g.operand(tidied(p.queries)), keys = g.operand(turned_keys);
    const graph::part values = g.operand(tidied(p.values)), result = g.operand(tidied(p.result));
    const graph::part dots = g.multiply(queries, keys, g.intermediate(scores_, scalar::f32));
    const graph::part scaled = each({CUDNN_POINTWISE_MUL, dots, g.number(scores_.rank)});
    g.multiply(softmax(sees_all_keys() ? scaled : masked(scaled)), values, result);
    return std::move(g);
  }

 private:
  static constexpr int head = 1, position = 2, feature = 3;

  bool sees_all_keys() const { return p.lookahead >= p.keys.extent[position] - 1; }

  // Keys and values that are the same for all heads are one head.
  void share_heads() {
    if (p.keys.stride[head] != 0 || p.values.stride[head] != 0) return;
    p.heads_per_key = p.queries.extent[head];
    p.keys.extent[head] = p.values.extent[head] = 1;
  }

  bool suits_the_engines() const {
    constexpr int vector_cells = 8;
    for (const tensor* t : {&p.queries, &p.keys, &p.values, &p.result}) {
      if (!can_describe(*t) || t->type != p.queries.type || !is_narrow_real(t->type)) return false;
      if (t->stride[feature] != 1 || t->extent[feature] % vector_cells != 0) return false;
      if (alignment_of(t->cells) < 2 * vector_cells) return false;
      for (int axis = 0; axis < feature; ++axis)
        if (t->extent[axis] > 1 && t->stride[axis] % vector_cells != 0) return false;
    }
    return p.result.keeps_cells_apart() && p.keys.extent[head] * p.heads_per_key == p.queries.extent[head] &&
           (p.lookahead == 0 || sees_all_keys());
  }

  graph::part each(const graph::pointwise_step& step, scalar type = scalar::f32) {
    const scalar precision = type == scalar::boolean ? type : scalar::f32;
    return g.pointwise(step, precision, g.intermediate(scores_, type));
  }

  graph::part masked(graph::part scores) {
    const graph::part query = each({.mode = CUDNN_POINTWISE_GEN_INDEX, .x = scores, .axis = 2}, scalar::i32);
    const graph::part key = each({.mode = CUDNN_POINTWISE_GEN_INDEX, .x = scores, .axis = 3}, scalar::i32);
    const graph::part is_seen = each({CUDNN_POINTWISE_CMP_GE, query, key}, scalar::boolean);
    return each({CUDNN_POINTWISE_BINARY_SELECT, scores, g.number(scores_.rank), is_seen});
  }

  // The weights are rounded to the type of the values.
  graph::part softmax(graph::part scores) {
    tensor rows = scores_;
    rows.extent[feature] = 1;
    rows = packed(rows, false);
    const graph::part peak = g.reduce(CUDNN_REDUCE_TENSOR_MAX, scores, g.intermediate(rows, scalar::f32));
    const graph::part weights = each({CUDNN_POINTWISE_EXP, each({CUDNN_POINTWISE_SUB, scores, peak})});
    const graph::part total = g.reduce(CUDNN_REDUCE_TENSOR_ADD, weights, g.intermediate(rows, scalar::f32));
    // Nothing reads the logarithm of the total, but without it the engines do not know a softmax.
    const graph::part logarithm =
        g.pointwise({CUDNN_POINTWISE_LOG, total}, scalar::f32, g.intermediate(rows, scalar::f32));
    g.pointwise({CUDNN_POINTWISE_ADD, peak, logarithm}, scalar::f32, g.intermediate(rows, scalar::f32));
    return each({CUDNN_POINTWISE_DIV, weights, total}, p.values.type);
  }

  attention_call p;
  graph g;
  tensor scores_;
};

inline graph graph_of(const attention_call& call) { return attention_writer(call).write(); }

}  // namespace sdfgxx::detail::inline SDFGXX_BUILD::cudnn
#endif
