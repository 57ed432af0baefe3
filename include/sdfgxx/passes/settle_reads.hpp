// A read is at first taken to change with every loop around it. This keeps only the loops that move its index or write
// its container, so that a value from outside a vector loop is known to be the same in every lane.
#pragma once

#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

class read_settler {
 public:
  constexpr explicit read_settler(sdfg& graph) : g(graph), rewrite_(graph), written_in_(graph.containers.size()) {}

  constexpr void settle_list(id first, int depth) {
    for (id s = first; s != 0; s = g.at(s).next) {
      if (changed_) rewrite_.update_own(s, depth);
      if (g.at(s).result != 0 && g.at(s).kind != act::accumulate) settle(s);
      if (g.at(s).is_loop()) settle_loop(s, depth);
      if (g.at(s).kind != act::branch) continue;
      settle_list(g.at(s).body, depth);
      settle_list(g.at(s).otherwise, depth);
    }
  }

 private:
  constexpr void settle_loop(id loop, int depth) {
    list<id> written;
    for (const id s : g.everything(g.at(loop).body)) {
      const statement& own = g.at(s);
      if (own.container != 0 && own.result != 0 && own.kind != act::accumulate) continue;
      if (own.container != 0 && own.kind != act::check) written.push(g.owner(own.container));
    }
    for (const id owner : written) written_in_[owner] |= level_bit(depth);
    settle_list(g.at(loop).body, depth + 1);
    for (const id owner : written) written_in_[owner] &= ~level_bit(depth);
  }

  constexpr void settle(id s) {
    const id old = g.at(s).result;
    node settled = g[old];
    settled.varies = g[g.at(s).index].varies | written_in_[g.owner(g.at(s).container)];
    if (settled.varies == g[old].varies) return;
    const id result = g.intern(settled);
    g.at(s).result = result;
    rewrite_.replace(old, result);
    changed_ = true;
  }

  sdfg& g;
  rewriter rewrite_;
  list<level_mask> written_in_;  // By owner: the open loops that write, declare or bind it.
  bool changed_ = false;
};

constexpr void settle_reads(sdfg& g) { read_settler(g).settle_list(g.body, 0); }

}  // namespace sdfgxx::detail
