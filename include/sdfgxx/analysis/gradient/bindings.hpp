// Numbers the combinations of bindings that a program's references can reach.
#pragma once

#include <utility>

#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

// A view of a container that is no reference.
struct bound_view {
  id container = 0, formula = 0, extents = 0;

  constexpr bool operator==(const bound_view&) const = default;
};

// Which combinations each statement may meet.
class binding_survey {
 public:
  using choices = uint64_t;  // A bit for each combination.

  constexpr explicit binding_survey(sdfg& graph) : g(graph), met_(graph.statements.size()) {
    for (id c = 1; c < g.containers.size(); ++c)
      if (g.containers[c].kind == role::reference && !g.containers[c].is_for_call) position_.set(c, ++references_);
    combinations_.push(list<bound_view>(references_));
    for (changed_ = references_ != 0; changed_ && g.problem.kind == fault::none;) {
      changed_ = false;
      walk(g.body, 1);
    }
  }

  constexpr bool has_references() const { return references_ != 0; }
  constexpr bool follows(id c) const { return position_[c] != 0; }
  constexpr choices met_by(id s) const { return met_[s]; }
  constexpr bound_view view_in(int combination, id c) const { return combinations_[combination][position_[c] - 1]; }

  constexpr bool rebinds(const statement& s) const {
    return (s.kind == act::bind || s.kind == act::swap || s.kind == act::declare) && follows(s.container);
  }

  constexpr bound_view view_made_by(const statement& bind, int combination) const {
    if (!follows(bind.other)) return {bind.other, bind.index, bind.value};
    const bound_view outer = view_in(combination, bind.other);
    return {outer.container, fill_in(g, outer.formula, bind.index), bind.value};
  }

  constexpr int after(const statement& s, int combination) {
    list<bound_view> views = combinations_[combination];
    bound_view& own = views[position_[s.container] - 1];
    if (s.kind == act::swap) std::swap(own, views[position_[s.other] - 1]);
    if (s.kind != act::swap) own = s.kind == act::bind ? view_made_by(s, combination) : bound_view{};
    const bool is_fixed = !g[own.formula].data && !g[own.extents].data &&
                          ((g[own.formula].levels | g[own.extents].levels) & ~placeholder_bit) == 0;
    for (int known = 0; is_fixed && known < combinations_.size(); ++known)
      if (are_same(combinations_[known], views)) return known;
    if (is_fixed && combinations_.size() < 64) return combinations_.push(views);
    g.report(fault::reference_in_gradient, s.where, g.containers[s.container].name);
    return combination;
  }

 private:
  static constexpr bool are_same(const list<bound_view>& a, const list<bound_view>& b) {
    for (int i = 0; i < a.size(); ++i)
      if (a[i] != b[i]) return false;
    return true;
  }

  constexpr choices meet(id s, choices more) {
    changed_ = changed_ || (more & ~met_[s]) != 0;
    return met_[s] |= more;
  }

  constexpr choices walk(id first, choices now) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement own = g.at(s);
      now = meet(s, now);
      if (own.kind == act::branch) {
        const choices taken = walk(own.body, now);
        now = taken | walk(own.otherwise, now);
      }
      if (own.is_loop()) now = meet(s, walk(own.body, now));
      if (own.kind == act::jump) meet(own.other, now);
      if (!rebinds(own)) continue;
      choices next = 0;
      for (; now != 0; now &= now - 1) next |= choices{1} << after(own, __builtin_ctzll(now));
      now = next;
    }
    return now;
  }

  sdfg& g;
  id_map position_;
  int references_ = 0;
  list<list<bound_view>> combinations_;
  list<choices> met_;
  bool changed_ = false;
};

}  // namespace sdfgxx::detail
