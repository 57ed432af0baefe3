// Which of the statements outside maps belong on a device, and which values the host must have for itself.
#pragma once

#include "sdfgxx/analysis/gpu/contention.hpp"
#include "sdfgxx/analysis/gpu/storage.hpp"

namespace sdfgxx::detail {

// Collects the results that formulas use.
struct result_uses {
  id_map seen{};
  list<id> results{};

  constexpr bool has(id result) const { return seen[result] != 0; }

  // A chain of operations may be deeper than the compiler's limit on recursion, hence the explicit stack.
  constexpr void add(const sdfg& g, id formula) {
    if (!g[formula].data) return;
    for (list<id> unseen(&formula, 1); !unseen.empty();) {
      const id n = unseen.back();
      unseen.pop();
      if (!seen.visit(n)) continue;
      const node& own = g[n];
      if (own.kind == op::result) results.push(n);
      for (const id operand : {own.a, own.b, own.c})
        if (g[operand].data) unseen.push(operand);
    }
  }

  constexpr void add(const sdfg& g, const statement& s) {
    add(g, s.is_loop() ? g.count_of(s.value) : s.value);
    add(g, s.index);
    add(g, s.combine);
    if (s.kind == act::declare) add(g, g.containers[s.container].extents);
  }
};

class sides {
 public:
  constexpr explicit sides(sdfg& graph) : g(graph) {
    // A loop that moves to the device takes the variables that it writes along, and they may take more loops.
    while (move_variables(g.body)) {
    }
    find_needs(g.body);
  }

  constexpr bool host_needs(id result) const { return needs_.has(result); }
  constexpr void need(id result) { needs_.add(g, result); }

  // A write to the device's memory, or control flow that uses that memory and needs nothing of the host.
  constexpr bool runs_on_device(id s) const {
    const statement& own = g.at(s);
    if (own.kind < act::branch) return own.is_write() && lies_on_device(g.containers[own.container]);
    bool uses_device = false;
    for (const id inner : g.tree(s)) {
      const statement& part = g.at(inner);
      const container& c = g.containers[part.container];
      const bool is_hosts = part.kind == act::map || part.kind == act::call || part.kind == act::bind ||
                            part.kind == act::swap || (part.kind == act::declare && !c.is_variable());
      if (is_hosts) return false;
      uses_device = uses_device || (part.is_access() && lies_on_device(c));
    }
    return uses_device && exits_of(g, s).empty();
  }

 private:
  constexpr bool move_variables(id first) {
    bool any = false;
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement& own = g.at(s);
      if (own.kind < act::branch) continue;
      if (own.kind != act::map && !runs_on_device(s)) {
        any = move_variables(own.body) || any;
        any = move_variables(own.otherwise) || any;
        continue;
      }
      id_set declared;
      for (const id inner : g.tree(s)) {
        const id c = g.at(inner).container;
        if (g.at(inner).kind == act::declare) declared.insert(c);
        if (!g.at(inner).is_write() || declared.contains(c) || lies_on_device(g.containers[c])) continue;
        any = g.containers[c].on_device = true;
      }
    }
    return any;
  }

  // The host sizes the grid of a kernel and the arrays of its teams.
  constexpr void find_needs_of_kernel(id map) {
    for (const id range : gpu_band_of(g, map)) needs_.add(g, g.at(range));
    for (const id s : g.tree(map))
      if (g.at(s).kind == act::declare) needs_.add(g, g.at(s));
  }

  // Backwards, since the host needs the index of a read only if it needs its result.
  constexpr void find_needs(id first) {
    const list<id> members = g.members(first);
    for (int i = members.size() - 1; i >= 0; --i) {
      const statement& own = g.at(members[i]);
      if (own.kind == act::map) find_needs_of_kernel(members[i]);
      if (own.kind == act::map || runs_on_device(members[i])) continue;
      find_needs(own.body);
      find_needs(own.otherwise);
      if (own.kind != act::read || host_needs(own.result)) needs_.add(g, own);
    }
  }

  sdfg& g;
  result_uses needs_;
};

}  // namespace sdfgxx::detail
