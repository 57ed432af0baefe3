// Drops the statements and expressions that nothing leads to. Every later stage copies the graph, so they would cost
// there.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"
#include "sdfgxx/passes/transcriber.hpp"

namespace sdfgxx::detail {

class compactor {
 public:
  constexpr compactor(const sdfg& from, sdfg& to) : old_(from), g(to), copy_(from, to) {}

  constexpr void write() {
    // What a transient that is not declared any more was sized by may be gone.
    for (container& c : g.containers) {
      if (old_[c.extents].data || old_[c.extents].levels != 0) c.rank = c.extents = 0;
      c.extents = copy_(c.extents);
      c.persistent = false;
    }
    for (equation& e : g.equations) {
      e.factor = copy_(e.factor);
      e.rest = copy_(e.rest);
    }
    g.body = write_list(old_.body, 0);
    g.openings = write_list(old_.openings, 0);
    is_in_body_ = false;
    g.preconditions = write_list(old_.preconditions, 0);
  }

 private:
  constexpr id label_for(id old) {
    if (labels_[old] == 0) labels_.set(old, g.add(old_.at(old)));
    return labels_[old];
  }

  constexpr id write_list(id first, int depth) {
    list<id> written;
    for (id s = first; s != 0; s = old_.at(s).next)
      if (old_.at(s).kind != act::none)
        written.push(is_in_body_ && old_.at(s).kind == act::label ? label_for(s) : write_statement(s, depth));
    return g.chain(written);
  }

  // Among the preconditions, a jump and its label only have to name the same number.
  constexpr id write_statement(id old, int depth) {
    statement own = old_.at(old);
    for (id* formula : {&own.index, &own.value, &own.combine}) *formula = copy_(*formula);
    if (own.kind == act::jump && is_in_body_) own.other = label_for(own.other);
    if (own.kind == act::declare) {
      g.containers[own.container] = old_.containers[own.container];
      g.containers[own.container].extents = copy_(old_.containers[own.container].extents);
    }
    const id s = g.add(own);
    if (own.result != 0) {
      g.at(s).result = g.result_of(s, depth);
      copy_.rename(own.result, g.at(s).result);
    }
    g.change_lists(s, [&](id inner) { return write_list(inner, depth + (own.is_loop() ? 1 : 0)); });
    return s;
  }

  const sdfg& old_;
  sdfg& g;
  transcriber copy_;
  id_map labels_;
  bool is_in_body_ = true;
};

constexpr void compact(sdfg& g) {
  const sdfg old = g;
  g.nodes = list<node>(1);
  g.buckets = list<id>(256);
  g.statements = list<statement>(1);
  compactor(old, g).write();
}

}  // namespace sdfgxx::detail
