// One cell of a container, and the statements that read, store and accumulate there.
#pragma once

#include "sdfgxx/frontend/functions.hpp"
#include "sdfgxx/frontend/tracer.hpp"
#include "sdfgxx/ir/operators.hpp"

namespace sdfgxx::detail {

// Refuses a reference that is unbound, or bound to an input when `needed` is writable. No map may rebind a reference
// from outside, so the check stands before the maps, where it costs nothing.
constexpr void check_binding(tracer& t, id reference, binding needed) {
  const int declared_depth = t.g.containers[reference].depth;
  int position = 0;
  while (position + 1 < t.scopes.size() &&
         !(t.scopes[position + 1].kind == scope_kind::map && t.scopes[position].depth >= declared_depth))
    ++position;
  const id bound = t.ask_in(position, {.kind = act::measure, .container = reference, .axis = -1});
  const id holds = is_at_most(t.g, t.g.integer(static_cast<int>(needed)), bound);
  const demand about = needed == binding::writable ? demand::writable : demand::bound;
  t.emit_in(position, {.kind = act::check, .container = reference, .value = holds, .about = about});
}

constexpr void check_writable(tracer& t, id c) {
  const container& written = t.g.containers[c];
  if (c == 0) t.fail(fault::write_to_expression);
  if (written.is_read_only()) t.fail(fault::write_to_input, written.name);
  if (written.kind == role::reference) check_binding(t, c, binding::writable);
}

// The cell of an expression has no container.
struct cell {
  tracer* owner = nullptr;
  id container = 0, index = 0;
  bool in_bounds = false, of_view = false;

  constexpr id read() const {
    return owner->ask(
        {.kind = act::read, .container = container, .index = index, .in_bounds = in_bounds, .of_view = of_view});
  }

  constexpr void store(id value) const {
    check_writable(*owner, container);
    owner->emit({.kind = act::store, .container = container, .index = index, .value = value, .in_bounds = in_bounds});
  }

  // Returns the cell's old value if it `fetches`.
  constexpr id accumulate(id value, id combine, bool fetches = false) const {
    check_writable(*owner, container);
    const statement s{.kind = act::accumulate,
                      .container = container,
                      .index = index,
                      .value = value,
                      .combine = combine,
                      .in_bounds = in_bounds};
    if (fetches) return owner->ask(s);
    owner->emit(s);
    return 0;
  }

  constexpr void subtract(id term) const {
    sdfg& g = owner->g;
    const scalar type = g[term].type, working = promoted(type);
    // Truth values differ or they do not; adding the negative would leave true - true as true.
    if (type == scalar::boolean) return void(accumulate(term, operator_for(g, op::bit_xor, type)));
    const id negative = cast_to(g, type, make(g, op::negate, working, cast_to(g, working, term)));
    accumulate(negative, operator_for(g, op::add, type));
  }
};

// A new variable of the current scope.
constexpr cell declare_variable(tracer& t, scalar type, id initial) {
  const id c = t.g.containers.push({.type = type, .where = t.last_place, .depth = t.depth()});
  t.emit({.kind = act::declare, .container = c});
  const cell made{&t, c};
  made.store(initial);
  return made;
}

template <class Op, class T>
concept operator_on =
    requires(const Op& combine, value<T> x) { requires operand<std::remove_cvref_t<decltype(combine(x, x))>>; };

// Runs the operator once, on placeholders.
template <element_type T, operator_on<T> Op>
constexpr id trace_operator(tracer& t, const Op& combine) {
  t.open(scope_kind::block);
  const auto left = inside::make<value<T>>(handle(t, t.g.placeholder(0, type_of<T>)));
  const auto right = inside::make<value<T>>(handle(t, t.g.placeholder(1, type_of<T>)));
  const id formula = converted<type_of<T>>(combine(left, right)).in(t);
  for (const id s : t.scopes.back().statements) {
    const statement own = t.g.at(s);
    const bool only_looks = own.kind == act::read || own.kind == act::measure || own.kind == act::check;
    if (!only_looks || ((t.g[own.index].levels | t.g[own.value].levels) & placeholder_bit) != 0)
      t.fail(fault::impure_operator);
  }
  t.close_block();
  return formula;
}

template <element_type T, operand X, operator_on<T> Op>
constexpr id accumulate_into(const cell& target, const X& term, const Op& combine, bool fetches) {
  const id converted_term = converted<type_of<T>>(term).in(*target.owner);
  return target.accumulate(converted_term, trace_operator<T>(*target.owner, combine), fetches);
}

}  // namespace sdfgxx::detail
