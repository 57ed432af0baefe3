// Drops the statements and expressions that nothing leads to. Every later stage copies the graph, so they would cost
// there.
#pragma once

#include "sdfgxx/passes/graph_copier.hpp"

namespace sdfgxx::detail {

class compactor : graph_copier {
 public:
  constexpr explicit compactor(sdfg& graph) : graph_copier(graph) {}

  constexpr void write() {
    // What a transient that is not declared any more was sized by may be gone.
    for (container& c : g.containers) {
      if (old_[c.extents].data || old_[c.extents].levels != 0) c.rank = c.extents = 0;
      c.extents = copy_(c.extents);
      c.persistent = false;
    }
    copy_equations();
    g.body = write_list(old_.body, 0);
    g.openings = write_list(old_.openings, 0);
    is_in_body_ = false;
    g.preconditions = write_list(old_.preconditions, 0);
  }

 private:
  constexpr id write_list(id first, int depth) {
    list<id> written;
    for (id s = first; s != 0; s = old_.at(s).next)
      if (old_.at(s).kind != act::none)
        written.push(is_in_body_ && old_.at(s).kind == act::label ? label_for(s) : write_statement(s, depth));
    return g.chain(written);
  }

  // Among the preconditions, a jump and its label only have to name the same number.
  constexpr id write_statement(id old, int depth) {
    if (const id c = old_.at(old).container; old_.at(old).kind == act::declare) g.containers[c] = old_.containers[c];
    statement own = with_new_formulas(old_.at(old));
    if (own.kind == act::jump && is_in_body_) own.other = label_for(own.other);
    const id s = add(own, depth);
    if (own.result != 0) copy_.rename(own.result, g.at(s).result);
    g.change_lists(s, [&](id inner) { return write_list(inner, depth + (own.is_loop() ? 1 : 0)); });
    return s;
  }

  bool is_in_body_ = true;
};

constexpr void compact(sdfg& g) { compactor(g).write(); }

}  // namespace sdfgxx::detail
