// Follows each message from its start to its wait. A buffer that is surely touched on the way is a fault. One that only
// may be gets a copy of its own for the flight, so that the result never depends on timing.
#pragma once

#include "sdfgxx/analysis/communication/touches.hpp"
#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/analysis/interval.hpp"

namespace sdfgxx::detail {

class flight_checker {
 public:
  constexpr explicit flight_checker(sdfg& graph) : g(graph), proof_(graph) {
    int count = 0;
    for (const id s : g.everything(g.body)) position_.set(s, ++count);
  }

  constexpr void check_list(id first, int depth) {
    const list<id> members = g.members(first);
    for (const id s : members) {
      check(s, depth);
      if (g.at(s).sends == message::send || g.at(s).sends == message::receive)
        flying_.push({s, touches_of(g, s)[0], depth, position_[g.tree(members.back()).back()]});
    }
    for (const flight& left : flying_)
      if (members.contains(left.start)) report(fault::never_waited, left.start, left);
  }

 private:
  struct flight {
    id start = 0;
    touch buffer{};
    int depth = 0;
    int end = 0;               // The last position in the start's list.
    id label = 0;              // That a jump carries it to.
    bool is_doubtful = false;  // Its reference has been rebound.

    constexpr bool operator==(const flight& other) const { return start == other.start; }
  };

  constexpr void report(fault kind, id s, const flight& about) {
    g.report(kind, g.at(s).where, g.containers[about.buffer.container].name);
  }

  constexpr void check(id s, int depth) {
    const statement own = g.at(s);
    if (own.sends == message::wait) return land(own.other);
    if (!flying_.empty()) check_touches(s);
    if (own.kind == act::jump) jump(own.other);
    for (const flight& carried : jumped_)
      if (carried.label == s) take_on(carried);
    if (own.kind >= act::branch) check_inside(own, depth);
  }

  constexpr void check_touches(id s) {
    const statement own = g.at(s);
    for (const touch& next : touches_of(g, s, other_iteration + max_rank))
      for (const flight& other : flying_) compare(s, next, other);
    for (flight& other : flying_) {
      const id c = other.buffer.container;
      const bool rebinds =
          own.kind == act::swap ? own.container == c || own.other == c : own.kind == act::bind && own.container == c;
      other.is_doubtful = other.is_doubtful || rebinds;
    }
  }

  constexpr void land(id request) {
    int kept = 0;
    for (const flight& own : flying_)
      if (g.at(own.start).other != request) flying_[kept++] = flight(own);
    flying_.truncate(kept);
  }

  constexpr void take_on(const flight& other) {
    if (!flying_.contains(other)) flying_.push(other);
  }

  constexpr void jump(id label) {
    for (flight own : flying_) {
      if (position_[label] < position_[own.start] || position_[label] > own.end)
        report(fault::never_waited, own.start, own);
      own.label = label;
      jumped_.push(own);
    }
    flying_.truncate(0);
  }

  // Whatever may be in flight on one way through counts as being so.
  constexpr void check_inside(const statement& holder, int depth) {
    const list<flight> before = flying_;
    const int facts = proof_.facts();
    const level_mask outer_guards = guarded_;
    if (holder.kind == act::branch) guarded_ |= g[holder.value].varies;
    holder.is_loop() ? proof_.enter(holder.value) : proof_.assume(holder.value);
    check_list(holder.body, depth + (holder.is_loop() ? 1 : 0));
    proof_.forget_after(facts);
    const list<flight> after_body = flying_;
    flying_ = before;
    if (holder.otherwise != 0) proof_.assume(holder.value, false);
    check_list(holder.otherwise, depth);
    proof_.forget_after(facts);
    guarded_ = outer_guards;
    for (const flight& own : after_body) take_on(own);
  }

  constexpr void compare(id s, const touch& next, const flight& other) {
    const touch& buffer = other.buffer;
    if (g.owner(next.container) != g.owner(buffer.container) || !(next.writes || buffer.writes)) return;
    bool is_sure = next.container == buffer.container && !other.is_doubtful;
    // A widened sum copies the whole array out and back.
    if (is_narrow_real(g.containers[next.container].type)) g.at(other.start).keeps_copy = true;
    for (id p = next.index, q = buffer.index; is_sure && p != 0; p = g[p].b, q = g[q].b) {
      const id gap = difference_of(g, g[p].a, g[q].a);
      if (misses_by_stride(g, gap) || proof_.positive(gap) || proof_.positive(scaled(g, gap, -1))) return;
    }
    for (id p = next.index, q = buffer.index; is_sure && p != 0; p = g[p].b, q = g[q].b)
      is_sure = is_zero_at_large_sizes(difference_of(g, g[p].a, g[q].a), other.depth);
    if (is_sure) report(fault::touched_in_flight, s, other);
    g.at(other.start).keeps_copy = true;
  }

  // In whichever order the sizes are.
  constexpr bool is_zero_at_large_sizes(id gap, int depth) {
    if (g[gap].data || (g[gap].varies & (guarded_ | levels_below(depth))) != 0) return false;
    for (const int order : {1, -1}) {
      bool is_plain = true;
      const interval range = range_of(gap, order, is_plain);
      if (!is_plain || range.low > 0 || range.high < 0) return false;
    }
    return true;
  }

  constexpr interval range_of(id formula, int order, bool& is_plain) const {
    return bound_formula(g.nodes.begin(), formula, [&](const node& leaf) {
      constexpr int64_t large = 1 << 20;
      bool is_ignored = true;
      if (leaf.kind == op::counter) return interval{0, larger(range_of(leaf.a, order, is_ignored).high - 1, 0)};
      const container& named = g.containers[leaf.kind == op::parameter ? static_cast<id>(leaf.immediate) : 0];
      is_plain = is_plain && named.kind == role::symbol && named.communicator == 0;
      const int64_t size = leaf.kind == op::parameter ? large + 64 * order * leaf.immediate : large;
      return interval{size, size};
    });
  }

  sdfg& g;
  prover proof_;
  id_map position_;
  list<flight> flying_, jumped_;
  level_mask guarded_ = 0;  // The counters that the branches around look at.
};

}  // namespace sdfgxx::detail
