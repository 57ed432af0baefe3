// Gathers the maps that share a transient which is dear to recompute into a window: a map of one iteration that owns
// the transient. How a window is cut into tiles is settled later, once it is known whether time is tiled around it.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/stencil/can_slide.hpp"
#include "sdfgxx/ir/rewriter.hpp"
#include "sdfgxx/passes/recompute.hpp"
#include "sdfgxx/passes/tile_maps.hpp"

namespace sdfgxx::detail {

class window_chooser {
 public:
  constexpr explicit window_chooser(sdfg& graph) : g(graph), accesses_(count_accesses(graph, true)) {}

  constexpr id choose_in(id first, int depth) {
    list<id> kept;
    group open;
    for (const id s : g.members(first)) {
      if (g.at(s).kind == act::map && join(s, open)) {
        if (open.unseen_accesses != 0) continue;
        kept.append(enclosed(open, depth));
        open = group();
        continue;
      }
      if (!open.maps.empty() && !may_go_first(s, open)) {
        kept.append(open.maps);
        open = group();
      }
      kept.push(s);
      if (g.at(s).kind == act::declare) declarations_.set(g.at(s).container, s);
      if (g.at(s).kind != act::map)
        g.change_lists(s, [&](id inner) { return choose_in(inner, depth + (g.at(s).is_loop() ? 1 : 0)); });
    }
    kept.append(open.maps);
    return g.chain(kept);
  }

 private:
  struct group {
    list<id> maps, buffers;
    effects does;
    int unseen_accesses = 0;
  };

  // Returns whether the map belongs in the group.
  constexpr bool join(id map, group& open) const {
    bool belongs = false;
    for (const id s : g.tree(map)) {
      const id c = g.at(s).container;
      if (!g.at(s).is_access() || !g.containers[c].wants_window) continue;
      if (!open.buffers.contains(c)) open.unseen_accesses += accesses_[open.buffers[open.buffers.push(c)]];
      --open.unseen_accesses;
      belongs = true;
    }
    if (belongs) open.does.add(g, effects_of(g, open.maps[open.maps.push(map)]));
    return belongs;
  }

  constexpr bool may_go_first(id s, const group& open) const {
    const effects does = effects_of(g, s);
    return !does.fixed && does.conflict_with(open.does) == 0;
  }

  // The window, or the maps as they were if it cannot slide.
  constexpr list<id> enclosed(const group& open, int depth) {
    for (const id c : open.buffers)
      if (declarations_[c] == 0) return open.maps;
    for (const id map : open.maps)
      if (g.at(map).hint.no_fusion || deepest_level(g, map) + 1 + max_stencil_axes >= max_levels) return open.maps;
    list<id> members;
    for (const id c : open.buffers)
      members.push(g.add({.kind = act::declare, .container = c, .where = g.containers[c].where}));
    members.append(open.maps);
    const id counter = g.counter(depth, g.integer(1)), body = g.chain(members);
    const place where = g.at(open.maps.back()).where;
    const id window =
        g.add({.kind = act::map, .value = counter, .body = body, .heads = purpose::window, .where = where});
    if (!can_slide(g, stencil(g, window))) return open.maps;
    rewriter(g).update_list(body, depth + 1);
    for (const id map : open.maps)
      if (g.at(map).hint.name != 0) g.at(window).hint.name = g.at(map).hint.name;
    for (const id c : open.buffers) {
      g.containers[c].wants_window = false;
      g.at(declarations_[c]).kind = act::none;
      g.notes.push({verdict::windowed, window, 0, c});
    }
    return {&window, 1};
  }

  sdfg& g;
  list<int> accesses_;
  id_map declarations_;  // Outside maps.
};

constexpr void choose_windows(sdfg& g) {
  if (!g.has_windows) return;
  g.body = window_chooser(g).choose_in(g.body, 0);
  recompute_what_cannot_slide(g);
}

}  // namespace sdfgxx::detail
