// A communicator whose ranks form a grid, and the fields that are spread over it.
#pragma once

#include "sdfgxx/frontend/communication/communicator.hpp"
#include "sdfgxx/ir/halo.hpp"

namespace sdfgxx {

// The array's axis that one axis of the grid cuts, and the ghost layers before and after this rank's own cells.
struct halo {
  int axis = 0, low = 0, high = 0;
  detail::place where = detail::place::here();
};

template <int Axes>
class cartesian : public communicator {
  static_assert(1 <= Axes && Axes <= detail::max_grid_axes, "sdfgxx: a grid of ranks has 1 to 4 axes");
  using here = detail::place;

 public:
  constexpr index coord(int axis, here where = here::here()) const { return symbol(detail::coord_symbol, axis, where); }
  constexpr index extent(int axis, here where = here::here()) const {
    return symbol(detail::extent_symbol, axis, where);
  }

  // The rank so many steps along the axis, or -1 beyond an edge that is not periodic.
  constexpr index neighbor(int axis, const detail::subscript& steps) const {
    const index own = coord(axis, steps.where), length = extent(axis, steps.where);
    const index moved = own + index_for(writer().t, number(steps)), wrapped = mod(moved, length);
    index distance = wrapped - own;
    for (int later = axis + 1; 0 < later && later < Axes; ++later) distance = distance * extent(later, steps.where);
    const index wraps = symbol(detail::periodic_symbol, axis, steps.where);
    return select(wraps != 0 || moved == wrapped, rank() + distance, -1);
  }

  template <detail::element_type T, int Rank>
  constexpr void distribute(const array<T, Rank>& a, int layers, here where = here::here()) const {
    static_assert(Rank >= Axes, "sdfgxx: a distributed field needs an axis for each axis of the grid");
    detail::field spread{.axes = Axes};
    for (int d = 0; d < Axes; ++d) spread.along[d] = {d, layers, layers};
    declare(detail::inside::target(a), spread, where);
  }

  template <detail::element_type T, int Rank, std::same_as<halo>... Others>
  constexpr void distribute(const array<T, Rank>& a, const halo& first, const Others&... others) const {
    static_assert(1 + sizeof...(Others) == Axes, "sdfgxx: give one sx::halo for each axis of the grid");
    detail::field spread;
    for (const halo* own : {&first, &others...})
      spread.along[spread.axes++] = {own->axis < 0 ? own->axis + Rank : own->axis, own->low, own->high};
    declare(detail::inside::target(a), spread, first.where);
  }

  template <detail::element_type T, int Rank>
  constexpr void assume_fresh(const array<T, Rank>& a, here where = here::here()) const {
    mark(detail::message::assume_fresh, detail::inside::target(a), where);
  }

  template <detail::element_type T, int Rank>
  constexpr void exchange(const array<T, Rank>& a, here where = here::here()) const {
    mark(detail::message::force, detail::inside::target(a), where);
  }

 private:
  friend detail::inside;

  constexpr cartesian(detail::tracer* owner, detail::id container) : communicator(owner, container) {}

  constexpr index symbol(detail::id (*which)(detail::id, int), int axis, here where) const {
    detail::tracer& t = writer().t;
    t.last_place = where;
    if (0 <= axis && axis < Axes) return index_for(t, t.g.parameter(which(writer().communicator, axis)));
    t.fail(detail::fault::no_such_axis, t.g.containers[writer().communicator].name);
    return index_for(t, t.g.integer(1));
  }

  constexpr void declare(const detail::window& w, const detail::field& spread, here where) const {
    detail::tracer& t = writer().t;
    t.last_place = where;
    const detail::container own = t.g.containers[w.container];
    unsigned cut = 0;
    for (const detail::field_axis* next = spread.along; next != spread.along + Axes; ++next) {
      if (next->axis < 0 || next->axis >= own.rank) return t.fail(detail::fault::no_such_axis, own.name);
      const bool fits = unsigned(next->low) <= detail::deepest_halo && unsigned(next->high) <= detail::deepest_halo;
      if (!fits || (cut >> next->axis & 1) != 0) return t.fail(detail::fault::bad_field, own.name);
      cut |= 1U << next->axis;
    }
    mark(detail::message::distribute, w, where, spread.spell(t.g));
  }

  constexpr void mark(detail::message kind, const detail::window& w, here where, detail::id words = 0) const {
    detail::tracer& t = writer().t;
    t.last_place = where;
    t.require_alive(w.born);
    if (t.outermost_map() != 0) t.fail(detail::fault::message_in_map);
    if (!w.whole) return t.fail(detail::fault::bad_field, t.g.containers[w.container].name);
    const detail::id coded = writer().enrol(w, kind == detail::message::force);
    t.emit({.kind = detail::act::call,
            .container = writer().communicator,
            .index = words,
            .value = t.g.prepend(coded, 0),
            .sends = kind});
  }
};

}  // namespace sdfgxx
