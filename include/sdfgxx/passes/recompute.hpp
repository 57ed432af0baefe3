// Fuses stencils: where it is cheaper than storing a transient, each read of it computes the cell afresh.
#pragma once

#include "sdfgxx/passes/read_survey.hpp"

namespace sdfgxx::detail {

// Vectors can run across short rows only if no window stands between.
constexpr bool has_long_rows(const sdfg& g, id c) {
  const id row = g.extent(c, g.containers[c].contiguous_axis());
  return !g.is_constant(row) || g[row].immediate >= 16;
}

class recomputer {
 public:
  // The first round leaves some transients to windows. The second takes those that got none.
  constexpr recomputer(sdfg& graph, bool is_first_round)
      : g(graph), reads_(count_accesses(graph, false)), is_first_round_(is_first_round) {}

  // `host_depth` counts the loops around the outermost map.
  constexpr void fuse_list(id first, int depth, int host_depth) {
    const list<id> members = g.members(first);
    const bool may_slide = is_first_round_ && !g.for_gpu;
    list<effects> does;
    for (int i = 0; i + 1 < members.size(); ++i) {
      if (g.at(members[i]).kind != act::map) continue;
      while (does.size() < members.size()) does.push(effects_of(g, members[does.size()]));
      for (const id c : products_of(does[i], depth))
        if (is_first_round_ || g.containers[c].wants_window)
          fuse(members, does, i, c, depth, may_slide && g.containers[c].depth <= host_depth);
    }
    for (const id s : members) {
      if (g.at(s).heads == purpose::window) continue;
      const bool is_host_loop = depth == host_depth && g.at(s).kind >= act::loop;
      fuse_list(g.at(s).body, depth + (g.at(s).is_loop() ? 1 : 0), host_depth + (is_host_loop ? 1 : 0));
      fuse_list(g.at(s).otherwise, depth, host_depth);
    }
  }

 private:
  // Writing a cell to memory and reading it back costs about as much as this many operations, once the copies have
  // shared what they have in common.
  static constexpr double max_extra_cost = 200;
  // The same through a window's buffer.
  static constexpr double max_cost_beside_window = 12;
  // These keep compile time linear. A long pointwise chain is left to merging.
  static constexpr int max_producer_size = 160, max_copied_size = 1024;

  constexpr list<id> products_of(const effects& does, int depth) const {
    list<id> products;
    for (const id s : does.accesses) {
      const id c = g.at(s).container;
      if (g.at(s).kind == act::store && g.at(s).stream == stream_use::none && g.containers[c].is_scratch() &&
          !g.containers[c].stays_stored && g.containers[c].rank > 0 && g.containers[c].depth <= depth &&
          c < reads_.size() && !products.contains(c))
        products.push(c);
    }
    return products;
  }

  constexpr void fuse(const list<id>& members, list<effects>& does, int at, id c, int depth, bool may_slide) {
    list<int> consumers;
    for (int i = at + 1; i < members.size() && !does[i].writes.contains(c); ++i)
      if (does[i].reads.contains(c)) consumers.push(i);
    if (consumers.empty()) return;
    const producer source(g, members[at], c);
    note outcome{judge_order(members, does, at, consumers, source), members[at], members[consumers[0]], c};
    if (outcome.kind == verdict::recomputed) judge_reads(members, at, consumers, source, may_slide, outcome);
    if (outcome.kind == verdict::windowed) return void(g.has_windows = g.containers[c].wants_window = true);
    g.notes.push(outcome);
    if (outcome.kind != verdict::recomputed) return;
    for (const int i : consumers) {
      rewriter rewrite(g);
      replace_reads(members[i], depth, c, source, rewrite);
      does[i] = effects_of(g, members[i]);
    }
  }

  constexpr verdict judge_order(const list<id>& members, const list<effects>& does, int at, const list<int>& consumers,
                                const producer& source) const {
    if (g.at(members[at]).hint.no_fusion) return verdict::refused_by_hint;
    if (g.at(members[at]).heads == purpose::contraction) return verdict::splits_product;
    if (!source.is_regular()) return verdict::irregular_producer;
    for (int i = at; i <= consumers.back(); ++i) {
      const bool consumes = consumers.contains(i);
      if (consumes && g.at(members[i]).hint.no_fusion) return verdict::refused_by_hint;
      if (consumes && g.at(members[i]).kind < act::branch) return verdict::not_covered;
      if (does[i].fixed) return verdict::separated;
      if (does[i].writes.shared_with(source.inputs) != 0) return verdict::inputs_overwritten;
    }
    return verdict::recomputed;
  }

  constexpr void judge_reads(const list<id>& members, int at, const list<int>& consumers, const producer& source,
                             bool may_slide, note& outcome) {
    read_survey found(g, outcome.container, source);
    for (const int i : consumers) {
      may_slide = may_slide && g.at(members[i]).heads == purpose::none;
      found.add(members[i]);
    }
    int reads_in_reach = found.reads + source.reads_of_product();
    for (int i = consumers.back() + 1; i < members.size() && reads_in_reach < reads_[outcome.container]; ++i)
      for (const id s : g.tree(members[i]))
        reads_in_reach += g.at(s).kind == act::read && g.at(s).container == outcome.container ? 1 : 0;

    const bool stays = source.has_other_results && source.nesting > 0;  // They may well need the same inner loop.
    const double extra = source.cost <= 1 ? 0 : source.cost * (found.uses - (stays ? 0 : 1));
    const bool too_large = source.size > max_producer_size || source.size * found.reads > max_copied_size;
    const hints hint = g.at(members[at]).hint;
    outcome.figure = static_cast<int64_t>(extra < 1e18 ? extra : 1e18);
    if (!found.covered || reads_in_reach < reads_[outcome.container]) {
      outcome.kind = verdict::not_covered;
    } else if (may_slide && !hint.recompute && found.uses < read_survey::many_times &&
               has_long_rows(g, outcome.container) &&
               (hint.depth >= 0 || extra > max_cost_beside_window || (too_large && found.uses > 1))) {
      outcome.kind = verdict::windowed;
    } else if ((extra > max_extra_cost || too_large) && hint.depth < 0) {
      outcome.kind = verdict::too_costly;
    } else {
      reads_[outcome.container] -= found.reads;
    }
  }

  constexpr void replace_reads(id holder, int depth, id c, const producer& source, rewriter& rewrite) {
    rewrite.update_own(holder, depth);
    rewrite.renew_result(holder, depth);
    const int inner_depth = depth + (g.at(holder).is_loop() ? 1 : 0);
    g.change_lists(holder, [&](id first) {
      list<id> kept;
      for (const id s : g.members(first)) {
        if (g.at(s).kind == act::read && g.at(s).container == c) {
          const id value = source.copy(source.iteration_for(rewrite(g.at(s).index)), inner_depth, kept);
          rewrite.replace(g.at(s).result, value);
        } else {
          replace_reads(s, inner_depth, c, source, rewrite);
          kept.push(s);
        }
      }
      return g.chain(kept);
    });
  }

  sdfg& g;
  list<int> reads_;
  bool is_first_round_;
};

constexpr void recompute(sdfg& g) { recomputer(g, true).fuse_list(g.body, 0, 0); }

constexpr void recompute_what_cannot_slide(sdfg& g) {
  for (const container& c : g.containers)
    if (c.wants_window) return recomputer(g, false).fuse_list(g.body, 0, 0);
}

}  // namespace sdfgxx::detail
