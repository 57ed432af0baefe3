// Replaces references by the arrays that they stand for. A variable holds the number of the present combination of
// bindings, and a statement that uses references gets a version for each that it may meet. A call is never
// copied, since its request is its name.
#pragma once

#include <bit>

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/gradient/bindings.hpp"
#include "sdfgxx/passes/gradient/derivatives.hpp"
#include "sdfgxx/passes/gradient/tree_copier.hpp"

namespace sdfgxx::detail {

class reference_inliner {
  using choices = binding_survey::choices;

 public:
  constexpr reference_inliner(sdfg& graph, binding_survey& survey)
      : g(graph), survey_(survey), code_(graph, 0, {}), copier_(graph, code_) {}

  constexpr id run() {
    present_ = code_.variable(g.integer(0));
    copy_list(g.body, 1);
    return code_.close();
  }

 private:
  static constexpr int longest_cycle = 4;

  constexpr choices copy_list(id first, choices now) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement own = g.at(s);
      code_.move_to(own.where);
      if (own.kind == act::label && !std::has_single_bit(survey_.met_by(s))) now = survey_.met_by(s);
      if (survey_.rebinds(own)) {
        now = rebind(own, now);
      } else if (own.kind >= act::branch && (holds_rebinding(s) || contains_a(g, s, act::call))) {
        if (!unroll(s, now)) copier_.copy(s, [&](id inner) { copy_list(inner, survey_.met_by(inner)); });
        now = survey_.met_by(own.next);
      } else {
        copy_for_each(s, now);
      }
    }
    return now;
  }

  constexpr bool holds_rebinding(id root) const {
    for (const id s : g.tree(root))
      if (survey_.rebinds(g.at(s))) return true;
    return false;
  }

  constexpr bool uses_references(id root) const {
    for (const id s : g.tree(root))
      if (survey_.follows(g.at(s).kind == act::bind ? g.at(s).other : g.at(s).container)) return true;
    return false;
  }

  constexpr choices rebind(const statement& s, choices now) {
    const id before = code_.read(present_);
    id number = 0;
    choices next = 0;
    for (; now != 0; now &= now - 1) {
      const int from = std::countr_zero(now), to = survey_.after(s, from);
      number = number == 0 ? g.integer(to) : choice_of(g, is_equal(g, before, g.integer(from)), g.integer(to), number);
      next |= choices{1} << to;
    }
    if (number != 0) code_.store(present_, 0, number);
    return next;
  }

  // A time loop whose references come back to their places takes that many steps in a turn, and needs no branch.
  constexpr bool unroll(id s, choices entry) {
    const statement own = g.at(s);
    const int cycle = own.kind == act::loop && std::has_single_bit(entry) ? cycle_of(s, std::countr_zero(entry)) : 0;
    if (cycle == 0) return false;
    const id count = at_least(g, copier_.rewrite(g.count_of(own.value)), 0),
             turns = quotient_of(g, count, g.integer(cycle));
    const auto step = [&](id turn, int phase) {
      copier_.rewrite.replace(own.value, shifted(g, scaled(g, turn, cycle), phase));
      entry = copy_list(own.body, entry);
    };
    const id made = code_.loop(act::loop, turns, [&](id turn) {
      for (int phase = 0; phase < cycle; ++phase) step(turn, phase);
    });
    g.at(made).hint = own.hint;
    for (int phase = 0; phase + 1 < cycle; ++phase)
      code_.when(is_less(g, shifted(g, scaled(g, turns, cycle), phase), count), [&] { step(turns, phase); });
    return true;
  }

  constexpr int cycle_of(id loop, int entry) {
    if (contains_a(g, loop, act::jump) || contains_a(g, loop, act::call)) return 0;
    for (int now = entry, steps = 1; steps <= longest_cycle; ++steps) {
      for (const id s : g.members(g.at(loop).body)) {
        if (g.at(s).kind >= act::branch && holds_rebinding(s)) return 0;
        if (survey_.rebinds(g.at(s))) now = survey_.after(g.at(s), now);
      }
      if (now == entry) return steps;
    }
    return 0;
  }

  constexpr void copy_for_each(id s, choices now) {
    const statement own = g.at(s);
    if ((now & (now - 1)) == 0 || !uses_references(s)) return copy_for(s, now != 0 ? std::countr_zero(now) : 0);
    const id value = own.result != 0 ? code_.declare(g[own.result].type) : 0;
    choose(code_.read(present_), now, [&](int combination) {
      copy_for(s, combination);
      if (value != 0) code_.store(value, 0, copier_.rewrite(own.result));
    });
    if (value != 0) copier_.rewrite.replace(own.result, code_.read(value));
  }

  template <callable<int> Version>
  constexpr void choose(id present, choices now, const Version& version) {
    const int first = std::countr_zero(now);
    if (std::has_single_bit(now)) return version(first);
    code_.branch(
        is_equal(g, present, g.integer(first)), [&] { version(first); },
        [&] { choose(present, now & (now - 1), version); });
  }

  constexpr void copy_for(id s, int combination) {
    statement own = g.at(s);
    if (own.kind == act::bind) return bind_for_call(own, survey_.view_made_by(own, combination));
    if (!survey_.follows(own.container) || own.kind == act::check)
      return copier_.copy(s, [&](id first) {
        for (const id inner : g.members(first)) copy_for(inner, combination);
      });
    const bound_view view = survey_.view_in(combination, own.container);
    if (own.kind == act::measure) return copier_.rewrite.replace(own.result, measure(view, own.axis));
    if (view.container == 0 && own.result != 0) copier_.rewrite.replace(own.result, zero_like(g, own.result));
    if (view.container == 0 || (own.is_write() && g.containers[view.container].is_read_only()))
      return;  // It is refused.
    own.container = view.container;
    own.index = fill_in(g, view.formula, copier_.rewrite(own.index));
    code_.move_to(own.where);
    copier_.add(own);
  }

  constexpr id measure(const bound_view& view, int axis) {
    if (axis >= 0) return view.container != 0 ? g.item(view.extents, axis) : g.integer(0);
    const binding bound = g.containers[view.container].is_read_only() ? binding::read_only : binding::writable;
    return g.integer(static_cast<int>(view.container != 0 ? bound : binding::unbound));
  }

  constexpr void bind_for_call(statement own, const bound_view& view) {
    if (view.container == 0) return;
    own.other = copier_.name_of(view.container);
    own.index = copier_.rewrite(view.formula);
    copier_.add(own);
  }

  sdfg& g;
  binding_survey& survey_;
  builder code_;
  tree_copier copier_;
  id present_ = 0;
};

constexpr void inline_references(sdfg& g) {
  binding_survey survey(g);
  if (!survey.has_references() || g.problem.kind != fault::none) return;
  g.body = reference_inliner(g, survey).run();
  id_set with_calls;
  for (const container& c : g.containers)
    if (c.is_for_call) with_calls.insert(c.group);
  for (container& c : g.containers)
    if (!with_calls.contains(c.group)) c.group = 0;
}

}  // namespace sdfgxx::detail
