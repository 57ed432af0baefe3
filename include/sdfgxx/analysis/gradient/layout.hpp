// Where each statement of a program stands, as far as its adjoint cares.
#pragma once

#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/analysis/gradient/activity.hpp"

namespace sdfgxx::detail {

class program_layout {
 public:
  constexpr program_layout(sdfg& graph, const activity& flow)
      : g(graph), flow_(flow), lists_(graph.statements.size()), homes_(graph.containers.size()) {
    walk(g.body);
  }

  // Lists are known by their first statement.
  constexpr id list_of(id s) const { return lists_[s]; }
  constexpr bool is_at_home(id access) const { return homes_[g.at(access).container] == lists_[access]; }
  constexpr bool is_used_further_in(id read) const { return used_further_in_.contains(read); }
  // Whether the store may replace what another write left.
  constexpr bool may_overwrite(id store) const { return overwriting_.contains(store); }
  // Whether going backward leaves the gradient of the container as it is.
  constexpr bool keeps_gradient(id c) const { return !changing_.contains(c); }

 private:
  constexpr void walk(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement& own = g.at(s);
      lists_[s] = first;
      if (own.kind == act::declare) homes_[own.container] = first;
      for (const call_buffer& buffer : buffers_of(g, own)) written_.insert(buffer.container);
      if (own.kind == act::read) changing_.insert(own.container);
      if (own.is_write() && flow_.is_active(own.container)) add_write(s);
      if (own.kind < act::branch) continue;
      if (own.kind == act::loop) ordered_.push(own.value);
      walk(own.body);
      if (own.kind == act::loop) ordered_.pop();
      if (own.heads != purpose::blocks) walk(own.otherwise);
    }
  }

  constexpr void add_write(id s) {
    const statement& own = g.at(s);
    bool overwrites = written_.contains(own.container);
    for (const id k : ordered_)
      if (own.kind == act::store && !overwrites && g.level_of(k) >= g.containers[own.container].depth)
        overwrites = !meet_only_in_step(g, own.index, own.index, {k, k, g.level_of(k)});
    if (overwrites) overwriting_.insert(s);
    if (overwrites && own.kind == act::store) changing_.insert(own.container);
    written_.insert(own.container);
    for (const id n : flow_.nodes_under(differentiated_value(own)))
      if (const auto read = static_cast<id>(g[n].immediate); g[n].kind == op::result && lists_[read] != lists_[s])
        used_further_in_.insert(read);
  }

  sdfg& g;
  const activity& flow_;
  list<id> lists_, homes_;
  list<id> ordered_;  // The counters of the open loops that are no maps.
  id_set written_, overwriting_, changing_, used_further_in_;
};

}  // namespace sdfgxx::detail
