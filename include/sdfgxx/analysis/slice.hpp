// Which statements are needed for the sake of some others.
#pragma once

#include "sdfgxx/ir/message.hpp"

namespace sdfgxx::detail {

class slice {
 public:
  // Looks no further than `statements`, which is in program order.
  constexpr slice(const sdfg& graph, const list<id>& statements) : g(graph) {
    for (const id s : statements) {
      const statement& own = g.at(s);
      if (parent_[s] == 0) parent_.set(s, outermost);
      if (own.is_write()) {
        earlier_write_.set(s, last_write_[own.container]);
        last_write_.set(own.container, s);
      } else if (own.kind == act::declare) {
        declaration_.set(own.container, s);
      } else if (own.kind >= act::branch) {
        for (const id first : {own.body, own.otherwise})
          for (id inner = first; inner != 0; inner = g.at(inner).next) parent_.set(inner, s);
      }
    }
  }

  constexpr bool has(id s) const { return needed_[s] != 0; }
  constexpr bool declares(id c) const { return declaration_[c] != 0; }
  constexpr int expression_size() const { return expression_size_; }

  constexpr void restart() {
    needed_ = id_map();
    wanted_ = id_map();
    seen_ = id_map();
  }

  constexpr void need(id s) {
    push(s);
    finish();
  }

  constexpr void need_cells(id c) {
    push_writes(c);
    finish();
  }

 private:
  static constexpr id outermost = -1;

  constexpr void push(id s) {
    if (s > 0 && parent_[s] != 0 && needed_.visit(s)) pending_.push(s);
  }

  constexpr void push_writes(id c) {
    if (!wanted_.visit(c)) return;
    for (id s = last_write_[c]; s != 0; s = earlier_write_[s]) push(s);
  }

  // A chain of operations may be deeper than the compiler's limit on recursion, hence the explicit stack.
  constexpr void follow(id formula) {
    if (formula == 0) return;
    for (unseen_.push(formula); !unseen_.empty();) {
      const id n = unseen_.back();
      unseen_.pop();
      const node& own = g[n];
      if (!own.data || !seen_.visit(n)) continue;
      ++expression_size_;
      if (own.kind == op::result) push(static_cast<id>(own.immediate));
      if (own.a != 0) unseen_.push(own.a);
      if (own.b != 0) unseen_.push(own.b);
      if (own.c != 0) unseen_.push(own.c);
    }
  }

  constexpr void finish() {
    while (!pending_.empty()) {
      const id s = pending_.back();
      pending_.pop();
      const statement& own = g.at(s);
      push(parent_[s]);
      follow(own.is_loop() ? g.count_of(own.value) : own.value);
      follow(own.index);
      follow(own.combine);
      if (own.kind == act::jump) push(own.other);
      if (own.kind == act::declare) follow(g.containers[own.container].extents);
      if (own.kind == act::bind || own.kind == act::swap) push(declaration_[own.other]);
      for (const call_buffer& buffer : buffers_of(g, own)) push(declaration_[buffer.container]);
      if (own.container == 0 || own.kind == act::check) continue;
      push(declaration_[own.container]);
      if (own.result != 0 && declares(own.container)) push_writes(own.container);
    }
  }

  const sdfg& g;
  id_map parent_, declaration_, last_write_, earlier_write_;
  id_map needed_, wanted_, seen_;
  list<id> pending_, unseen_;
  int expression_size_ = 0;
};

// The statements that something outside the program could notice, and those that they need.
constexpr slice observable_part(const sdfg& g, const list<id>& statements) {
  slice needed(g, statements);
  for (const id s : statements) {
    const statement& own = g.at(s);
    const bool acts_outside = act::bind <= own.kind && own.kind <= act::jump && own.kind != act::label;
    // Workers move whole elements about, so each field has to stay.
    if (acts_outside || own.stream == stream_use::take || (own.is_write() && !g.containers[own.container].is_scratch()))
      needed.need(s);
  }
  return needed;
}

}  // namespace sdfgxx::detail
