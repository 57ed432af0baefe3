// Finds sums of products, however they were spelled, and which of the loops around them are rows, columns and depth.
#pragma once

#include <bit>
#include <utility>

#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/analysis/recall.hpp"

namespace sdfgxx::detail {

inline constexpr int max_product_axes = 4;  // Of the rows, of the columns, and of the depth.

struct contraction {
  id site = 0;                 // The accumulation.
  id left = 0, right = 0;      // Recalled. Only the left varies along the rows, and only the right along the columns.
  list<id> outputs{}, sums{};  // The loops that move the target and those that do not, outermost first.
  level_mask rows = 0, columns = 0;
  id anchor = 0;  // The outermost of the loops. Nothing in it changes the factors.

  constexpr int sides() const { return (rows != 0 ? 1 : 0) + (columns != 0 ? 1 : 0); }
  constexpr bool is_of_matrices() const { return sides() == 2; }
  constexpr bool sums_innermost(const sdfg& g) const {
    return outputs.empty() || g.level_of(g.at(outputs.back()).value) < g.level_of(g.at(sums[0]).value);
  }
};

constexpr bool has_product_kernel(scalar type) { return type >= scalar::i32 && !is_narrow_real(type); }

constexpr bool adds_a_product(sdfg& g, const statement& s) {
  if (s.kind != act::accumulate || s.result != 0) return false;
  const node term = g[s.value].kind == op::negate ? g[g[s.value].a] : g[s.value];
  return term.kind == op::multiply && term.data && has_product_kernel(term.type) &&
         s.combine == operator_for(g, op::add, term.type);
}

class contraction_finder {
 public:
  constexpr contraction_finder(sdfg& graph, const provenance& versions, id site)
      : g(graph), versions_(versions), own_(graph.at(site)), found_{site} {}

  // It takes in the loops from the inside out. Returns no anchor if there is no sum.
  constexpr contraction find() {
    if (!recall_factors(found_, 0, sight::variables)) return {};
    contraction best;
    bool is_perfect = true;  // Since `best`.
    for (id inner = found_.site, loop = versions_.parent_of(inner); take_in(loop); loop = versions_.parent_of(inner)) {
      is_perfect = is_perfect && g.at(loop).body == inner && g.at(inner).next == 0;
      inner = loop;
      const bool gains = best.anchor == 0 || found_.sides() > best.sides();
      if (found_.sums.empty() || !(is_perfect || gains)) continue;
      best = found_;
      is_perfect = true;
    }
    if (best.anchor == 0) return {};
    const statement& anchor = g.at(best.anchor);
    if (!recall_factors(best, g.level_of(anchor.value), anchor.hint.no_fusion ? sight::variables : sight::producers))
      return {};
    return oriented(best);
  }

 private:
  // The factors stay grouped as they were written, and a sign goes with the smaller, so that every term keeps its bits.
  constexpr bool recall_factors(contraction& into, int boundary, sight reach) {
    recaller memory(g, versions_, into.anchor != 0 ? into.anchor : into.site, boundary);
    const bool is_negated = g[own_.value].kind == op::negate;
    const node term = g[is_negated ? g[own_.value].a : own_.value];
    into.left = memory.recall(term.a, into.site, reach);
    into.right = memory.recall(term.b, into.site, reach);
    if (into.left == 0 || into.right == 0) return false;
    id& smaller = std::popcount(g[into.right].varies) < std::popcount(g[into.left].varies) ? into.right : into.left;
    if (is_negated) smaller = make(g, op::negate, term.type, smaller);
    return into.anchor == 0 || factors_last(into, into.anchor);
  }

  constexpr bool factors_last(const contraction& of, id loop) const {
    const recaller memory(g, versions_, loop, 0);
    return memory.can_read_in(of.left, loop) && memory.can_read_in(of.right, loop);
  }

  constexpr bool take_in(id loop) {
    const statement own = g.at(loop);
    if ((own.kind != act::map && own.kind != act::loop) || versions_.holds_fence(loop)) return false;
    const level_mask bit = g[own.value].varies;
    if (own.hint.tile != 0 || (counts_use_ & bit) != 0) return false;
    const bool in_left = (g[found_.left].varies & bit) != 0, in_right = (g[found_.right].varies & bit) != 0;
    const bool is_output =
        (g[own_.index].levels & bit) != 0 || g.containers[own_.container].depth > g.level_of(own.value);
    if (!factors_last(found_, loop) || !(is_output ? own.kind == act::map : (in_left || in_right) && can_sum(loop)))
      return false;
    put_first(is_output ? found_.outputs : found_.sums, loop);
    level_mask& side = in_left ? found_.rows : found_.columns;
    if (is_output && in_left != in_right && std::popcount(side) < max_product_axes) side |= bit;
    counts_use_ |= g[g.count_of(own.value)].levels;
    found_.anchor = loop;
    return true;
  }

  // Nothing may see the partial sums.
  constexpr bool can_sum(id loop) const {
    if (found_.sums.size() == max_product_axes || g[own_.index].data) return false;
    for (const id s : g.everything(g.at(loop).body)) {
      const statement& other = g.at(s);
      if (s == found_.site || !other.is_access()) continue;
      if (g.owner(other.container) == g.owner(own_.container) && !commute(other, own_)) return false;
    }
    return true;
  }

  static constexpr void put_first(list<id>& loops, id loop) {
    list<id> longer(&loop, 1);
    longer.append(loops);
    loops = longer;
  }

  // The innermost output walks along memory, as the columns of a tile do.
  static constexpr contraction oriented(contraction found) {
    if (found.rows > found.columns) {
      std::swap(found.rows, found.columns);
      std::swap(found.left, found.right);
    }
    return found;
  }

  sdfg& g;
  const provenance& versions_;
  const statement own_;
  contraction found_;
  level_mask counts_use_ = 0;
};

constexpr void collect_product_sites(sdfg& g, id first, list<id>& sites) {
  for (id s = first; s != 0; s = g.at(s).next) {
    if (g.at(s).kind == act::accumulate && adds_a_product(g, g.at(s))) sites.push(s);
    if (g.at(s).kind < act::branch || g.at(s).heads == purpose::product) continue;
    collect_product_sites(g, g.at(s).body, sites);
    collect_product_sites(g, g.at(s).otherwise, sites);
  }
}

// The accumulations of products that no pass has tiled yet.
constexpr list<id> product_sites(sdfg& g) {
  list<id> sites;
  collect_product_sites(g, g.body, sites);
  return sites;
}

}  // namespace sdfgxx::detail
