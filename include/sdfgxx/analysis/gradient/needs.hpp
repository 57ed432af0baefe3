// Which reads the adjoint of a statement needs the values of. That of a linear statement needs none.
#pragma once

#include "sdfgxx/analysis/gradient/activity.hpp"

namespace sdfgxx::detail {

// Whether the derivative by one operand does not depend on that operand.
constexpr bool is_linear(op kind) {
  return (op::cast <= kind && kind <= op::multiply) || (op::complex <= kind && kind <= op::imag);
}

class adjoint_needs {
 public:
  constexpr adjoint_needs(const sdfg& graph, const activity& flow, const list<id>& statements) : g(graph) {
    for (const id s : statements) add_own_needs(g.at(s), flow);
    // The statement may have to be run again to get them.
    for (bool changed = true; changed;) {
      changed = false;
      for (int i = statements.size() - 1; i >= 0; --i) {
        const statement& own = g.at(statements[i]);
        if (!own.is_write() || !containers_.contains(own.container) || !writes_.visit(statements[i])) continue;
        for (const id formula : {own.index, own.value, own.combine}) need(formula);
        changed = true;
      }
    }
  }

  constexpr bool has(const statement& read) const { return seen_[read.result] != 0; }

 private:
  constexpr void add_own_needs(const statement& s, const activity& flow) {
    if (s.kind == act::declare) need(g.containers[s.container].extents);
    if (s.kind >= act::branch) need(s.is_loop() ? g.count_of(s.value) : s.value);
    if (s.kind >= act::branch || s.kind == act::call || flow.is_active(s.container)) need(s.index);
    if (s.is_loop() && s.other != 0) need(g.at(s.other).result);
    for (const call_buffer& buffer : buffers_of(g, s))
      if (s.sends == message::alltoallv && is_integer(g.containers[buffer.container].type))
        containers_.insert(buffer.container);
    if (!s.is_write() || !flow.is_active(s.container)) return;
    for (const id n : flow.nodes_under(differentiated_value(s))) {
      const node& own = g[n];
      if (own.kind == op::multiply || own.kind == op::divide) {
        if (flow.is_active_node(own.a)) need(own.b);
        if (flow.is_active_node(own.b)) need(own.kind == op::divide ? n : own.a);
      } else if (own.kind == op::select) {
        need(own.a);
      } else if (own.kind > op::placeholder && !is_linear(own.kind)) {
        need(n);
      }
    }
  }

  constexpr void need(id formula) {
    for (unseen_.push(formula); !unseen_.empty();) {
      const id n = unseen_.back();
      unseen_.pop();
      const node& own = g[n];
      if (!own.data || !seen_.visit(n)) continue;
      if (own.kind == op::result) {
        const statement& read = g.at(static_cast<id>(own.immediate));
        containers_.insert(read.container);
        unseen_.push(read.index);
      }
      for (const id operand : {own.a, own.b, own.c})
        if (operand != 0) unseen_.push(operand);
    }
  }

  const sdfg& g;
  id_map seen_, writes_;
  id_set containers_;
  list<id> unseen_;
};

}  // namespace sdfgxx::detail
