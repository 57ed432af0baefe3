// Finds attention: a sum over keys of weight * value, whose weights are exp(score - the largest score), perhaps scaled.
#pragma once

#include <bit>

#include "sdfgxx/analysis/scores.hpp"

namespace sdfgxx::detail {

// The weights are the left factor, so the rows are the queries, and the one sum is over the keys.
struct attention : contraction {
  id score = 0;
  list<dot_product> dots{};
  list<query_pile> piles{};
  id peak = 0, lowest_peak = 0;     // The cell with the largest score, and what that starts from.
  bool spares_hidden_rows = false;  // A peak of minus infinity is not subtracted.
  id per_query = 0, per_key = 0;    // The other factors of a weight: the scale that waits for the total, and the rest.
  list<id> totals{};                // The cells in `per_query` with the sum of the exponentials.
  list<id> peak_reads{}, total_reads{};  // Statements in the anchor.
};

class attention_finder {
 public:
  constexpr attention_finder(sdfg& graph, const provenance& versions, const contraction& product)
      : g(graph),
        product_(product),
        keys_(graph.at(product.sums[0]).value),
        memory_(graph, versions, product.anchor, graph.level_of(graph.at(product.anchor).value)) {}

  // Returns no anchor if it is not attention.
  constexpr attention find() {
    const node term = g[g.at(product_.site).value];
    if (product_.sums.size() != 1 || !is_real(term.type) || term.kind != op::multiply) return {};
    if (g.tile_limit == 0 && trips_of(g, keys_, fewest_keys) < fewest_keys) return {};
    if (match(term.a, term.b) || match(term.b, term.a)) return found_;
    return {};
  }

 private:
  static constexpr double fewest_keys = 32;  // A shorter row is no larger than a query.

  constexpr bool match(id weights, id values) {
    found_ = {product_};
    found_.right = memory_.recall(values, product_.site, sight::variables);  // Each task would compute them again.
    found_.left = memory_.recall(weights, product_.site, sight::everything);
    if (found_.left == 0 || !memory_.can_read_in(found_.right, found_.anchor) || !match_weights()) return false;

    score_parser parser(g, memory_, found_.anchor, keys_, outputs_only_in(found_.left, g[found_.right].varies));
    found_.score = parser.parse(g[g[exponential_].a].a);
    found_.dots = parser.dots;
    found_.piles = parser.piles;
    if (found_.score == 0) return false;
    level_mask of_keys = g[found_.right].varies;
    for (const dot_product& dot : found_.dots) of_keys |= g[dot.key].varies;
    found_.rows = outputs_only_in(found_.left, of_keys);
    found_.columns = outputs_only_in(found_.right, g[found_.left].varies);
    find_reads_of_statistics();
    return (found_.rows | found_.columns) != 0;
  }

  // The innermost few, if there are too many.
  constexpr level_mask outputs_only_in(id operand, level_mask others) const {
    level_mask loops = 0;
    for (const id loop : product_.outputs) loops |= g[g.at(loop).value].varies & g[operand].varies & ~others;
    while (std::popcount(loops) > max_product_axes) loops &= loops - 1;
    return loops;
  }

  struct factor {
    id value = 0;
    op how = op::multiply;
  };

  constexpr void take_apart(factor whole, list<factor>& factors) const {
    const node n = g[whole.value];
    const bool splits = whole.how == op::multiply && (n.kind == op::multiply || n.kind == op::divide);
    if (!splits) return void(factors.push(whole));
    take_apart({n.a}, factors);
    take_apart({n.b, n.kind}, factors);
  }

  // Only the softmax's own scale leaves the sum. Any other factor stays in it.
  constexpr bool match_weights() {
    list<factor> factors;
    take_apart({found_.left}, factors);
    const factor* exponential = factors.begin();
    while (exponential != factors.end() &&
           !(exponential->how == op::multiply && match_exponential(g[exponential->value])))
      ++exponential;
    if (exponential == factors.end()) return false;
    exponential_ = exponential->value;
    found_.per_query = found_.per_key = g.real(1, g[exponential_].type);
    for (const factor& other : factors) {
      if (&other == exponential) continue;
      const bool is_scale = is_scale_of_softmax(other.value);
      if (!is_scale && !memory_.can_read_in(other.value, found_.anchor)) return false;
      id& product = is_scale ? found_.per_query : found_.per_key;
      product = make(g, other.how, g[product].type, product, other.value);
    }
    return true;
  }

  constexpr bool match_exponential(node n) {
    if (n.kind != op::exp || g[n.a].kind != op::subtract || (n.varies & g[keys_].varies) == 0) return false;
    const id score = g[n.a].a, shift = g[n.a].b;
    const node choice = g[shift];
    found_.spares_hidden_rows = choice.kind == op::select || choice.kind == op::guarded;
    found_.peak = found_.spares_hidden_rows ? choice.c : shift;
    if (found_.spares_hidden_rows &&
        (choice.a != is_equal(g, choice.c, extreme_of(g, n.type, false)) || !is_real_zero(choice.b)))
      return false;
    found_.lowest_peak = over_keys(found_.peak, op::max, score).start;
    return g.is_constant(found_.lowest_peak);
  }

  constexpr bool is_real_zero(id n) const { return g.is_constant(n) && is_zero(real_of(g[n])); }

  // Empty unless the cell combines just these terms.
  constexpr opened_pile over_keys(id cell, op kind, id term) {
    if (g[cell].type != g[term].type || (g[cell].varies & g[keys_].varies) != 0) return {};
    const opened_pile pile = memory_.open(cell, g.level_of(keys_), sight::everything);
    const bool is_same =
        pile.counter == keys_ && pile.term == term && pile.combine == operator_for(g, kind, g[term].type);
    return is_same ? pile : opened_pile{};
  }

  constexpr bool is_total(id cell) { return is_real_zero(over_keys(cell, op::add, exponential_).start); }

  constexpr bool is_scale_of_softmax(id value) {
    bool has_total = false, knows_all = (g[value].varies & g[keys_].varies) == 0;
    for_each_recalled(g, value, [&](id cell, bool) {
      if (is_total(cell)) {
        found_.totals.push(cell);
        has_total = true;
      } else {
        knows_all = knows_all && memory_.can_read_in(cell, found_.anchor);
      }
    });
    return has_total && knows_all;
  }

  // A program may divide by the total after the product. Unless the tile answers that read, all scores are still made.
  constexpr void find_reads_of_statistics() {
    const list<id> in_sum = g.tree(found_.sums[0]);
    for (const id s : g.tree(found_.anchor)) {
      const statement own = g.at(s);
      if (own.kind != act::read || !g.containers[own.container].is_scratch() || in_sum.contains(s)) continue;
      if ((g[own.result].levels >> g.level_of(keys_)) != 0) continue;
      const id cell = memory_.recall(own.result, s, sight::everything);
      if (cell == 0 || (g[cell].varies & ~g[found_.peak].varies) != 0) continue;
      if (cell == found_.peak) found_.peak_reads.push(s);
      if (is_total(cell)) found_.total_reads.push(s);
    }
  }

  sdfg& g;
  const contraction product_;
  const id keys_;
  recaller memory_;
  attention found_;
  id exponential_ = 0;
};

}  // namespace sdfgxx::detail
