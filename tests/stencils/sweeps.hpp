// Random sweeps over a grid of one to three axes. The cells are unsigned, so every order of arithmetic is exact.
#pragma once

#include <array>
#include <concepts>
#include <sdfgxx/sdfgxx.hpp>
#include <utility>

#include "random/dice.hpp"

namespace sx = sdfgxx;

// No grid is shorter than this, so that every sweep's reach fits.
inline constexpr int shortest_side = 4;

enum class edge { left_out, clamped, wrapped, wrapped_by_remainder, wrapped_by_select, reflected, guarded };

template <std::unsigned_integral T, int Rank>
class sweep_writer {
 protected:
  using field = sx::array<T, Rank>;
  using value = sx::value<T>;

  // Not an array of handles, so that a point is cheap to copy and to change.
  struct point {
    sx::index z, y, x;

    constexpr const sx::index& operator[](int axis) const { return axis + 1 == Rank ? x : axis + 2 == Rank ? y : z; }
  };

  constexpr sweep_writer(sx::graph& graph, int seed) : g(graph), roll(seed), sides(declare_sides()) {}

  static constexpr point point_of(const std::invocable<int> auto& along) {
    const auto on = [&](int axis) -> sx::index {
      if (axis < 0) return 0;
      return along(axis);
    };
    const sx::index z = on(Rank - 3);
    const sx::index y = on(Rank - 2);
    return {z, y, on(Rank - 1)};
  }

  // Calls `f` with one argument per axis.
  static constexpr decltype(auto) spread(const auto& f, const std::invocable<int> auto& along) {
    return [&]<int... Axis>(std::integer_sequence<int, Axis...>) -> decltype(auto) {
      return f(along(Axis)...);
    }(std::make_integer_sequence<int, Rank>{});
  }

  static constexpr auto at(const field& cells, const point& p) {
    return spread([&](auto... index) { return cells(index...); }, [&](int axis) { return p[axis]; });
  }

  constexpr field shaped(const auto& declare) const {
    const field made = spread(declare, [&](int axis) { return sides[axis]; });
    if (is_column_major) made.layout(sx::layout::column_major);
    return made;
  }

  constexpr field scratch() const {
    return shaped([&](auto... extents) { return g.template transient<T>("scratch", extents...); });
  }

  constexpr sx::map_hints over_ranges(const std::invocable<int> auto& range_on,
                                      const std::invocable<point> auto& body) const {
    const auto visit = [&](auto... index) {
      const std::array<sx::index, Rank> all{index...};
      body(point_of([&](int axis) { return all[static_cast<std::size_t>(axis)]; }));
    };
    return spread([&](auto... ranges) { return g.map(ranges..., visit); }, range_on);
  }

  // Over all cells that are at least `margin` from every face.
  constexpr sx::map_hints over_cells(int margin, const std::invocable<point> auto& body) const {
    return over_ranges([&](int axis) { return sx::range(margin, sides[axis] - margin); }, body);
  }

  // The body gets the cells of one face, as a function of their position on `normal`.
  constexpr void over_face(int normal, const auto& body) const {
    const auto visit = [&](const sx::index& first, const sx::index& second) {
      body([&](const sx::index& position) {
        return point_of([&](int axis) {
          return axis == normal ? position : axis - (axis > normal) == 0 ? first : second;
        });
      });
    };
    const sx::index first = sides[normal == 0 ? 1 : 0], second = sides[normal == 2 ? 1 : 2];
    if constexpr (Rank == 1) visit(0, 0);
    if constexpr (Rank == 2) g.map(first, [&](sx::index i) { visit(i, 0); });
    if constexpr (Rank == 3) g.map(first, second, visit);
  }

  // A weighted sum of cells up to `reach` away. Some sums reach only one way, or not at all, along an axis.
  constexpr value neighbours(const field& from, const point& p, int reach, edge rule, int terms) {
    int lowest[Rank]{}, highest[Rank]{};
    for (int axis = 0; axis < Rank; ++axis) {
      lowest[axis] = roll.one_in(4) ? 0 : -reach;
      highest[axis] = roll.one_in(4) ? 0 : reach;
    }
    value sum = sx::cast<T>(p.x);
    for (int term = 0; term < terms; ++term) {
      const point q =
          point_of([&](int axis) { return moved(p[axis], roll.between(lowest[axis], highest[axis]), axis, rule); });
      const value cell = at(from, q);
      sum = sx::cast<T>(sum * 3U + cell);
    }
    return sum;
  }

  // Writes `formula` to each cell of `to` that the rule gives a value.
  constexpr sx::map_hints sweep(const field& to, int margin, edge rule, const std::invocable<point> auto& formula) {
    const bool accumulates = !writes_afresh && roll.one_in(3);
    const auto store = [&](const point& p) {
      const value result = formula(p);
      accumulates ? void(at(to, p) -= result) : void(at(to, p) = result);
    };
    if (rule != edge::guarded) return over_cells(rule == edge::left_out ? margin : 0, store);
    return over_cells(0, [&](const point& p) {
      sx::value<bool> is_inner = p.x >= margin && p.x < sides.x - margin;
      for (int axis = 0; axis + 1 < Rank; ++axis)
        is_inner = is_inner && p[axis] >= margin && p[axis] < sides[axis] - margin;
      g.if_(is_inner, [&] { store(p); }, [&] { at(to, p) = 7U; });
    });
  }

  constexpr edge some_edge() { return roll.one_in(2) ? edge::left_out : static_cast<edge>(roll.between(1, 6)); }

  sx::graph& g;
  dice roll;
  const point sides;
  const bool is_column_major = roll.one_in(5);
  bool writes_afresh = false;  // What is written holds nothing yet.

 private:
  constexpr point declare_sides() const {
    constexpr const char* names[]{"I", "J", "K"};
    return point_of([&](int axis) { return g.symbol(names[axis]) + shortest_side; });
  }

  constexpr sx::index moved(const sx::index& position, int by, int axis, edge rule) const {
    const sx::index there = position + by, side = sides[axis];
    if (by == 0 || rule == edge::left_out || rule == edge::guarded) return there;
    if (rule == edge::clamped) return sx::clamp(there, 0, side - 1);
    if (rule == edge::wrapped) return sx::mod(there, side);
    if (rule == edge::wrapped_by_remainder) return (there + side) % side;
    if (rule == edge::reflected && by < 0) return sx::abs(there);
    if (rule == edge::reflected) return sx::min(there, 2 * side - 2 - there);
    if (by < 0) return sx::select(there < 0, there + side, there);
    return sx::select(there >= side, there - side, there);
  }
};
