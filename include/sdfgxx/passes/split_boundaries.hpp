// Splits rows whose indices are clamped, wrapped or guarded into an interior that is free of all that, and thin edges.
#pragma once

#include "sdfgxx/analysis/room.hpp"
#include "sdfgxx/analysis/split_row.hpp"
#include "sdfgxx/passes/remove_dead_code.hpp"
#include "sdfgxx/passes/settled_copier.hpp"
#include "sdfgxx/passes/simplify.hpp"

namespace sdfgxx::detail {

class boundary_splitter {
 public:
  constexpr explicit boundary_splitter(sdfg& graph) : g(graph), points_(graph) {}

  constexpr void run() {
    room_ = room_to_grow(g);
    split_in(g.body);
    if (has_split_) remove_dead_code(g);
  }

 private:
  static constexpr int64_t longest_window = 12;
  // Edges run in scalar code, so a row is left whole unless its interior is this many times as long.
  static constexpr int least_proportion = 4;

  // A row is a long map with no other inside. Returns whether the list holds any long map.
  constexpr bool split_in(id first) {
    bool has_rows = false;
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement own = g.at(s);
      if (own.kind < act::branch || (own.kind == act::map && has_own_kernel(s))) continue;
      const bool is_long = own.is_loop() && points_.enter(own.value, false) > (g.tile_limit != 0 ? 0 : longest_window);
      const bool in_body = split_in(own.body), inner_rows = split_in(own.otherwise) || in_body;
      const bool is_row = own.kind == act::map && is_long && !inner_rows && !points_.is_window(own.value);
      if (is_row && own.heads == purpose::none) split(s);
      has_rows = has_rows || inner_rows || is_row;
    }
    return has_rows;
  }

  constexpr bool has_own_kernel(id map) const {
    if (g.at(map).heads == purpose::columns) return true;
    if (!g.has_products) return false;
    for (const id s : g.tree(map))
      if (g.at(s).heads == purpose::product) return true;
    return false;
  }

  constexpr bool may_be_copied(const list<id>& body) const {
    for (const id s : body) {
      const statement& own = g.at(s);
      if (own.kind == act::declare && !g.containers[own.container].is_variable()) return false;
      if ((act::measure <= own.kind && own.kind <= act::jump && own.kind != act::check) || own.kind == act::repeat)
        return false;
    }
    return plan_size_of(g, body) <= room_;
  }

  constexpr bool has_costly_choice(const list<id>& body, int level) const {
    list<id> unseen;
    id_map seen;
    for (const id s : body) {
      if (g.at(s).heads == purpose::second_row) continue;
      unseen.push(g.at(s).index);
      unseen.push(g.at(s).is_loop() ? g.count_of(g.at(s).value) : g.at(s).value);
    }
    while (!unseen.empty()) {
      const id n = unseen.back();
      unseen.pop();
      const node& own = g[n];
      if (own.varies == 0 || own.weight == 1 || is_fixed_index(own, level) || !seen.visit(n)) continue;
      if (is_index_choice(g, own)) return true;
      for (const id operand : {own.a, own.b, own.c})
        if (operand != 0) unseen.push(operand);
    }
    return false;
  }

  constexpr void split(id map) {
    const statement own = g.at(map);
    const id counter = own.value, count = g.count_of(counter);
    const int depth = g.level_of(counter) + 1;
    const list<id> body = g.everything(own.body);
    if (!has_costly_choice(body, depth - 1) || !may_be_copied(body)) return;
    points_.enter(counter, true);
    interior_finder finder(g, points_, counter);
    if (!finder.is_moderate(count)) return;
    const id interior = settled_copier(g, finder).copy_list(own.body, depth);
    if (!finder.has_settled) return;

    const id first = finder.first(), end = finder.end(), length = difference_of(g, end, first);
    const id thickness = scaled(g, difference_of(g, count, length), g.tile_limit != 0 ? 0 : least_proportion);
    finder.may_bound_row = false;
    const id edges = length == count ? 0 : settled_copier(g, finder).copy_list(own.body, depth);
    const id is_usual = both(g, finder.condition(), is_at_most(g, thickness, length));
    if (g.is_constant(is_usual, 0)) return;

    const id is_inside = both(g, is_at_most(g, first, counter), is_less(g, counter, end));
    statement inner{.kind = act::branch, .value = is_inside, .where = own.where};
    inner.body = simplifier(g).simplify_list(interior, depth);
    inner.otherwise = simplifier(g).simplify_list(edges, depth);
    const id outer = g.add({.kind = act::branch,
                            .index = g.prepend(first, g.prepend(end, 0)),
                            .value = is_usual,
                            .body = g.add(inner),
                            .otherwise = own.body,
                            .heads = purpose::split_row,
                            .where = own.where});
    g.at(map).body = outer;
    g.notes.push({verdict::split, map});
    room_ -= plan_size_of(g, body);
    has_split_ = true;
  }

  sdfg& g;
  typical_points points_;
  int room_ = 0;
  bool has_split_ = false;
};

constexpr void find_index_choices(sdfg& g) {
  for (const node& n : g.nodes)
    if (n.kind >= op::remainder && is_index_choice(g, n)) return void(g.has_index_choices = true);
}

constexpr void split_boundaries(sdfg& g) {
  if (g.has_index_choices) boundary_splitter(g).run();
}

}  // namespace sdfgxx::detail
