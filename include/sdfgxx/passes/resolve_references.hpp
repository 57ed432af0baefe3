// Where a reference can only ever have one shape, its extents are that shape, known before the call runs.
#pragma once

#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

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

}  // namespace sdfgxx::detail
