// Finds races that are certain, by finding two concrete iterations that collide. A doubtful race is not reported here;
// the interpreter finds it when it happens.
#pragma once

#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/analysis/sample.hpp"

namespace sdfgxx::detail {

class race_finder {
 public:
  constexpr explicit race_finder(sdfg& graph) : g(graph) {}

  constexpr void search(id first) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement own = g.at(s);
      if (own.kind == act::jump) after_jump_ = maps_ > 0;
      if (own.stream == stream_use::take && maps_ == 1) after_jump_ = false;  // Any worker may get an element.
      const bool is_exempt = own.stream == stream_use::take || own.stream == stream_use::watch;
      if (own.is_access() && !is_exempt && maps_ > 0 && doubts_ == 0 && !after_jump_) add_site(s);
      if (own.kind == act::branch) search_branch(own);
      if (own.is_loop()) search_loop(s);
    }
  }

 private:
  static constexpr int max_searches = 24;  // Keeps a program full of doubtful pairs within the compiler's budget.

  constexpr void search_branch(const statement& branch) {
    const bool on_data = g[branch.value].data;
    const int doubt = on_data && maps_ > 0 ? 1 : 0;
    doubts_ += doubt;
    for (const bool truth : {true, false}) {
      here_.guards.push(on_data ? g.truth(true) : truth ? branch.value : negation(g, branch.value));
      search(truth ? branch.body : branch.otherwise);
      here_.guards.pop();
    }
    doubts_ -= doubt;
  }

  constexpr void search_loop(id s) {
    const int doubt = maps_ > 0 && g[g.count_of(g.at(s).value)].data ? 1 : 0, map = g.at(s).kind == act::map ? 1 : 0;
    doubts_ += doubt;
    maps_ += map;
    here_.loops.push(s);
    search(g.at(s).body);
    here_.loops.pop();
    doubts_ -= doubt;
    maps_ -= map;
    if (maps_ > 0) return;
    sites_ = {};
    after_jump_ = false;
  }

  constexpr void add_site(id s) {
    const statement own = g.at(s);
    if (g[own.index].data || g.containers[own.container].is_read_only()) return;
    here_.access = s;
    sites_.push(here_);
    for (const site& earlier : sites_) {
      const statement& other = g.at(earlier.access);
      const bool resolved = own.kind == act::accumulate && other.kind == own.kind && other.combine == own.combine;
      if (other.container == own.container && (own.is_write() || other.is_write()) && !resolved) compare(earlier);
    }
  }

  constexpr void compare(const site& earlier) {
    const statement own = g.at(here_.access);
    const container shared = g.containers[own.container];
    for (int level = shared.depth; level < here_.loops.size() && level < earlier.loops.size(); ++level) {
      const statement& loop = g.at(here_.loops[level]);
      if (earlier.loops[level] != here_.loops[level] || searches_ == max_searches) return;
      if (loop.kind != act::map) continue;
      if (meet_only_in_step(g, own.index, g.at(earlier.access).index, {loop.value, loop.value, level})) continue;
      ++searches_;
      int sizes = 0;
      while (sizes < sample::size_choices && collide(earlier, level, sizes)) ++sizes;
      if (sizes == sample::size_choices) g.report(fault::race, own.where, shared.name);
    }
  }

  constexpr bool collide(const site& earlier, int level, int sizes) const {
    sample first(g, earlier, sizes), second(g, here_, sizes);
    for (int point = 0; point < sample::starting_points; ++point) {
      first.start_at(point);
      if (first.runs() && second.collides_with(first, level)) return true;
      second.start_at(point);
      if (second.runs() && first.collides_with(second, level)) return true;
    }
    return false;
  }

  sdfg& g;
  site here_;
  list<site> sites_;
  int maps_ = 0, doubts_ = 0, searches_ = 0;
  bool after_jump_ = false;
};

}  // namespace sdfgxx::detail
