// Where two loops over a row compute the same costly value, as softmax's do, the first leaves it in a private row.
#pragma once

#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/lanes.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

// What a later loop has in common with an earlier one, which has the same counter.
class common_values {
 public:
  constexpr common_values(sdfg& graph, id earlier, id later, const id_set& written)
      : g(graph), earlier_(earlier), later_(later), counter_(graph.at(earlier).value), as_earlier_(graph) {
    for (const id s : g.members(g.at(earlier).body)) note_computed(g.at(s).value);
    for (const id s : g.members(g.at(later).body))
      if (g.at(s).kind == act::read && !written.contains(g.owner(g.at(s).container))) match_read(s);
  }

  // Returns the declarations of the rows, which belong ahead of the earlier loop.
  constexpr list<id> keep() {
    for (const id s : g.members(g.at(later_).body)) {
      const id value = with_rows(g.at(s).value);
      g.at(s).value = value;
    }
    return declarations_;
  }

 private:
  constexpr void note_computed(id n) {
    if (!g[n].data || !computed_.visit(n)) return;
    for (const id operand : {g[n].a, g[n].b, g[n].c}) note_computed(operand);
  }

  constexpr void match_read(id read) {
    const id index = as_earlier_(g.at(read).index);
    for (id s = g.at(earlier_).body; s != 0; s = g.at(s).next)
      if (g.at(s).kind == act::read && g.at(s).container == g.at(read).container && g.at(s).index == index)
        return as_earlier_.replace(g.at(read).result, g.at(s).result);
  }

  constexpr bool is_costly(id n) const {
    const node& own = g[n];
    if (!own.data || own.kind <= op::placeholder || (own.varies & g[counter_].varies) == 0) return false;
    return cost_of(own.kind) >= cost_of(op::exp) || is_costly(own.a) || is_costly(own.b) || is_costly(own.c);
  }

  constexpr id with_rows(id n) {
    if (!is_costly(n)) return n;
    if (kept_[n] != 0) return kept_[n];
    const node own = g[n];
    const id twin = as_earlier_(n);
    if (own.kind != op::tuple && computed_[twin] != 0) {
      kept_.set(n, through_row(twin));
      return kept_[n];
    }
    const id a = with_rows(own.a);
    const id b = with_rows(own.b);
    const id c = with_rows(own.c);
    return a == own.a && b == own.b && c == own.c ? n : remake(g, own, a, b, c);
  }

  constexpr id through_row(id value) {
    const place where = g.at(earlier_).where;
    const int depth = g.level_of(counter_);
    const id cell = g.prepend(counter_, 0), extents = g.prepend(g.count_of(counter_), 0);
    const id row = g.containers.push({role::transient, g[value].type, 1, extents, g.add_text("row"), where, depth});
    declarations_.push(g.add({.kind = act::declare, .container = row, .where = where}));
    const id store = g.add({.kind = act::store, .container = row, .index = cell, .value = value, .where = where});
    g.at(g.members(g.at(earlier_).body).back()).next = store;
    const id read =
        g.add({.kind = act::read, .container = row, .index = cell, .next = g.at(later_).body, .where = where});
    g.at(later_).body = read;
    const id result = g.result_of(read, depth + 1);
    return g.at(read).result = result;
  }

  sdfg& g;
  id earlier_, later_, counter_;
  rewriter as_earlier_;
  id_map computed_, kept_;
  list<id> declarations_;
};

// A short or strided row is better served by vectors across the rows, which an array of its own would rule out.
constexpr bool is_plain_row_loop(sdfg& g, id loop) {
  constexpr int shortest = 32, heaviest = 128;
  if (g.at(loop).kind != act::map || trips_of(g, g.at(loop).value, shortest) < shortest) return false;
  for (id s = g.at(loop).body; s != 0; s = g.at(s).next) {
    const statement own = g.at(s);
    if (!own.is_access() || g[own.value].weight > heaviest) return false;
    if (lane_pattern_of(g, own, g.at(loop).value).cells > reach::contiguous) return false;
  }
  return true;
}

constexpr id keep_rows_in(sdfg& g, id first, bool in_map) {
  const list<id> members = g.members(first);
  list<id> kept;
  for (int i = 0; i < members.size(); ++i) {
    const id earlier = members[i];
    g.change_lists(earlier, [&](id inner) { return keep_rows_in(g, inner, in_map || g.at(earlier).kind == act::map); });
    const bool may_lead = in_map && i + 1 < members.size() && is_plain_row_loop(g, earlier);
    effects between;
    for (int j = i; j < members.size() && may_lead && !between.fixed; ++j) {
      between.add(g, effects_of(g, members[j]));
      if (j > i && g.at(members[j]).value == g.at(earlier).value && is_plain_row_loop(g, members[j]))
        kept.append(common_values(g, earlier, members[j], between.writes).keep());
    }
    kept.push(earlier);
  }
  return g.chain(kept);
}

constexpr void keep_rows(sdfg& g) { g.body = keep_rows_in(g, g.body, false); }

}  // namespace sdfgxx::detail
