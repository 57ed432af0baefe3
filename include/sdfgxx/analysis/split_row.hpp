// A map whose body comes in three versions, which mean the same where they apply:
//
//   if (is_usual) { if (first <= counter && counter < end) interior; else edges; } else whole;
//
// The map keeps its range, so threads share it out as before. A target may run each version in a loop of its own.
#pragma once

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

struct split_row {
  id branch = 0;                        // The outer one. It is marked `vector` if `whole` should run in vectors.
  id is_usual = 0, first = 0, end = 0;  // None of them depends on the counter.
  id interior = 0, edges = 0, whole = 0;

  constexpr explicit operator bool() const { return branch != 0; }
};

constexpr split_row as_split_row(const sdfg& g, id map) {
  const statement& outer = g.at(g.at(map).body);
  if (outer.heads != purpose::split_row) return {};
  const statement& inner = g.at(outer.body);
  return {g.at(map).body, outer.value,     g.item(outer.index, 0), g.item(outer.index, 1),
          inner.body,     inner.otherwise, outer.otherwise};
}

// An index that is the same all along a row is computed once for it, and stays as it is: settling it would only take
// the interior from the rows at the border.
constexpr bool is_fixed_index(const node& n, int level) {
  return n.type == scalar::i64 && !n.data && (n.levels >> level) == 0;
}

constexpr id usual_body_of(const sdfg& g, id loop) {
  const split_row row = as_split_row(g, loop);
  return row ? row.interior : g.at(loop).body;
}

// Calls `use` while the map has only that version for a body.
template <callable Use>
constexpr void with_version(sdfg& g, id map, id version, const Use& use) {
  const id all = g.at(map).body;
  g.at(map).body = version;
  use();
  g.at(map).body = all;
}

}  // namespace sdfgxx::detail
