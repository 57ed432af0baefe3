// Measures what each stage touches around its position, and from that how far beyond a tile each buffer is needed.
#pragma once

#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/analysis/stencil/gap.hpp"
#include "sdfgxx/analysis/stencil/grid.hpp"

namespace sdfgxx::detail {

class stencil : public stencil_grid {
 public:
  constexpr stencil(sdfg& graph, id holder) : stencil_grid(graph, holder) {
    if (found) return;
    for (stencil_stage& own : stages) {
      prover proof(g);
      measure(g.at(holder).body, own, proof, 0);
    }
    for (const stencil_stage& own : stages) look_for_obstacles(own);
    for (int number = stages.size() - 1; number >= 0; --number)
      for (int axis = 0; axis < rank; ++axis) stages[number].halo[axis] = halo_of(number, axis);
  }

  // The cells of a buffer that a stage reads or writes for one tile, as a margin around it.
  static constexpr interval margin_of(const stencil_stage& own, const footprint& cells, int axis) {
    return {own.halo[axis].low + cells.gap[axis].low, own.halo[axis].high + cells.gap[axis].high};
  }

  // Whether no other iteration of the stage accumulates into the same cell.
  constexpr bool has_cell_to_itself(const stencil_stage& own, id accumulation) const {
    const statement a = g.at(accumulation);
    for (const id s : own.accesses) {
      if (g.at(s).kind != act::accumulate || g.owner(g.at(s).container) != g.owner(a.container)) continue;
      for (const placement& at : own.along) {
        const id counter = g.at(at.map).value;
        if (at.map != 0 && !meet_only_in_step(g, a, g.at(s), {counter, counter, g.level_of(g.at(own.maps[0]).value)}))
          return false;
      }
    }
    return true;
  }

 private:
  // `entered` has a bit for each axis whose map is around the list.
  constexpr void measure(id first, stencil_stage& own, prover& proof, unsigned entered) {
    for (id s = first; s != 0; s = g.at(s).next) {
      if (!own.statements.contains(s)) continue;
      const statement here = g.at(s);
      if (here.is_access() && is_tracked(s)) add_access(s, own, proof, entered);
      if (here.kind < act::branch) continue;
      unsigned inside = entered;
      for (int axis = 0; axis < rank; ++axis) inside |= own.along[axis].map == s ? 1U << axis : 0;
      for (const bool truth : {true, false}) {
        const int facts = proof.facts();
        if (here.kind == act::branch) proof.assume(here.value, truth);
        measure(truth ? here.body : here.otherwise, own, proof, inside);
        proof.forget_after(facts);
      }
    }
  }

  constexpr void add_access(id s, stencil_stage& own, prover& proof, unsigned entered) {
    footprint cells{g.owner(g.at(s).container), g.at(s).is_write()};
    for (int axis = 0; axis < rank; ++axis) {
      const placement at = own.along[axis];
      const id index = index_along(s, axis);
      // A probe's record has no such axis, but nothing else touches it.
      if (index == 0 && at.map == 0 && is_only_user(own, cells.owner)) cells.gap[axis] = {0, 0};
      if (index == 0 || at.start == 0 || (at.map != 0 && (entered >> axis & 1) == 0)) continue;
      gap_finder gap(g, proof, position_of(at), axes[axis].period);
      cells.gap[axis] = gap.to(index);
      cells.wraps |= gap.wraps ? 1U << axis : 0;
    }
    for (footprint& known : own.footprints) {
      if (known.owner != cells.owner || known.writes != cells.writes) continue;
      for (int axis = 0; axis < rank; ++axis) known.gap[axis] = hull(known.gap[axis], cells.gap[axis]);
      known.wraps |= cells.wraps;
      return;
    }
    own.footprints.push(cells);
  }

  constexpr bool is_only_user(const stencil_stage& own, id owner) const {
    for (const stencil_stage& other : stages)
      for (const id s : other.accesses)
        if (&other != &own && g.owner(g.at(s).container) == owner) return false;
    return !buffers.contains(owner);
  }

  constexpr void look_for_obstacles(const stencil_stage& own) {
    for (int axis = 0; axis < rank; ++axis) {
      grid_axis& line = axes[axis];
      if (own.along[axis].start == 0 && line.obstacle == 0) line.obstacle = g.at(own.write).container;
      for (const footprint& cells : own.footprints) {
        const bool wraps = (cells.wraps >> axis & 1) != 0;
        line.wraps = line.wraps || wraps;
        if (line.obstacle == 0 && (!is_bounded(cells.gap[axis]) || (wraps && buffers.contains(cells.owner))))
          line.obstacle = cells.owner;
      }
    }
  }

  // None on an axis with an obstacle, which stays whole.
  constexpr interval halo_of(int number, int axis) const {
    interval halo{INT64_MAX, INT64_MIN};
    for (const footprint& filled : stages[number].footprints) {
      if (!stages[number].fills_buffer || !filled.writes || axes[axis].obstacle != 0) continue;
      for (int later = number + 1; later < stages.size(); ++later)
        for (const footprint& read : stages[later].footprints) {
          if (read.owner != filled.owner) continue;
          const interval needed = margin_of(stages[later], read, axis);
          halo = hull(halo, {needed.low - filled.gap[axis].high, needed.high - filled.gap[axis].low});
        }
    }
    return halo.low <= halo.high ? halo : interval{0, 0};
  }
};

}  // namespace sdfgxx::detail
