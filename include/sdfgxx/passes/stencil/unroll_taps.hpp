// Spells out the short sums by which a stencil walks over its neighbours. Their weights then fold, and later passes see
// the same straight body as if the sum had been typed out.
#pragma once

#include "sdfgxx/analysis/room.hpp"
#include "sdfgxx/passes/remove_dead_code.hpp"
#include "sdfgxx/passes/simplify.hpp"

namespace sdfgxx::detail {

constexpr bool is_short_loop(const sdfg& g, const statement& s) {
  constexpr int most_taps = 11;
  return s.is_loop() && g.is_constant(g.count_of(s.value)) && g[g.count_of(s.value)].immediate <= most_taps;
}

class tap_unroller {
 public:
  bool has_unrolled = false;

  constexpr explicit tap_unroller(sdfg& graph) : g(graph), room_(room_to_grow(graph) / 2) {}

  // `maps` has a bit for each long map around the list.
  constexpr id unroll_in(id first, level_mask maps) {
    list<id> kept;
    for (const id s : g.members(first)) {
      const statement own = g.at(s);
      const bool is_short = is_short_loop(g, own), is_open = own.heads == purpose::none || own.heads == purpose::window;
      const level_mask inner = maps | (own.kind == act::map && !is_short ? g[own.value].varies : 0);
      if (is_open) g.change_lists(s, [&](id body) { return unroll_in(body, inner); });
      is_open&& is_short&& sums_taps(s, maps) ? spell_out(s, kept) : void(kept.push(s));
    }
    return g.chain(kept);
  }

 private:
  static constexpr int most_accesses = 64;

  constexpr int64_t turns_of(id loop) const { return g[g.count_of(g.at(loop).value)].immediate; }

  constexpr bool sums_taps(id loop, level_mask maps) const {
    const list<id> body = g.members(g.at(loop).body);
    bool has_taps = false;
    for (const id s : body) {
      const statement& own = g.at(s);
      if (own.kind > act::declare || (own.kind != act::read && !g.containers[own.container].is_variable()))
        return false;
      for (const id position : g.items(own.index))
        has_taps =
            has_taps || ((g[position].varies & maps) != 0 && (g[position].varies & g[g.at(loop).value].varies) != 0);
    }
    const int size = plan_size_of(g, body);
    return has_taps && size * turns_of(loop) <= most_accesses && size * (turns_of(loop) - 1) <= room_;
  }

  constexpr void spell_out(id loop, list<id>& into) {
    const int depth = g.level_of(g.at(loop).value);
    const list<id> body = g.members(g.at(loop).body);
    for (int64_t turn = 0; turn < turns_of(loop); ++turn) {
      rewriter rewrite(g);
      rewrite.replace(g.at(loop).value, g.integer(turn));
      for (const id s : body) {
        const statement own = g.at(s);
        if (own.kind == act::declare && turn > 0) continue;  // The first turn's variables serve for all.
        rewrite.update(into[into.push(g.add(own))], depth);
      }
      if (turn > 0) room_ -= plan_size_of(g, body);
    }
    has_unrolled = true;
  }

  sdfg& g;
  int room_;  // Half is left for the passes that copy the result.
};

constexpr void unroll_taps(sdfg& g) {
  if (!g.has_short_loops) return;
  tap_unroller unroller(g);
  g.body = unroller.unroll_in(g.body, 0);
  if (!unroller.has_unrolled) return;
  simplify(g);
  remove_dead_code(g);
}

}  // namespace sdfgxx::detail
