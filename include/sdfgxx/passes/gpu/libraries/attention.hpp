// Describes attention on 16-bit arrays whose score is one scaled product, perhaps under a causal mask.
#pragma once

#include "sdfgxx/analysis/attention.hpp"
#include "sdfgxx/passes/gpu/libraries/outcome.hpp"

namespace sdfgxx::detail {

class attention_describer {
 public:
  constexpr attention_describer(sdfg& graph, const provenance& versions, const attention& found)
      : g(graph), found_(found), finder_(graph, versions, found), key_(graph.at(found.sums[0]).value) {}

  // None if it is any other kind.
  constexpr id describe() {
    const sum_outcome outcome = finder_.find();
    if (found_.dots.size() != 1 || !found_.piles.empty() || outcome.target.index == 0) return 0;
    const dot_product dot = found_.dots[0];
    const array_cell queries = cell_read(g, dot.query);
    array_cell keys = cell_read(g, dot.key), values = cell_read(g, found_.right);
    const scalar type = g.containers[outcome.target.container].type;
    for (const array_cell cell : {queries, keys, values})
      if (g.containers[cell.container].type != type || !is_narrow_real(type)) return 0;
    if (!is_plain_softmax(outcome)) return 0;

    const id scale = scale_in(without_mask(found_.score));
    if (scale == 0 || !find_axes(keys) || !share_heads(keys) || !share_heads(values)) return 0;
    const id heads = head_ != 0 ? g.count_of(head_) : g.integer(1);
    const description_writer::axis shared{head_, parts_of(g, heads, at_least(g, heads_per_key_, 1))};

    description_writer call(g, found_);
    call.require_turns(dot.counter);
    for (const id number : {heads_per_key_, lookahead_, scale}) call.add_number(number);
    const auto with_shared_heads = [&](id feature) {
      tensor_axes axes = along(ids(batch_, head_, key_, feature));
      axes[1] = shared;
      return axes;
    };
    call.add_tensor(queries, along(ids(batch_, head_, query_, dot.counter)));
    call.add_tensor(keys, with_shared_heads(dot.counter));
    call.add_tensor(values, with_shared_heads(feature_));
    call.add_tensor(outcome.target, along(ids(batch_, head_, query_, feature_)));
    return call.finish(library_job::attention);
  }

 private:
  constexpr id real(double x) { return g.real(x, scalar::f32); }

  constexpr bool is_reciprocal(id factor, id total) {
    const id plain = make(g, op::divide, scalar::f32, real(1), total);
    const node n = g[factor];
    const bool spares_zero = n.kind == op::select || n.kind == op::guarded;
    return factor == plain || (spares_zero && n.a == is_equal(g, total, real(0)) && n.b == real(0) && n.c == plain);
  }

  // The weights are divided by their total, before the product or after it, and nothing else happens to them.
  constexpr bool is_plain_softmax(const sum_outcome& outcome) {
    constexpr double lowest_float = -0x1.fffffep127;
    if (outcome.accumulates || !is_zero_value(g, outcome.start) || found_.per_key != real(1)) return false;
    if (found_.lowest_peak != real(-__builtin_inf()) && found_.lowest_peak != real(lowest_float)) return false;
    if (outcome.value == outcome.sum)
      return !found_.totals.empty() && is_reciprocal(found_.per_query, found_.totals[0]);
    const node n = g[outcome.value];
    for (const id read : found_.total_reads) {
      const id total = finder_.recalled(g.at(read).result, read);
      const bool divides = n.kind == op::divide ? n.b == total : n.kind == op::multiply && is_reciprocal(n.b, total);
      if (total != 0 && divides && n.a == outcome.sum) return found_.per_query == real(1);
    }
    return false;
  }

