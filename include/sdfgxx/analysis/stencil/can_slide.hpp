// Whether the stages of a window may run tile by tile. Tiles repeat the stages that fill buffers, in any order, so
// nothing but buffers may pass from stage to stage.
#pragma once

#include "sdfgxx/analysis/stencil/footprints.hpp"

namespace sdfgxx::detail {

// Several stages may fill a buffer, as when it has a border, if each keeps to one cell and none reads it.
constexpr bool may_share_buffer(const stencil& found, const stencil_stage& own, id buffer) {
  for (const footprint& cells : own.footprints)
    for (int axis = 0; axis < found.rank && cells.owner == buffer; ++axis)
      if (!cells.writes || (!cells.gap[axis].is_point() && found.axes[axis].obstacle == 0)) return false;
  return true;
}

constexpr bool can_slide(const sdfg& g, const stencil& found) {
  if (found.found || found.axes[0].obstacle != 0) return false;
  id_map first_writer, last_writer;  // They count from one.
  for (int number = 1; number <= found.stages.size(); ++number)
    for (const id s : found.stages[number - 1].accesses) {
      const id owner = g.owner(g.at(s).container);
      if (g.at(s).is_write() && first_writer[owner] == 0) first_writer.set(owner, number);
      if (g.at(s).is_write()) last_writer.set(owner, number);
    }
  for (int number = 1; number <= found.stages.size(); ++number)
    for (const id s : found.stages[number - 1].accesses) {
      const id owner = g.owner(g.at(s).container);
      if (last_writer[owner] == 0 || (first_writer[owner] == number && last_writer[owner] == number)) continue;
      if (!found.buffers.contains(owner)) return false;
      if (number <= last_writer[owner] && !may_share_buffer(found, found.stages[number - 1], owner)) return false;
    }
  return true;
}

}  // namespace sdfgxx::detail
