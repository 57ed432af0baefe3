// Takes the formula of a score apart into matrix products, and element-wise work that can be done on a tile of them.
#pragma once

#include "sdfgxx/analysis/contraction.hpp"
#include "sdfgxx/analysis/prover.hpp"

namespace sdfgxx::detail {

// The sum of query * key over `counter`.
struct dot_product {
  id cell = 0;  // What stands for it in the formula.
  id counter = 0, query = 0, key = 0;
};

// A reduction for each query, such as its norm, that fusion has left no array for. A tile works it out again.
struct query_pile {
  id cell = 0;
  opened_pile pile{};
};

// `formula`, with the nodes that `replacements` names replaced.
constexpr id substituted(sdfg& g, id formula, const id_map& replacements) {
  const node n = g[formula];
  if (formula != 0 && replacements[formula] != 0) return replacements[formula];
  if (!n.data || n.kind <= op::placeholder) return formula;
  const id a = substituted(g, n.a, replacements), b = substituted(g, n.b, replacements);
  return remake(g, n, a, b, substituted(g, n.c, replacements));
}

class score_parser {
 public:
  list<dot_product> dots;
  list<query_pile> piles;

  // The scores are needed in `anchor`, for the counter `keys` and the loops `queries`.
  constexpr score_parser(sdfg& graph, recaller& memory, id anchor, id keys, level_mask queries)
      : g(graph), memory_(memory), anchor_(anchor), keys_(keys), queries_(queries) {}

  // The same value, from dot products and cells that can be read in the anchor; or none.
  constexpr id parse(id formula, bool is_guarded = false) {
    const node n = g[formula];
    if (!n.data || n.kind <= op::placeholder) return formula;
    const id stored = memory_.cell_holding(formula);
    const bool is_matrix = (n.varies & g[keys_].varies) != 0 && (queries_ == 0 || (n.varies & queries_) != 0);
    if (stored != 0 && !is_matrix && reads_cells(formula)) return stored;
    const int known = dots.size();
    const id parsed =
        n.kind != op::recalled ? parse_operands(n, is_guarded) : parse_cell(formula, is_matrix, is_guarded);
    if (parsed == 0) dots.truncate(known);
    return parsed != 0 ? parsed : stored;
  }

 private:
  static constexpr int max_dots = 3;

  constexpr bool reads_cells(id formula) const {
    bool any = false;
    for_each_recalled(g, formula, [&](id, bool) { any = true; });
    return any;
  }

  constexpr id parse_operands(const node& n, bool is_guarded) {
    id operands[] = {n.a, n.b, n.c};
    for (id& operand : operands) {
      const bool is_side = n.kind == op::guarded && &operand != operands;
      if (operand != 0 && (operand = parse(operand, is_guarded || is_side)) == 0) return 0;
    }
    return remake(g, n, operands[0], operands[1], operands[2]);
  }

  constexpr id parse_cell(id cell, bool is_matrix, bool is_guarded) {
    if (const id sum = is_matrix ? parse_dot(cell, is_guarded) : 0) return sum;
    if (memory_.can_read_in(cell, anchor_)) return cell;
    if (is_guarded || (g[cell].varies & g[keys_].varies) != 0) return 0;
    const opened_pile pile = open(cell);
    if (!g.is_constant(pile.start) || (g[pile.combine].levels & ~placeholder_bit) != 0) return 0;
    piles.push({cell, pile});
    return cell;
  }

  // Empty unless a tile can run the loop.
  constexpr opened_pile open(id cell) {
    const opened_pile pile = memory_.open(cell, g.level_of(keys_) + 1, sight::variables);
    const node length = g[g.count_of(pile.counter)];
    const bool can_run =
        !length.data && (length.levels >> anchor_level()) == 0 && memory_.can_read_in(pile.term, anchor_);
    return can_run ? pile : opened_pile{};
  }

  constexpr id parse_dot(id cell, bool is_guarded) {
    const scalar type = g[cell].type;
    const opened_pile pile = open(cell);
    const node term = g[pile.term];
    if (pile.combine != operator_for(g, op::add, type) || term.kind != op::multiply || !has_product_kernel(type))
      return 0;
    const bool is_key_first = (g[term.a].varies & g[keys_].varies) != 0;
    const dot_product dot{cell, pile.counter, is_key_first ? term.b : term.a, is_key_first ? term.a : term.b};
    if ((g[dot.query].varies & g[keys_].varies) != 0 || (is_guarded && !is_always_safe(pile.term))) return 0;
    const id start = parse(pile.start, is_guarded);
    if (start == 0 || dots.size() == max_dots) return 0;
    bool is_known = false;
    for (const dot_product& other : dots) is_known = is_known || other.cell == cell;
    if (!is_known) dots.push(dot);
    return make(g, op::add, type, start, cell);
  }

  // A tile computes a product also where the program would not have.
  constexpr bool is_always_safe(id term) const {
    bool is_safe = true;
    prover proof(g);
    for_each_recalled(g, term, [&](id cell, bool) {
      const container from = g.containers[container_of(g, cell)];
      is_safe = is_safe && (from.is_read_only() || from.kind == role::inout);
      for (int axis = 0; axis < from.rank && is_safe; ++axis)
        is_safe = proof.within(g.item(g[cell].a, axis), g.item(from.extents, axis));
    });
    return is_safe;
  }

  constexpr int anchor_level() const { return g.level_of(g.at(anchor_).value); }

  sdfg& g;
  recaller& memory_;
  id anchor_, keys_;
  level_mask queries_;
};

}  // namespace sdfgxx::detail