  constexpr id without_mask(id score) {
    const node n = g[score];
    lookahead_ = g.count_of(key_);
    if (n.kind != op::select && n.kind != op::guarded) return score;
    const id hidden = real(-__builtin_inf());
    if (n.b != hidden && n.c != hidden) return 0;
    lookahead_ = lookahead_of(n.c == hidden ? n.a : negation(g, n.a));
    return n.c == hidden ? n.b : n.c;
  }

  // The writer refuses it if a counter still moves it.
  constexpr id lookahead_of(id is_seen) {
    const node n = g[is_seen];
    if (n.kind == op::bit_or) {
      const bool is_first = moves_with(g, n.a, key_);
      const id masked = lookahead_of(is_first ? n.a : n.b);
      return masked != 0 ? make(g, op::select, scalar::i64, is_first ? n.b : n.a, g.count_of(key_), masked) : 0;
    }
    const id slack = slack_of(g, is_seen);
    for (const id counter : counters_of(g, found_.outputs))
      if (moves_with(g, slack, counter) && (g[counter].varies & found_.rows) != 0) query_ = counter;
    return query_ != 0 ? difference_of(g, sum_of(g, slack, key_), query_) : 0;
  }

  constexpr bool is_the_dot(id n) const {
    return g[n].kind == op::add && is_zero_value(g, g[n].a) && g[n].b == found_.dots[0].cell;
  }

  constexpr id scale_in(id score) {
    const node n = g[score];
    if (is_the_dot(score)) return real(1);
    if (n.kind == op::divide && is_the_dot(n.a)) return make(g, op::divide, scalar::f32, real(1), n.b);
    return n.kind != op::multiply ? 0 : is_the_dot(n.a) ? n.b : is_the_dot(n.b) ? n.a : 0;
  }

  // The term of a position that divides a counter; none if there is no such.
  constexpr term quotient_in(id position) const {
    for (term t = first_term(g, terms_of(g, position)); t.monomial != 0; t = first_term(g, t.rest)) {
      const node& n = g[t.monomial];
      if ((n.kind == op::divide || n.kind == op::floor_div) && g[n.a].kind == op::counter && others_.contains(n.a))
        return t;
    }
    return {};
  }

  // The head is the axis that the keys divide, or else the innermost that is left.
  constexpr bool find_axes(array_cell keys) {
    if (std::popcount(found_.columns) != 1) return false;
    const list<id> outputs = counters_of(g, found_.outputs);
    const bool has_mask = query_ != 0;
    for (const id counter : outputs) {
      if (g[counter].varies == found_.columns) feature_ = counter;
      if ((g[counter].varies & found_.rows) != 0 && !has_mask) query_ = counter;
    }
    for (const id counter : outputs)
      if (counter != feature_ && counter != query_) others_.push(counter);
    for (const id position : g.items(keys.index))
      if (const id quotient = quotient_in(position).monomial) shared_head_ = quotient;
    head_ = shared_head_ != 0 ? g[shared_head_].a : others_.empty() ? 0 : others_.back();
    heads_per_key_ = shared_head_ != 0 ? g[shared_head_].b : g.integer(1);
    for (const id counter : others_)
      if (counter != head_) batch_ = counter;
    return others_.size() <= 2;
  }

  // From here on, the head's counter stands for the quotient.
  constexpr bool share_heads(array_cell& cell) {
    if (shared_head_ == 0) return true;
    list<id> positions = g.items(cell.index);
    for (id& position : positions) {
      const term t = quotient_in(position);
      const int64_t step = t.monomial == shared_head_ ? t.coefficient : 0;
      position = sum_of(g, position, shared_head_, -step);
      if (moves_with(g, position, head_)) return false;
      position = sum_of(g, position, head_, step);
    }
    cell.index = g.tuple(positions);
    return true;
  }

  sdfg& g;
  const attention& found_;
  outcome_finder finder_;
  id key_, query_ = 0, feature_ = 0, head_ = 0, batch_ = 0;
  list<id> others_;
  id shared_head_ = 0, heads_per_key_ = 0, lookahead_ = 0;
};

}  // namespace sdfgxx::detail
