// An array that is chosen at run time.
#pragma once

#include "sdfgxx/frontend/array.hpp"

namespace sdfgxx {
namespace detail {

constexpr void join_groups(sdfg& g, id first, id second) {
  const id kept = g.owner(first), absorbed = g.owner(second);
  g.containers[first].group = g.containers[second].group = kept;
  for (container& c : g.containers)
    if (c.group == absorbed) c.group = kept;
}

constexpr window declare_reference(tracer& t, scalar type, int rank, id name) {
  list<id> unknown(rank);
  for (id& extent : unknown) extent = t.g.integer(0);
  const window made = declare_array(t, role::reference, type, name, t.g.tuple(unknown));
  t.g.containers[made.container].group = made.container;
  return made;
}

// A reference is a pointer and strides, so the view must be linear in its indices.
constexpr bool is_strided(const sdfg& g, id formula) {
  const auto has_placeholder = [](const node& n) { return (n.levels & placeholder_bit) != 0; };
  for (const id position : g.items(formula)) {
    for (term t = first_term(g, terms_of(g, position)); t.monomial != 0; t = first_term(g, t.rest)) {
      int placeholders = 0;
      for (factors f = factors_of(g, t.monomial); f.first != 0; f = factors_of(g, f.rest))
        if (has_placeholder(g[f.first])) placeholders += g[f.first].kind == op::placeholder ? 1 : 2;
      if (placeholders > 1) return false;
    }
  }
  return true;
}

constexpr void check_rebinding(const window& reference) {
  tracer& t = *reference.owner;
  t.require_alive(reference.born);
  if (t.outermost_map(reference.born.scope) != 0)
    t.fail(fault::rebound_in_map, t.g.containers[reference.container].name);
}

constexpr void bind_reference(const window& reference, const window& source) {
  tracer& t = *reference.owner;
  sdfg& g = t.g;
  check_rebinding(reference);
  if (source.is_expression) return t.fail(fault::unbindable_view, g.containers[source.container].name);
  const id extents = source.extents();
  list<id> axes;
  for (int axis = 0; axis < g.containers[reference.container].rank; ++axis) axes.push(g.placeholder(axis));
  const id formula = source.container_indices(g.tuple(axes));
  const bool outlives_source = g.containers[source.container].depth > g.containers[reference.container].depth;
  if (outlives_source || !is_strided(g, formula)) t.fail(fault::unbindable_view, g.containers[source.container].name);
  g.containers[reference.container].column_major |= source.whole && g.containers[source.container].column_major;
  join_groups(g, reference.container, source.container);
  t.emit({.kind = act::bind,
          .container = reference.container,
          .index = formula,
          .value = extents,
          .other = source.container});
}

constexpr void swap_references(const window& first, const window& second) {
  tracer& t = *first.owner;
  check_rebinding(first);
  check_rebinding(second);
  if (t.g.containers[first.container].depth != t.g.containers[second.container].depth)
    t.fail(fault::unbindable_view, t.g.containers[second.container].name);
  join_groups(t.g, first.container, second.container);
  t.emit({.kind = act::swap, .container = first.container, .other = second.container});
}

}  // namespace detail

template <detail::element_type T, int Rank>
class reference : public array<T, Rank> {
 public:
  using array<T, Rank>::operator=;

  constexpr void bind(const array<T, Rank>& source, detail::place where = detail::place::here()) const {
    this->trace().last_place = where;
    bind_reference(this->target(), detail::inside::target(source));
  }

 private:
  friend detail::inside;
  constexpr explicit reference(const detail::window& w) : array<T, Rank>(w) {}
};

}  // namespace sdfgxx
