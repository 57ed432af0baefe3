// Sums and products of 16-bit floats accumulate in float: a loop that piles terms onto a cell works on a float copy of
// the container, which is rounded back once. This is meaning, not optimisation, so every target gets it.
#pragma once

#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/ir/operators.hpp"
#include "sdfgxx/ir/rewriter.hpp"
#include "sdfgxx/passes/whole_arrays.hpp"

namespace sdfgxx::detail {

class accumulator_widener {
 public:
  constexpr explicit accumulator_widener(sdfg& graph) : g(graph) {}

  constexpr id widen_list(id first, int depth) {
    list<id> result;
    for (const id s : g.members(first)) {
      list<id> narrow, after;
      if (g.at(s).is_loop()) find_piles(s, depth, list<id>(), narrow);
      for (const id c : narrow) {
        container wide = g.containers[c];
        wide = {.type = scalar::f32,
                .rank = wide.rank,
                .extents = wide.extents,
                .name = wide.name,
                .where = wide.where,
                .depth = depth,
                .column_major = wide.column_major};
        const id copy = g.containers.push(wide);
        result.push(g.add({.kind = act::declare, .container = copy, .where = wide.where}));
        result.append(copying(copy, c, depth));
        redirect(s, c, copy, depth);
        round_before_exits(s, exits_of(g, s), c, copy, depth);
        after.append(copying(c, copy, depth));
      }
      const int map = g.at(s).kind == act::map ? 1 : 0;
      maps_ += map;
      g.change_lists(s, [&](id inner) { return widen_list(inner, depth + (g.at(s).is_loop() ? 1 : 0)); });
      maps_ -= map;
      result.push(s);
      result.append(after);
    }
    return g.chain(result);
  }

 private:
  // The arithmetic of a narrow sum or product, or none.
  constexpr op piling(const statement& s) {
    const scalar type = g.containers[s.container].type;
    if (s.kind != act::accumulate || !is_narrow_real(type)) return op::none;
    for (const op kind : {op::add, op::multiply})
      if (s.combine == operator_for(g, kind, type)) return kind;
    return op::none;
  }

  constexpr void find_piles(id s, int depth, list<id> counters, list<id>& found) {
    const statement own = g.at(s);
    if (own.is_loop()) counters.push(own.value);
    for (const id first : {own.body, own.otherwise})
      for (id inner = first; inner != 0; inner = g.at(inner).next) find_piles(inner, depth, counters, found);
    const container target = g.containers[own.container];
    if (piling(own) == op::none || target.depth > depth || (maps_ > 0 && target.depth != depth)) return;
    for (const id k : counters)
      if (!meet_only_in_step(g, own.index, own.index, {k, k, g.level_of(k)}) && !found.contains(own.container))
        target.group != 0 ? g.report(fault::narrow_sum_by_reference, own.where, target.name)
                          : void(found.push(own.container));
  }

  constexpr list<id> copying(id to, id from, int depth) {
    builder code(g, depth, g.containers[from].where);
    copy_cells(g, code, to, from);
    return g.members(code.close());
  }

  // A jump out of the loop passes by the copy that follows it.
  constexpr void round_before_exits(id s, const list<id>& exits, id narrow, id wide, int depth) {
    if (exits.empty()) return;
    if (g.at(s).is_loop()) ++depth;
    g.change_lists(s, [&](id first) {
      list<id> result;
      for (const id inner : g.members(first)) {
        round_before_exits(inner, exits, narrow, wide, depth);
        const bool leaves = g.at(inner).kind == act::jump && exits.contains(g.at(inner).other);
        if (leaves) result.append(copying(narrow, wide, depth));
        result.push(inner);
      }
      return g.chain(result);
    });
  }

  constexpr void redirect(id loop, id narrow, id wide, int depth) {
    const scalar type = g.containers[narrow].type;
    rewriter rewrite(g);
    for (const id s : g.tree(loop)) {
      const statement own = g.at(s);
      if (!own.is_access() || own.container != narrow) continue;
      const op kind = piling(own);
      g.at(s).container = wide;
      if (own.value != 0) g.at(s).value = cast_to(g, scalar::f32, own.value);
      if (own.combine != 0)
        g.at(s).combine = kind != op::none ? operator_for(g, kind, scalar::f32) : in_float(own.combine);
      if (own.result == 0) continue;
      g.at(s).result = g.result_of(s, static_cast<int>(std::bit_width(g[own.result].levels)));
      rewrite.replace(own.result, cast_to(g, type, g.at(s).result));
    }
    rewrite.update(loop, depth);
  }

  constexpr id in_float(id combine) {
    rewriter rewrite(g);
    const scalar type = g[combine].type;
    for (const int side : {0, 1}) {
      const id narrow = g.placeholder(side, type);
      rewrite.replace(narrow, cast_to(g, type, g.placeholder(side, scalar::f32)));
    }
    return cast_to(g, scalar::f32, rewrite(combine));
  }

  sdfg& g;
  int maps_ = 0;  // Around the present list. Their other iterations may use the rest of a container.
};

constexpr void widen_accumulators(sdfg& g) {
  bool any = false;
  for (const container& c : g.containers) any = any || is_narrow_real(c.type);
  if (any) g.body = accumulator_widener(g).widen_list(g.body, 0);
}

}  // namespace sdfgxx::detail
