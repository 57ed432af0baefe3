// Decides which statements of a kernel the threads of a team share out. They run all others together, or leave them to
// their first thread.
#pragma once

#include "sdfgxx/analysis/gpu/contention.hpp"
#include "sdfgxx/analysis/gpu/scans.hpp"
#include "sdfgxx/analysis/gpu/storage.hpp"
#include "sdfgxx/analysis/outer_bounds.hpp"
#include "sdfgxx/analysis/product_nest.hpp"
#include "sdfgxx/ir/gpu_kernel.hpp"

namespace sdfgxx::detail {

enum class teamwork : std::uint8_t {
  none,
  inside,   // A branch or a loop that the team runs together, with one of the following in it.
  threads,  // A band whose iterations go to single threads.
  teams,    // A band whose iterations go to smaller teams.
  scan,
  product,
};

// The work that a band's iterations have for their teams.
struct inner_work {
  id turns = 0;  // Of the widest, as a formula of what lies outside the band.
  bool is_contiguous = true;
};

class team_plan {
 public:
  team_size size = team_size::thread;

  constexpr team_plan(sdfg& graph, id map) : g(graph), level_(graph.level_of(graph.at(map).value)) {
    const schedule asked = g.at(map).hint.schedule;
    // A thread's references are its own, so it would have to tell the others of each binding.
    if (asked == schedule::sequential || contains_a(g, map, act::bind) || contains_a(g, map, act::swap)) return;
    if (!plan_list(g.at(gpu_band_of(g, map).back()).body, true)) return;
    follow(asked);
    if (size == team_size::thread) size = team_size::by_sizes;
  }

  constexpr teamwork of(id s) const { return static_cast<teamwork>(kinds_[s]); }

  constexpr inner_work work_in(const list<id>& band) const {
    outer_bounds bounds(g, g.level_of(g.at(band[0]).value));
    inner_work work{g.integer(1)};
    int votes = 0;
    for (const id s : g.everything(g.at(band.back()).body)) {
      if (of(s) <= teamwork::inside) continue;
      list<id> inner(&s, 1);
      if (of(s) != teamwork::scan) inner = gpu_band_of(g, s);
      list<id> counts;
      for (const id range : inner) counts.push(g.count_of(g.at(range).value));
      const id turns = bounds.highest_product(g.tuple(counts));
      work.turns = greater_of(g, work.turns, turns != 0 ? turns : g.integer(unknown_turns));
      for (const id access : g.tree(s)) votes += vote(g.at(access), g.at(band.back()).value, g.at(inner.back()).value);
    }
    work.is_contiguous = votes >= 0;
    return work;
  }

 private:
  // Sharing out fewer turns than this costs more than it gains.
  static constexpr int64_t fewest_turns = 16, unknown_turns = 32;

  constexpr int vote(const statement& access, id outer, id inner) const {
    const container& c = g.containers[access.container];
    if (!access.is_access() || c.rank == 0 || c.depth > level_) return 0;
    const level_mask moves = g[g.item(access.index, c.contiguous_axis())].varies;
    return (moves & g[inner].varies) != 0 ? 1 : (moves & g[outer].varies) != 0 ? -1 : 0;
  }

  constexpr void follow(schedule asked) {
    if (asked == schedule::gpu_block) size = team_size::block;
    if (asked == schedule::gpu_warp && size != team_size::block) size = team_size::warp;
  }

  // Returns whether the list has anything to share.
  constexpr bool plan_list(id first, bool is_whole_team) {
    for (id s = first; s != 0; s = g.at(s).next)
      if (g.at(s).kind == act::declare && g.containers[g.at(s).container].storage == storage::registers) return false;
    bool any = false;
    for (id s = first; s != 0; s = g.at(s).next) {
      const teamwork kind = g.at(s).kind >= act::branch ? plan(s, is_whole_team) : teamwork::none;
      if (kind != teamwork::none) kinds_.set(s, static_cast<int>(kind));
      any = any || kind != teamwork::none;
    }
    return any;
  }

  constexpr teamwork plan(id s, bool is_whole_team) {
    if (is_whole_team && as_product_nest(g, s)) {
      size = team_size::block;
      return teamwork::product;
    }
    if (as_scan(g, s)) return teamwork::scan;
    if (g.at(s).kind == act::map) {
      const list<id> band = gpu_band_of(g, s);
      bool declares_arrays = false;
      if (may_share(band, declares_arrays)) {
        follow(g.at(s).hint.schedule);
        const bool has_teams = is_whole_team && !declares_arrays && plan_list(g.at(band.back()).body, false);
        return has_teams ? teamwork::teams : teamwork::threads;
      }
    }
    const bool in_body = plan_list(g.at(s).body, is_whole_team);
    return plan_list(g.at(s).otherwise, is_whole_team) || in_body ? teamwork::inside : teamwork::none;
  }

  constexpr bool is_short(const list<id>& band) const {
    int64_t turns = 1;
    for (const id range : band) {
      const node& count = g[g.count_of(g.at(range).value)];
      if (count.kind != op::constant || count.immediate >= fewest_turns) return false;
      turns *= count.immediate < 0 ? 0 : count.immediate;
    }
    return turns < fewest_turns;
  }

  // Only a whole team has memory for large arrays, and each thread has its own copy of a variable.
  constexpr bool may_share(const list<id>& band, bool& declares_arrays) {
    const schedule asked = g.at(band[0]).hint.schedule;
    if (asked == schedule::sequential || (asked == schedule::automatic && is_short(band))) return false;
    const contention found = contention_in(g, band);
    for (const id s : g.everything(g.at(band[0]).body)) {
      const statement& own = g.at(s);
      const container& c = g.containers[own.container];
      if (own.heads == purpose::product) return false;
      if (own.kind == act::declare && !c.is_variable()) {
        declares_arrays = true;
        if (!fits_in_a_thread(g, own.container)) return false;
      }
      const bool is_copied = c.is_variable() && level_ < c.depth && c.depth <= g.level_of(g.at(band[0]).value);
      if (own.is_write() && is_copied && !found.piled.contains(s)) return false;
    }
    return !found.needs_one_thread;
  }

  sdfg& g;
  int level_;
  id_map kinds_;
};

}  // namespace sdfgxx::detail
