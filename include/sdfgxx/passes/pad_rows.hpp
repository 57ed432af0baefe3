// Pads the rows of a transient that an innermost loop walks down, if they are a multiple of 512 bytes long: the cells
// of a column would all compete for a few sets of the caches. Only scratch is padded, whose extents nothing else sees.
#pragma once

#include "sdfgxx/ir/builder.hpp"

namespace sdfgxx::detail {

constexpr void pad_rows_of(sdfg& g, id c) {
  constexpr int harmful_bytes = 512, added_bytes = 64;
  const int bytes = bytes_of(g.containers[c].type);
  list<id> extents = g.items(g.containers[c].extents);
  id& row = extents[g.containers[c].contiguous_axis()];
  const id rest = make(g, op::bit_and, scalar::i64, row, g.integer(harmful_bytes / bytes - 1));
  const id is_long = is_less(g, g.integer(0), row), is_round = is_equal(g, rest, g.integer(0));
  row = make(g, op::select, scalar::i64, both(g, is_long, is_round), shifted(g, row, added_bytes / bytes), row);
  g.containers[c].extents = g.tuple(extents);
}

class row_padder {
 public:
  constexpr explicit row_padder(sdfg& graph) : g(graph) {}

  // `innermost` is the level of the loop that directly holds the list. The product kernel packs its own factors.
  constexpr void pad_in(id first, level_mask innermost, bool in_map) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement& own = g.at(s);
      if (own.kind == act::declare && !in_map && is_scratch_matrix(own.container)) unpadded_.set(own.container, 1);
      if (own.is_access() && unpadded_[own.container] != 0 && walks_down(own, innermost)) {
        unpadded_.set(own.container, 0);
        pad_rows_of(g, own.container);
      }
      if (own.kind < act::branch || own.heads == purpose::product || own.heads == purpose::library) continue;
      pad_in(own.body, own.is_loop() ? g[own.value].varies : innermost, in_map || own.kind == act::map);
      pad_in(own.otherwise, innermost, in_map);
    }
  }

 private:
  constexpr bool is_scratch_matrix(id c) const { return g.containers[c].is_scratch() && g.containers[c].rank > 1; }

  constexpr bool walks_down(const statement& access, level_mask loop) const {
    const id along_row = g.item(access.index, g.containers[access.container].contiguous_axis());
    return (g[access.index].varies & loop) != 0 && (g[along_row].varies & loop) == 0;
  }

  sdfg& g;
  id_map unpadded_;
};

constexpr void pad_rows(sdfg& g) { row_padder(g).pad_in(g.body, 0, false); }

}  // namespace sdfgxx::detail
