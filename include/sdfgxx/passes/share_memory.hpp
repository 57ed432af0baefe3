// Gives each transient a block of the workspace. Those whose lives do not overlap get the same one.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

class memory_planner {
 public:
  constexpr explicit memory_planner(sdfg& graph) : g(graph) {}

  // Workers have blocks of their own, so a map numbers them afresh.
  constexpr id plan_list(id first, bool in_map) {
    const list<id> members = declare_late(g.members(first));
    id_map last_use;
    bool has_cycle = false;
    for (int i = 0; i < members.size(); ++i) {
      has_cycle = has_cycle || g.at(members[i]).backward;
      for (const id s : g.tree(members[i]))
        if (g.at(s).container != 0) last_use.set(g.at(s).container, i);
    }
    list<id> live;
    for (int i = 0; i < members.size(); ++i) {
      const statement own = g.at(members[i]);
      if (own.kind == act::declare && needs_block(own.container)) {
        g.containers[own.container].block = take(in_map, may_share(own.container));
        if (may_share(own.container)) live.push(own.container);
      }
      g.change_lists(members[i], [&](id inner) { return plan_list(inner, in_map || own.kind == act::map); });
      int kept = 0;
      for (const id c : live) {
        const bool is_over = i + 1 == members.size() || (!has_cycle && last_use[c] <= i);
        is_over ? void(pool_for(in_map).unused.push(g.containers[c].block)) : void(live[kept++] = c);
      }
      live.truncate(kept);
    }
    return g.chain(members);
  }

 private:
  struct pool {
    list<int> unused;
    int blocks = 0;
  };

  constexpr pool& pool_for(bool in_map) { return in_map ? of_workers_ : of_host_; }

  constexpr bool needs_block(id c) const {
    const container& own = g.containers[c];
    return own.kind == role::transient && (own.rank > 0 || own.persistent);
  }

  constexpr bool may_share(id c) const {
    return g.containers[c].is_scratch() && !(g.for_gpu && g.containers[c].storage == storage::pinned);
  }

  constexpr int take(bool in_map, bool may_reuse) {
    list<int>& unused = pool_for(in_map).unused;
    if (unused.empty() || !may_reuse) return pool_for(in_map).blocks++;
    const int block = unused.back();
    unused.pop();
    return block;
  }

  // A life starts at the declaration, so each moves down to its first use, though not past a label or a jump.
  constexpr list<id> declare_late(const list<id>& members) const {
    list<id> moved, waiting;
    id_map declaration;
    for (const id member : members) {
      const statement& own = g.at(member);
      if (own.kind == act::declare && g.containers[own.container].is_scratch() && needs_block(own.container)) {
        declaration.set(own.container, member);
        waiting.push(own.container);
        continue;
      }
      const auto place_now = [&](id c) {
        if (c != 0 && declaration[c] != 0) moved.push(declaration[c]);
        if (c != 0) declaration.set(c, 0);
      };
      for (const id s : g.tree(member)) {
        place_now(g.at(s).container);
        if (g.at(s).kind != act::jump && g.at(s).kind != act::label) continue;
        if (g.at(s).kind == act::label ? s != member : !members.contains(g.at(s).other)) continue;
        for (const id c : waiting) place_now(c);
      }
      moved.push(member);
    }
    return moved;
  }

  sdfg& g;
  pool of_host_, of_workers_;
};

constexpr void share_memory(sdfg& g) { g.body = memory_planner(g).plan_list(g.body, false); }

}  // namespace sdfgxx::detail
