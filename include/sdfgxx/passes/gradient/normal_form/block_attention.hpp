// Attention runs forward as it was written, so that it is tiled as ever and stores no scores. Its adjoint needs them,
// so it is that of a second form, which computes them again for a block of queries at a time.
#pragma once

#include "sdfgxx/analysis/gradient/score_chain.hpp"
#include "sdfgxx/passes/gradient/tree_copier.hpp"

namespace sdfgxx::detail {

class block_writer {
 public:
  constexpr block_writer(sdfg& graph, const score_chain& chain, int depth)
      : g(graph), chain_(chain), code_(graph, depth, graph.at(chain.statements.back()).where), copier_(graph, code_) {}

  constexpr id write() {
    const id queries = chain_.counts.back(), size = g.integer(g.tile_limit != 0 ? g.tile_limit : queries_at_once);
    code_.nest(act::map, {chain_.counts.begin(), chain_.counts.size() - 1}, [&](const list<id>& heads) {
      code_.loop(act::loop, parts_of(g, queries, size), [&](id block) {
        heads_ = heads;
        first_query_ = product_of(g, block, size);
        queries_ = sealed_extreme(g, op::min, size, difference_of(g, queries, first_query_));
        for (const id c : chain_.arrays) declare(c);
        for (const id s : chain_.statements) copy_nest(s, 0);
      });
    });
    return code_.close();
  }

 private:
  static constexpr int queries_at_once = 96;

  constexpr void declare(id c) {
    const container own = g.containers[c];
    copier_.renamed.set(c, code_.declare(own.type, own.name, g.prepend(queries_, without_rows(own.extents))));
    g.containers[copier_.renamed[c]].stays_stored = true;
  }

  constexpr id without_rows(id tuple) const {
    for (int i = 0; i < chain_.counts.size(); ++i) tuple = g[tuple].b;
    return tuple;
  }

  constexpr void copy_nest(id map, int position) {
    const statement own = g.at(map);
    if (position < heads_.size()) {
      copier_.rewrite.replace(own.value, heads_[position]);
      return copy_nest(own.body, position + 1);
    }
    code_.loop(act::map, queries_, [&](id query) {
      query_ = query;
      copier_.rewrite.replace(own.value, sum_of(g, first_query_, query));
      copy_list(own.body);
    });
  }

  constexpr void copy_list(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      statement own = g.at(s);
      if (!own.is_access() || !chain_.arrays.contains(own.container)) {
        copier_.copy(s, [this](id inner) { copy_list(inner); });
        continue;
      }
      own.index = g.prepend(query_, copier_.rewrite(without_rows(own.index)));
      copier_.add(own);
    }
  }

  sdfg& g;
  const score_chain& chain_;
  builder code_;
  tree_copier copier_;
  list<id> heads_;
  id first_query_ = 0, queries_ = 0, query_ = 0;
};

// Both forms become the sides of one branch, where the last statement of the chain was.
constexpr void join_forms(sdfg& g, const score_chain& chain, int depth) {
  const id last = chain.statements.back(), blocked = block_writer(g, chain, depth).write();
  const statement old = g.at(last);
  builder written(g, depth, old.where);
  for (const list<id>* part : {&chain.declarations, &chain.statements}) {
    for (const id s : *part) {
      written.move_to(g.at(s).where);
      written.add(g.at(s));
      g.at(s) = {.next = g.at(s).next};
    }
  }
  const id whole = written.close();
  g.at(last) = {.kind = act::branch,
                .value = g.truth(true),
                .next = old.next,
                .body = blocked,
                .otherwise = whole,
                .heads = purpose::blocks,
                .where = old.where};
}

constexpr void block_attention(sdfg& g) {
  const list<id> sites = product_sites(g);
  if (sites.size() < 2) return;
  const provenance versions(g);
  list<score_chain> chains;
  id_set taken;
  for (const id site : sites) {
    const score_chain found = score_chain_finder(g, versions, site).find();
    bool is_free = !found.statements.empty();
    for (const id s : found.statements) is_free = is_free && !taken.contains(s);
    if (!is_free) continue;
    for (const id s : found.statements) taken.insert(s);
    chains.push(found);
  }
  for (const score_chain& chain : chains) join_forms(g, chain, g.level_of(g.at(chain.statements[0]).value));
}

}  // namespace sdfgxx::detail
