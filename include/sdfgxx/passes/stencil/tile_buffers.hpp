// Declares what a tile keeps of the transients in a window.
#pragma once

#include "sdfgxx/ir/plan.hpp"
#include "sdfgxx/passes/stencil/stage_copier.hpp"

namespace sdfgxx::detail {

class buffer_planner {
 public:
  // On the first `sliding` axes the stages advance together, each at the upper end of its halo. Buffers are filled
  // `stride` rows at a time.
  constexpr buffer_planner(sdfg& graph, const stencil& found, const grid_part& tile, int sliding = 0, int stride = 1)
      : g(graph), found_(found), tile_(tile), sliding_(sliding), stride_(stride) {}

  constexpr list<tile_buffer> declare_for(builder& code, id window) const {
    list<tile_buffer> buffers;
    id_map declared;
    for (const stencil_stage& own : found_.stages)
      for (const footprint& cells : own.footprints)
        if (own.window == window && own.fills_buffer && cells.writes && declared.visit(cells.owner))
          buffers.push(declare(code, own, cells));
    return buffers;
  }

 private:
  constexpr tile_buffer declare(builder& code, const stencil_stage& filler, const footprint& cells) const {
    const container whole = g.containers[cells.owner];
    list<id> extents = g.items(whole.extents), origins, rings;
    while (origins.size() < whole.rank) origins.push(rings[rings.push(g.integer(0))]);
    bool may_roll = true;  // Only while no outer axis needs to keep what this one has passed.
    for (int axis = 0; axis < found_.rank; ++axis) {
      const stretch part = tile_.along[axis];
      may_roll = may_roll && axis < sliding_ && part.begin != 0;
      if (part.begin == 0) continue;
      const int own = found_.axis_of(cells.owner, axis);
      const interval margin = stencil::margin_of(filler, cells, axis);
      origins[own] = shifted(g, part.begin, margin.low);
      extents[own] = shifted(g, difference_of(g, part.end, part.begin), margin.high - margin.low);
      if (may_roll) extents[own] = rings[own] = g.integer(margin.high - last_needed(cells.owner, axis) + stride_);
      may_roll = may_roll && g.is_constant(rings[own], 1);
    }
    if (whole.rank > 1) extents[whole.contiguous_axis()] = padded(extents[whole.contiguous_axis()], whole.type);
    const id kept = code.declare(whole.type, whole.name, g.tuple(extents));
    g.containers[kept].column_major = whole.column_major;
    const id all_origins = g.tuple(origins);
    return {cells.owner, kept, all_origins, g.tuple(rings)};
  }

  // The hindmost position that any stage touches, counted from where the window stands.
  constexpr int64_t last_needed(id buffer, int axis) const {
    int64_t hindmost = INT64_MAX;
    for (const stencil_stage& own : found_.stages)
      for (const footprint& cells : own.footprints)
        if (cells.owner == buffer) hindmost = smaller(hindmost, own.halo[axis].high + cells.gap[axis].low);
    return hindmost;
  }

  // An odd number of cache lines keeps rows aligned, and in different sets of the cache.
  constexpr id padded(id cells, scalar type) const {
    const id line = g.integer(line_bytes / bytes_of(type));
    const id lines = parts_of(g, at_least(g, cells, 1), line);
    return tile_size(g, product_of(g, make(g, op::bit_or, scalar::i64, lines, g.integer(1)), line));
  }

  sdfg& g;
  const stencil& found_;
  const grid_part& tile_;
  int sliding_, stride_;
};

}  // namespace sdfgxx::detail
