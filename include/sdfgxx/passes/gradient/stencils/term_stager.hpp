// Computes what each addition adds just once, into an array, and moves the additions to a nest of their own.
#pragma once

#include "sdfgxx/analysis/gradient/scatter.hpp"
#include "sdfgxx/passes/gradient/arrays.hpp"
#include "sdfgxx/passes/gradient/tree_copier.hpp"

namespace sdfgxx::detail {

class term_stager {
 public:
  constexpr term_stager(sdfg& graph, const list<id>& band)
      : g(graph),
        band_(band),
        level_(graph.level_of(graph.at(band[0]).value)),
        before_(graph, level_, graph.at(band[0]).where) {
    for (const id map : band) {
      counters_.push(g.at(map).value);
      counts_.push(g.count_of(g.at(map).value));
    }
  }

  constexpr void stage(const list<scatter_site>& sites) {
    builder after(g, level_, g.at(band_[0]).where);
    after.nest(act::map, counts_, [&](const list<id>&) {
      for (const scatter_site& site : sites) {
        const statement own = g.at(site.statement);
        after.accumulate(own.container, own.index, move_out(own.value, site, after));
        g.at(site.statement) = {.next = g.at(site.statement).next};
      }
    });
    after.insert_after(insert_before(g, before_, band_[0]));
  }

 private:
  // Fixed coefficients stay with the addition, so that several can share an array.
  constexpr id move_out(id term, const scatter_site& site, builder& after) {
    const node own = g[term];
    const auto is_fixed = [&](id n) { return (g[n].levels >> level_) == 0; };
    if (!site.is_guarded && own.kind == op::negate) return make(g, op::negate, own.type, move_out(own.a, site, after));
    if (!site.is_guarded && (own.kind == op::multiply || own.kind == op::divide) && is_fixed(own.b))
      return make(g, own.kind, own.type, move_out(own.a, site, after), own.b);
    if (!site.is_guarded && moved_[term] != 0) return moved_[term];
    const folded_array cells(g, before_, own.type, g.containers[g.at(site.statement).container].name, counts_);
    const id index = cells.index(g, counters_);
    builder code(g, level_ + band_.size(), g.at(site.statement).where);
    code.store(cells.container, index, term);
    code.insert_after(site.statement);
    if (site.is_guarded)
      g.at(band_.back()).body = g.add({.kind = act::store,
                                       .container = cells.container,
                                       .index = index,
                                       .value = zero_like(g, term),
                                       .next = g.at(band_.back()).body,
                                       .where = g.at(site.statement).where});
    const id value = after.read(cells.container, index);
    if (!site.is_guarded) moved_.set(term, value);
    return value;
  }

  sdfg& g;
  const list<id>& band_;
  int level_;
  builder before_;
  list<id> counters_, counts_;
  id_map moved_;
};

}  // namespace sdfgxx::detail
