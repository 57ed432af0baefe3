// Finds the hints that the passes could not honour, and says why.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/gpu/teams.hpp"
#include "sdfgxx/inspect/wording.hpp"

namespace sdfgxx::detail {

class hint_auditor {
 public:
  list<text> complaints;

  constexpr explicit hint_auditor(const sdfg& graph) : g(graph) {
    audit_list(g.body, 0);
    for (const note& made : g.notes) audit_change(made);
  }

 private:
  constexpr void complain(const char* hint, id map, const text& reason) {
    complaints.push(text(hint, " on ", describe_statement(g, map), ": ", reason));
  }

  // `kernel` is the outermost map around the list, if there is one.
  constexpr void audit_list(id first, id kernel) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const bool is_map = g.at(s).kind == act::map;
      const id outermost = kernel == 0 && is_map ? s : kernel;
      if (is_map) audit_map(s, outermost);
      const statement& innermost = g.at(is_map ? band_of(g, s).back() : s);
      audit_list(innermost.body, outermost);
      audit_list(innermost.otherwise, kernel);
    }
  }

  static constexpr const char* cpu_obstacle(schedule asked, bool in_map) {
    if (asked > schedule::multicore) return "the CPU has no such schedule";
    return asked == schedule::multicore && in_map ? "the map around it has the threads" : nullptr;
  }

  constexpr const char* gpu_obstacle(id map, id kernel) const {
    const schedule asked = g.at(map).hint.schedule;
    if (asked < schedule::multicore) return nullptr;
    if (asked == schedule::multicore) return "a GPU has no such schedule";
    if (asked == schedule::gpu_device || asked == schedule::gpu_persistent)
      return map != kernel ? "the map around it is the kernel" : nullptr;
    sdfg scratch = g;
    const team_plan teams(scratch, kernel);
    if (map == kernel && teams.size == team_size::thread) return "it holds no map that threads can share";
    if (map != kernel && teams.of(map) <= teamwork::inside) return "one thread must run it whole";
    return asked == schedule::gpu_warp && teams.size == team_size::block ? "its kernel needs whole blocks" : nullptr;
  }

  constexpr void audit_map(id map, id kernel) {
    const bool in_map = map != kernel;
    const hints hint = g.at(map).hint;
    if (hint.tile != 0) complain(".tile", map, text("its nest is too deep to take more loops"));
    if (is_part_of_outer_map(map, in_map)) return;
    const char* obstacle = g.for_gpu ? gpu_obstacle(map, kernel) : cpu_obstacle(hint.schedule, in_map);
    if (obstacle != nullptr) complain(".schedule", map, text(obstacle));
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
