// Decides where each bound is checked: nowhere if it is proved; before the call writes anything if only sizes decide
// it; otherwise where the access runs. The early checks and their control flow become the graph's preconditions.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/prover.hpp"

namespace sdfgxx::detail {

class check_placer {
 public:
  constexpr check_placer(sdfg& graph, bool check_data) : g(graph), proof_(graph), check_data_(check_data) {}

  constexpr void run() {
    for (const container& c : g.containers)
      if (c.is_array_argument())
        for (const id extent : g.items(c.extents)) proof_.assume(is_at_most(g, g.integer(0), extent));
    const lists placed = place_list(g.body, false);
    g.body = g.chain(placed.body);
    g.preconditions = checks_something(placed.early) ? g.chain(placed.early) : 0;
  }

 private:
  struct lists {
    list<id> body, early;
  };

  // `late` says that data decides whether the list runs.
  constexpr lists place_list(id first, bool late) {
    lists placed;
    const int facts = proof_.facts();
    const list<id> members = g.members(first);
    int cycle_end = -1;
    for (int i = 0; i < members.size(); ++i) {
      const id s = members[i];
      if (g.at(s).kind == act::label) {
        proof_.forget_after(facts);
        for (id& label : doubtful_exits_) label = label == s ? 0 : label;
        for (int later = members.size() - 1; g.at(s).backward && later > cycle_end; --later)
          if (exits_of(g, members[later]).contains(s)) cycle_end = later;
      }
      bool in_doubt = late || i <= cycle_end;
      for (const id label : doubtful_exits_) in_doubt = in_doubt || label != 0;
      place(s, in_doubt, placed);
    }
    proof_.forget_after(facts);
    return placed;
  }

  constexpr void place(id s, bool late, lists& into) {
    const statement own = g.at(s);
    if (own.kind == act::check) return place_check(s, late, into);
    if (own.is_access() && !own.in_bounds) check_access(own, late, into);
    if (own.kind >= act::branch) place_inside(s, late, into);
    if (own.kind == act::jump && late && !g.at(own.other).backward) doubtful_exits_.push(own.other);
    if (own.kind == act::label || (own.kind == act::jump && !late)) {
      // In the preconditions a jump and its label both name the label of the body.
      into.early.push(g.add({.kind = own.kind, .other = own.kind == act::label ? s : own.other}));
    }
    into.body.push(s);
  }

  constexpr void check_access(const statement& access, bool late, lists& into) {
    id extents = g.containers[access.container].extents;
    int axis = 0;
    for (id index = access.index; index != 0; index = g[index].b, extents = g[extents].b, ++axis) {
      const id position = g[index].a, extent = g[extents].a;
      if ((g[position].data && !check_data_) || plainly_within(position, extent)) continue;
      const id holds = is_within(g, position, extent), numbers = g.prepend(position, g.prepend(extent, 0));
      place_check(g.add({.kind = act::check,
                         .container = access.container,
                         .index = numbers,
                         .value = holds,
                         .axis = axis,
                         .where = access.where}),
                  late, into);
    }
  }

  // Most accesses are a counter plus a constant, and need no proof.
  constexpr bool plainly_within(id position, id extent) const {
    const id counter = terms_of(g, position);
    const int64_t offset = constant_of(g, position);
    if (g[counter].kind != op::counter || !differ_by_constant(g, g.count_of(counter), extent)) return false;
    return 0 <= offset && offset < INT32_MAX &&
           wrapping_add(constant_of(g, g.count_of(counter)), offset) <= constant_of(g, extent);
  }

  constexpr void place_check(id s, bool late, lists& into) {
    const statement own = g.at(s);
    if (own.about == demand::index && g[g.item(own.index, 0)].data && !check_data_) return;
    // The prover takes sizes to be moderate, which the user's own conditions need not be.
    if (own.about == demand::requirement ? g.is_constant(own.value, 1) : proof_.holds(own.value)) return;
    (late || g[own.value].data ? into.body : into.early).push(s);
    proof_.assume(own.value);
  }

  constexpr bool is_on_data(const statement& s) const {
    return s.kind == act::repeat || g[s.is_loop() ? g.count_of(s.value) : s.value].data;
  }

  // If data can end a loop, it decides whether any later turn runs.
  constexpr bool may_end_on_data(id loop) const {
    if (g.at(loop).kind != act::loop || exits_of(g, loop).empty()) return false;
    for (const id s : g.tree(loop))
      if (g.at(s).backward || (g.at(s).kind >= act::branch && is_on_data(g.at(s)) && !exits_of(g, s).empty()))
        return true;
    return false;
  }

  constexpr void place_inside(id s, bool late, lists& into) {
    const statement own = g.at(s);
    late = late || is_on_data(own) || may_end_on_data(s);
    const int facts = proof_.facts();
    own.is_loop() ? proof_.enter(own.value) : proof_.assume(own.value);
    const lists body = place_list(own.body, late);
    proof_.forget_after(facts);
    if (own.otherwise != 0) proof_.assume(own.value, false);
    const lists otherwise = place_list(own.otherwise, late);
    proof_.forget_after(facts);
    g.at(s).body = g.chain(body.body);
    g.at(s).otherwise = g.chain(otherwise.body);

    if (own.kind == act::branch && !body.body.empty() && g.at(body.body.back()).kind == act::jump)
      proof_.assume(own.value, false);
    if (late || (body.early.empty() && otherwise.early.empty())) return;
    if (!checks_something(body.early) && !checks_something(otherwise.early) && exits_of(g, s).empty()) return;
    const id early_body = g.chain(body.early), early_otherwise = g.chain(otherwise.early);
    into.early.push(g.add({.kind = own.kind, .value = own.value, .body = early_body, .otherwise = early_otherwise}));
  }

  constexpr bool checks_something(const list<id>& statements) const {
    for (const id outer : statements)
      for (const id s : g.tree(outer))
        if (g.at(s).kind == act::check) return true;
    return false;
  }

  sdfg& g;
  prover proof_;
  bool check_data_;
  list<id> doubtful_exits_;  // Labels that data may have jumped to by now. Zero once passed.
};

constexpr void place_checks(sdfg& g, bool check_data) { check_placer(g, check_data).run(); }

}  // namespace sdfgxx::detail
