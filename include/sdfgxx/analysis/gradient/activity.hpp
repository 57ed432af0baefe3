// What a gradient flows through: whatever depends on a named argument, and has a say in a floating-point result.
#pragma once

#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

// The operands that a node has a derivative by.
constexpr list<id> smooth_operands(const expressions& e, id n) {
  const node& own = e[n];
  list<id> operands;
  if (is_integer(own.type) || own.kind <= op::placeholder || (op::floor <= own.kind && own.kind <= op::round))
    return operands;
  if (own.kind == op::tasklet) return e.items(own.a);
  if (own.kind != op::select) operands.push(own.a);
  if (own.b != 0 && own.kind != op::copysign) operands.push(own.b);
  if (own.c != 0) operands.push(own.c);
  return operands;
}

// The container that a leaf was read from, or none.
constexpr id source_of_leaf(const sdfg& g, id n) {
  const auto own = static_cast<id>(g[n].immediate);
  return g[n].kind == op::result ? g.at(own).container : g[n].kind == op::parameter ? own : 0;
}

// What a write is differentiated as. A store may name another formula than its value: see normal_form/extremes.hpp.
constexpr id differentiated_value(const statement& write) {
  return write.kind == act::store && write.combine != 0 ? write.combine : write.value;
}

// The container behind a buffer of a call. g.call gets references.
constexpr id viewed_by(const sdfg& g, id buffer) {
  for (id s = 1; g.containers[buffer].is_for_call && s < g.statements.size(); ++s)
    if (g.at(s).kind == act::bind && g.at(s).container == buffer) return g.at(s).other;
  return buffer;
}

class activity {
 public:
  constexpr explicit activity(const sdfg& graph)
      : g(graph), varied_(graph.containers.size()), useful_(graph.containers.size()), nodes_(graph.nodes.size()) {
    int order = INT8_MAX;
    for (const container& c : g.containers)
      if (c.order != 0 && c.order < order) order = c.order;
    for (id c = 1; c < g.containers.size(); ++c)
      if (g.containers[c].order == order) add_argument(c);
    for (const id s : g.everything(g.body)) add_flows(g.at(s));
    spread();
    for (id n = 1; n < nodes_.size(); ++n) nodes_[n] = reaches_active_leaf(n);
  }

  list<id> seeds, results;  // The arguments that this gradient adds.

  constexpr bool is_varied(id c) const { return c < varied_.size() && varied_[c]; }
  constexpr bool is_active(id c) const { return is_varied(c) && useful_[c]; }
  constexpr bool is_active_node(id n) const { return n < nodes_.size() && nodes_[n]; }

  // The active nodes under `root`, each before its operands.
  constexpr list<id> nodes_under(id root) const {
    list<id> finished, path;  // On the path, negative once its operands are there too.
    id_map seen;
    if (is_active_node(root)) path.push(root);
    while (!path.empty()) {
      const id n = path.back();
      if (n > 0 && seen.visit(n)) {
        path.back() = -n;
        for (const id operand : smooth_operands(g, n))
          if (nodes_[operand]) path.push(operand);
        continue;
      }
      if (n < 0) finished.push(-n);
      path.pop();
    }
    list<id> ordered;
    for (; !finished.empty(); finished.pop()) ordered.push(finished.back());
    return ordered;
  }

 private:
  struct flow {
    id from = 0, to = 0;
  };

  // Stands for all that is on its way from a send to a receive.
  static constexpr id in_transit = 0;

  constexpr void add_argument(id c) {
    const bool is_seed = g.containers[c].kind == role::input;
    (is_seed ? seeds : results).push(c);
    (is_seed ? useful_ : varied_)[g.containers[c].gradient_of] = true;
  }

  constexpr void add_flows(const statement& s) {
    if (s.kind == act::call) return add_call(s);
    if (!s.is_write() || is_integer(g.containers[s.container].type) || s.ties == tie_rule::none) return;
    id_map seen;
    list<id> unseen;
    unseen.push(differentiated_value(s));
    if (s.kind == act::accumulate) unseen.push(s.combine);
    while (!unseen.empty()) {
      const id n = unseen.back();
      unseen.pop();
      if (is_integer(g[n].type) || !seen.visit(n)) continue;
      if (const id c = source_of_leaf(g, n)) flows_.push({c, s.container});
      unseen.append(smooth_operands(g, n));
    }
  }

  // Both ends of a message must be reversed or neither, so the buffers of all sends and receives stand or fall
  // together.
  constexpr void add_call(const statement& s) {
    list<call_buffer> buffers;
    for (const call_buffer& buffer : buffers_of(g, s))
      if (!is_integer(g.containers[buffer.container].type)) buffers.push(buffer);
    for (const call_buffer& from : buffers) {
      if (is_between_peers(s.sends)) {
        flows_.push({from.container, in_transit});
        flows_.push({in_transit, from.container});
      }
      for (const call_buffer& to : buffers)
        if (to.is_written) flows_.push({viewed_by(g, from.container), viewed_by(g, to.container)});
    }
  }

  constexpr void spread() {
    for (bool changed = true; changed;) {
      changed = false;
      for (int i = 0; i < flows_.size(); ++i) {
        const flow ahead = flows_[i], back = flows_[flows_.size() - 1 - i];
        if (varied_[ahead.from] && !varied_[ahead.to]) changed = varied_[ahead.to] = true;
        if (useful_[back.to] && !useful_[back.from]) changed = useful_[back.from] = true;
      }
    }
  }

  constexpr bool reaches_active_leaf(id n) const {
    if (is_integer(g[n].type)) return false;
    if (const id c = source_of_leaf(g, n)) return is_active(c);
    for (const id operand : smooth_operands(g, n))
      if (nodes_[operand]) return true;
    return false;
  }

  const sdfg& g;
  list<bool> varied_, useful_, nodes_;
  list<flow> flows_;
};

}  // namespace sdfgxx::detail
