// Finds the hints that the passes could not honour, and says why.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/inspect/wording.hpp"

namespace sdfgxx::detail {

class hint_auditor {
 public:
  list<text> complaints;

  constexpr explicit hint_auditor(const sdfg& graph) : g(graph) {
    audit_list(g.body, false);
    for (const note& made : g.notes) audit_change(made);
  }

 private:
  constexpr void complain(const char* hint, id map, const text& reason) {
    complaints.push(text(hint, " on ", describe_statement(g, map), ": ", reason));
  }

  constexpr void audit_list(id first, bool in_map) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const bool is_map = g.at(s).kind == act::map;
      if (is_map) audit_map(s, in_map);
      const statement& innermost = g.at(is_map ? band_of(g, s).back() : s);
      audit_list(innermost.body, in_map || is_map);
      audit_list(innermost.otherwise, in_map);
    }
  }

  constexpr void audit_map(id map, bool in_map) {
    const hints hint = g.at(map).hint;
    if (hint.tile != 0) complain(".tile", map, text("its nest is too deep to take more loops"));
    if (is_part_of_outer_map(map, in_map)) return;
    if (hint.schedule > schedule::multicore) complain(".schedule", map, text("the CPU has no such schedule"));
    if (hint.schedule == schedule::multicore && in_map)
      complain(".schedule", map, text("the map around it has the threads"));
    if (hint.depth >= 0 && !was_fused(map)) complain(".compute_at", map, why_not_fused(map));
  }

  // Tiling leaves a map's hints on both the loops over tiles and those over cells.
  constexpr bool is_part_of_outer_map(id map, bool in_map) const {
    for (const note& made : g.notes) {
      const bool was_cut = made.kind == verdict::tiled || made.kind == verdict::reordered;
      if (in_map && was_cut && made.first != map && g.at(made.first).where.line == g.at(map).where.line) return true;
    }
    return false;
  }

  constexpr bool was_fused(id map) const {
    for (const note& made : g.notes)
      if ((made.kind == verdict::merged || made.kind == verdict::recomputed) && made.first == map) return true;
    return false;
  }

  constexpr text why_not_fused(id map) const {
    for (const note& made : g.notes)
      if (is_refusal(made.kind) && made.first == map && made.container != 0) return reason_for(g, made);
    return text("no later map reads a transient that it writes");
  }

  constexpr void audit_change(const note& made) {
    if (made.kind == verdict::merged && made.figure == tiles_differ)
      complain(".tile", made.second, text("it is fused into a map with other tiles"));
    if (made.kind != verdict::recomputed) return;
    const hints hint = g.at(made.first).hint;
    const text reason("its cells are recomputed at each read");
    if (hint.tile != 0) complain(".tile", made.first, reason);
    if (hint.schedule != schedule::automatic) complain(".schedule", made.first, reason);
    if (hint.depth >= 0 && !hint.recompute) complain(".compute_at", made.first, text("no window fits, so ", reason));
  }

  const sdfg& g;
};

}  // namespace sdfgxx::detail
