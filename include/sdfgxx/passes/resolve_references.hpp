// Answers beforehand what need not be asked of a reference while the call runs.
#pragma once

#include "sdfgxx/ir/rewriter.hpp"
#include "sdfgxx/support/array_state.hpp"

namespace sdfgxx::detail {

// Where a reference can only ever have one shape, its extents are that shape.
constexpr void resolve_references(sdfg& g) {
  const list<id> all = g.everything(g.body);
  constexpr id varying = -1;
  id_map shapes;
  bool changed = false;
  const auto widen = [&](id reference, id shape) {
    const id old = shapes[reference];
    if (shape == 0 || old == shape || old == varying) return;
    shapes.set(reference, old == 0 ? shape : varying);
    changed = true;
  };
  bool any = false;
  do {
    changed = false;
    for (const id s : all) {
      const statement& own = g.at(s);
      if (own.kind == act::bind)
        widen(own.container, g[own.value].data || g[own.value].levels != 0 ? varying : own.value);
      if (own.kind != act::swap) continue;
      widen(own.container, shapes[own.other]);
      widen(own.other, shapes[own.container]);
    }
    any = any || changed;
  } while (changed);
  if (!any) return;

  rewriter rewrite(g);
  for (const id s : all) {
    statement& own = g.at(s);
    if (own.kind != act::measure || own.axis < 0 || shapes[own.container] <= 0) continue;
    rewrite.replace(own.result, g.item(shapes[own.container], own.axis));
    own = {.next = own.next};
  }
  rewrite.update_list(g.body, 0);
}

// Whether the reference is bound before anything else can happen to it.
constexpr bool is_bound_at_once(const sdfg& g, id declaration) {
  const id c = g.at(declaration).container;
  for (id s = g.at(declaration).next; s != 0; s = g.at(s).next) {
    if (g.at(s).kind == act::bind && g.at(s).container == c) return g.at(s).other != c;
    for (const id inner : g.tree(s)) {
      const statement& own = g.at(inner);
      const bool is_source = (own.kind == act::bind || own.kind == act::swap) && own.other == c;
      if (own.container == c || is_source || own.kind == act::label || own.kind == act::jump) return false;
    }
  }
  return false;
}

// Where every reference of a group always holds writable cells, no access through one needs to ask.
constexpr void settle_bindings(sdfg& g) {
  list<id> questions;
  id_set doubtful;
  for (id s = 1; s < g.statements.size(); ++s) {
    const statement& own = g.at(s);
    if (own.kind == act::measure && own.axis < 0) questions.push(s);
    const bool may_be_unbound =
        own.kind == act::declare && g.containers[own.container].kind == role::reference && !is_bound_at_once(g, s);
    if (may_be_unbound || (own.kind == act::bind && g.containers[own.other].is_read_only()))
      doubtful.insert(g.owner(own.container));
  }
  if (questions.empty()) return;
  rewriter rewrite(g);
  for (const id s : questions) {
    if (doubtful.contains(g.owner(g.at(s).container))) continue;
    rewrite.replace(g.at(s).result, g.integer(static_cast<int>(binding::writable)));
    g.at(s) = {.next = g.at(s).next};
  }
  rewrite.update_list(g.body, 0);
}

}  // namespace sdfgxx::detail
