// Finds attention: a sum over keys of weight * value, whose weights are exp(score - the largest score), perhaps scaled.
#pragma once

#include "sdfgxx/analysis/scores.hpp"

namespace sdfgxx::detail {

// The weights are the left factor, so the rows are the queries, and the one sum is over the keys.
struct attention : contraction {
  id score = 0;
  list<dot_product> dots{};
  id peak = 0, lowest_peak = 0;  // The cell with the largest score, and what that starts from.
  bool spares_hidden_rows = false;  // A peak of minus infinity is not subtracted.
  id per_query = 0, per_key = 0;  // The other factors of a weight.
  list<id> totals{};              // The cells in `per_query` with the sum of the exponentials.
  list<id> peak_reads{}, total_reads{};  // Statements in the anchor.
};

class attention_finder {
 public:
  constexpr attention_finder(sdfg& graph, const provenance& versions, const contraction& product)
      : g(graph), versions_(versions), product_(product), keys_(graph.at(product.sums[0]).value),
        memory_(graph, versions, product.anchor, graph.level_of(graph.at(product.anchor).value)) {}

  // Returns no anchor if it is not attention.
  constexpr attention find() {
    const node term = g[product_.is_subtracted ? g[g.at(product_.site).value].a : g.at(product_.site).value];
    if (product_.sums.size() != 1 || !is_real(term.type)) return {};
    if (g.tile_limit == 0 && trips_of(g, keys_, fewest_keys) < fewest_keys) return {};
    for (const bool weights_first : {true, false}) {
      found_ = {product_};
      const id values = weights_first ? term.b : term.a;
      if (memory_.recall(values, product_.site, sight::producers) != product_.right) std::swap(found_.rows, found_.columns);
      found_.right = memory_.recall(values, product_.site, sight::variables);  // Each task would compute them again.
      if (!memory_.can_read_in(found_.right, found_.anchor) || (g[found_.right].varies & found_.rows) != 0) continue;
      if (match_weights(memory_.recall(weights_first ? term.a : term.b, product_.site, sight::everything))) return found_;
    }
    return {};
  }

 private:
  static constexpr double fewest_keys = 32;  // A shorter row is no larger than a query.

  constexpr bool match_weights(id weights) {
    if (weights == 0 || (g[weights].varies & found_.columns) != 0) return false;
    exponential_ = 0;
    found_.per_query = found_.per_key = g.real(1, g[weights].type);
    take_factors(weights, op::multiply);
    if (exponential_ == 0) return false;

    score_parser parser(g, memory_, found_.anchor, keys_, found_.rows);
    found_.score = parser.parse(g[g[exponential_].a].a);
    found_.dots = parser.dots;
    if (found_.score == 0 || !memory_.can_read_in(found_.per_key, found_.anchor) || !knows_cells_of_queries()) return false;
    for (const dot_product& dot : found_.dots) found_.rows &= ~g[dot.key].varies;
    find_reads_of_statistics();
    return (found_.rows | found_.columns) != 0;
  }

  constexpr void take_factors(id factor, op how) {
    const node n = g[factor];
    const bool follows_keys = (n.varies & g[keys_].varies) != 0;
    if (follows_keys && how == op::multiply && (n.kind == op::multiply || n.kind == op::divide)) {
      take_factors(n.a, how);
      take_factors(n.b, n.kind);
    } else if (how == op::multiply && exponential_ == 0 && match_exponential(n)) {
      exponential_ = factor;
    } else {
      id& others = follows_keys ? found_.per_key : found_.per_query;
      others = make(g, how, n.type, others, factor);
    }
  }

  constexpr bool match_exponential(const node& n) {
    if (n.kind != op::exp || g[n.a].kind != op::subtract) return false;
    const id score = g[n.a].a, shift = g[n.a].b;
    const node choice = g[shift];
    found_.spares_hidden_rows = choice.kind == op::select || choice.kind == op::guarded;
    found_.peak = found_.spares_hidden_rows ? choice.c : shift;
    if (found_.spares_hidden_rows &&
        (choice.a != is_equal(g, choice.c, extreme_of(g, n.type, false)) || !is_real_zero(choice.b)))
      return false;
    const opened_pile pile = over_keys(found_.peak, op::max, score);
    found_.lowest_peak = pile.start;
    return g.is_constant(pile.start);
  }

  constexpr bool is_real_zero(id n) const { return g.is_constant(n) && is_zero(real_of(g[n])); }

  // Empty unless the cell combines just these terms.
  constexpr opened_pile over_keys(id cell, op kind, id term) {
    if (g[cell].type != g[term].type || (g[cell].varies & g[keys_].varies) != 0) return {};
    const opened_pile pile = memory_.open(cell, g.level_of(keys_), sight::everything);
    const bool is_same = pile.counter == keys_ && pile.term == term && pile.combine == operator_for(g, kind, g[term].type);
    return is_same ? pile : opened_pile{};
  }

  constexpr bool is_total(id cell) { return is_real_zero(over_keys(cell, op::add, exponential_).start); }

  constexpr bool knows_cells_of_queries() {
    bool knows_all = true;
    for_each_recalled(g, found_.per_query, [&](id cell, bool) {
      if (is_total(cell)) {
        found_.totals.push(cell);
      } else if (cell != found_.peak) {
        knows_all = knows_all && memory_.can_read_in(cell, found_.anchor);
      }
    });
    return knows_all;
  }

  // A program may divide by the total after the product. Unless the tile answers that read, all scores are still made.
  constexpr void find_reads_of_statistics() {
    const list<id> in_sum = g.tree(found_.sums[0]);
    for (const id s : g.tree(found_.anchor)) {
      const container& from = g.containers[g.at(s).container];
      if (g.at(s).kind != act::read || !from.is_scratch() || from.depth > g.level_of(g.at(found_.anchor).value)) continue;
      if (in_sum.contains(s) || (g[g.at(s).result].levels >> g.level_of(keys_)) != 0) continue;
      const id cell = memory_.recall(g.at(s).result, s, sight::everything);
      if (cell == found_.peak) found_.peak_reads.push(s);
      if (cell != 0 && is_total(cell)) found_.total_reads.push(s);
    }
  }

  sdfg& g;
  const provenance& versions_;
  const contraction& product_;
  const id keys_;
  recaller memory_;
  attention found_;
  id exponential_ = 0;
};

}  // namespace sdfgxx::detail
