// What the sizes of a stencil's tiles are worked out from. They are formulas, which each call evaluates.
#pragma once

#include "sdfgxx/analysis/stencil/footprints.hpp"
#include "sdfgxx/ir/machine_sizes.hpp"

namespace sdfgxx::detail {

class tile_arithmetic {
 protected:
  constexpr tile_arithmetic(sdfg& graph, const stencil& stages) : g(graph), found(stages) {}

  constexpr id number(int64_t n) const { return g.integer(n); }
  constexpr id choice(id condition, id a, id b) const { return make(g, op::select, scalar::i64, condition, a, b); }
  constexpr id over(id a, id b) const { return tile_size(g, quotient_of(g, a, b)); }
  constexpr id up_to(id a, id most) const { return tile_size(g, lesser_of(g, a, most)); }
  constexpr id parts(id count, id size) const { return tile_size(g, parts_of(g, count, size)); }
  constexpr id evened(id count, id most) const { return parts(count, parts(count, most)); }

  constexpr id length(int axis) const {
    return tile_size(g, difference_of(g, found.axes[axis].end, found.axes[axis].begin));
  }

  // A short fixed axis is best left to the C++ compiler.
  constexpr bool stays_whole(int axis) const {
    const grid_axis& line = found.axes[axis];
    const bool is_short = g.is_constant(line.period) && g[line.period].immediate <= 32 && g.tile_limit == 0;
    return line.obstacle != 0 || (axis > 0 && is_short);
  }

  // Where a cut axis is empty no stage runs, however long the others are.
  constexpr id has_cells() const {
    id holds = g.truth(true);
    for (const grid_axis& line : found.axes)
      if (line.begin != 0 && line.obstacle == 0) holds = both(g, holds, is_less(g, line.begin, line.end));
    return holds;
  }

  // Of all the arrays that fill the grid.
  constexpr int64_t bytes_per_position() const {
    id_map seen;
    int64_t bytes = 0;
    for (const stencil_stage& own : found.stages)
      for (const id s : own.accesses)
        if (const id c = g.at(s).container; g.containers[c].rank >= found.rank && seen.visit(c))
          bytes += bytes_of(g.containers[c].type);
    return larger(bytes, 1);
  }

  constexpr id limited(id size) const { return g.tile_limit != 0 ? number(g.tile_limit) : size; }

  sdfg& g;
  const stencil& found;
};

}  // namespace sdfgxx::detail
