// When each read, measurement and check of a list runs, by what it depends on and not by when it was traced.
//
// The other statements are anchors, and keep their order. A check runs as early as it can, after the reads that feed
// it, so it still guards all that it did. Any other read runs as late as it can.
#pragma once

#include "sdfgxx/analysis/effects.hpp"

namespace sdfgxx::detail {

constexpr bool is_anchor(const statement& s) {
  return s.kind == act::check ? s.about == demand::requirement : s.kind != act::read && s.kind != act::measure;
}

// Statements with the same turn do not depend on each other, except that a check may divide by what another checks.
struct turn {
  enum class stage : std::uint8_t { early, late, anchor };
  enum class step : std::uint8_t { measure, check, read };

  int gap = 0;  // The number of anchors before it.
  stage in_gap = stage::late;
  int level = 0;  // The longest chain of reads that it waits for.
  step in_level = step::read;

  constexpr int64_t order() const {
    return int64_t{gap} << 40 | int64_t(in_gap) << 32 | int64_t{level} << 8 | int64_t(in_level);
  }
};

class turn_taking {
 public:
  constexpr turn_taking(const sdfg& graph, const list<id>& members) : g(graph), all_(members.size()) {
    for (int i = 0; i < members.size(); ++i) describe(i, members[i]);
    for (int i = members.size() - 1; i >= 0; --i)
      if (all_[i].when.in_gap == turn::stage::early)
        for (const int source : all_[i].sources)
          if (all_[source].when.in_gap == turn::stage::late) all_[source].when.in_gap = turn::stage::early;
    hoist_early();
    sink_late();
  }

  constexpr turn operator[](int position) const { return all_[position].when; }

 private:
  struct member {
    id statement = 0;
    turn when{};
    list<int> sources;   // The members whose results it uses.
    list<id> written;    // Owners.
    bool fence = false;  // Nothing crosses it.
  };

  static constexpr void raise(int& bound, int least) { bound = bound < least ? least : bound; }
  static constexpr void lower(int& bound, int most) { bound = bound > most ? most : bound; }

  static constexpr void delay(turn& t, turn until) {
    raise(t.gap, until.gap);
    raise(t.level, until.level);
  }

  // The first gap and level in which a result is there.
  static constexpr turn after(turn giving) {
    if (giving.in_gap == turn::stage::anchor) return {.gap = giving.gap + 1};
    return {.gap = giving.gap, .level = giving.level + (giving.in_level == turn::step::read ? 1 : 0)};
  }

  constexpr void describe(int position, id s) {
    const statement& own = g.at(s);
    member& made = all_[position];
    made.statement = s;
    made.when.gap = anchors_;
    if (is_anchor(own)) {
      made.when.in_gap = turn::stage::anchor;
      made.fence = own.kind == act::label || (own.kind >= act::jump && !exits_of(g, s).empty());
      ++anchors_;
    } else if (own.kind == act::check) {
      made.when = {anchors_, turn::stage::early, 0, turn::step::check};
    } else if (own.kind == act::measure) {
      made.when.in_level = turn::step::measure;
    }
    id_map seen;
    for (const id inner : g.tree(s)) add_part(made, g.at(inner), seen);
    if (own.result != 0) positions_.set(own.result, position + 1);
  }

  // A fetch may be part of an operand; a store that the caller can see ends a C++ statement.
  constexpr void add_part(member& whole, const statement& part, id_map& seen) {
    const bool declares = part.kind == act::declare;
    if (part.is_write() || declares) whole.written.push(g.owner(part.container));
    whole.fence = whole.fence || part.kind == act::bind || part.kind == act::swap || part.kind == act::call ||
                  (part.kind == act::check && is_anchor(part)) ||
                  (part.is_write() && part.result == 0 && !g.containers[part.container].is_scratch());
    list<id> unseen;
    for (const id formula : {part.index, part.is_loop() ? g.count_of(part.value) : part.value, part.combine,
                             declares ? g.containers[part.container].extents : 0})
      unseen.push(formula);
    while (!unseen.empty()) {
      const id n = unseen.back();
      unseen.pop();
      if (!g[n].data || !seen.visit(n)) continue;
      if (const int position = positions_[n]) whole.sources.push(position - 1);
      for (const id operand : {g[n].a, g[n].b, g[n].c}) unseen.push(operand);
    }
  }

  // Also gives every level.
  constexpr void hoist_early() {
    int fence = 0;
    id_map written;                          // The gap after the last write.
    list<turn> guards(g.containers.size());  // No check of that container so far is later. The first is for all.
    for (member& m : all_) {
      const statement& own = g.at(m.statement);
      if (m.when.in_gap == turn::stage::anchor) {
        for (const id owner : m.written) written.set(owner, m.when.gap + 1);
        if (m.fence) fence = m.when.gap + 1;
        continue;
      }
      turn least{.gap = own.kind == act::check ? 0 : written[g.owner(own.container)]};
      raise(least.gap, fence);
      for (const int source : m.sources) delay(least, after(all_[source].when));
      if (own.in_bounds && m.when.in_gap == turn::stage::early) delay(least, guards[own.of_view ? own.container : 0]);
      if (own.kind == act::check)
        for (const id guarded : {own.container, 0}) delay(guards[guarded], least);
      m.when.level = least.level;
      m.when.gap = m.when.in_gap == turn::stage::early ? least.gap : anchors_;
    }
  }

  constexpr void sink_late() {
    int fence = anchors_;
    id_map overwritten;  // One more than the gap before the next write.
    for (int i = all_.size() - 1; i >= 0; --i) {
      member& m = all_[i];
      if (m.fence) fence = m.when.gap;
      for (const id owner : m.written) overwritten.set(owner, m.when.gap + 1);
      if (m.when.in_gap == turn::stage::late) {
        lower(m.when.gap, fence);
        if (const int after = overwritten[g.owner(g.at(m.statement).container)]) lower(m.when.gap, after - 1);
      }
      for (const int source : m.sources)
        if (all_[source].when.in_gap == turn::stage::late) lower(all_[source].when.gap, m.when.gap);
    }
  }

  const sdfg& g;
  list<member> all_;
  id_map positions_;  // Of each result's statement, from one.
  int anchors_ = 0;
};

}  // namespace sdfgxx::detail
