// Which cells an access reaches when the iterations of one loop are the lanes of a vector.
#pragma once

#include <cstdint>

#include "sdfgxx/ir/sdfg.hpp"

namespace sdfgxx::detail {

enum class reach : std::uint8_t {
  one_cell,
  contiguous,
  mostly_contiguous,  // Except where a clamp or a wrap-around takes hold.
  strided,
  scattered,
};

struct lane_pattern {
  reach cells = reach::one_cell;
  bool are_distinct = false;
};

// Whether `index` grows by one at most from lane to lane. Its lanes are then neighbours if its ends are far enough
// apart.
constexpr bool grows_by_one_at_most(sdfg& g, id index, id counter) {
  if (const id slope = slope_of(g, index, counter)) return g.is_constant(slope) && g[slope].immediate <= 1;
  id moving = 0;
  for (term t = first_term(g, terms_of(g, index)); t.monomial != 0; t = first_term(g, t.rest)) {
    if ((g[t.monomial].varies & g[counter].varies) == 0) continue;
    if (moving != 0 || t.coefficient != 1) return false;
    moving = t.monomial;
  }
  const node n = g[moving];
  if (n.kind == op::min || n.kind == op::max)
    return grows_by_one_at_most(g, n.a, counter) && grows_by_one_at_most(g, n.b, counter);
  const bool wraps = (n.kind == op::mod || n.kind == op::remainder) && (g[n.b].varies & g[counter].varies) == 0;
  return wraps && g.is_constant(slope_of(g, n.a, counter), 1);
}

// It takes the container to have its declared layout.
constexpr lane_pattern lane_pattern_of(sdfg& g, const statement& access, id counter) {
  const int contiguous_axis = g.containers[access.container].contiguous_axis();
  lane_pattern pattern;
  int axis = 0;
  for (id index = access.index; index != 0; index = g[index].b, ++axis) {
    const id position = g[index].a;
    if ((g[position].varies & g[counter].varies) == 0) continue;
    const id slope = slope_of(g, position, counter);
    const bool is_alone = pattern.cells == reach::one_cell && axis == contiguous_axis;
    if (slope == 0 || pattern.cells == reach::mostly_contiguous || pattern.cells == reach::scattered) {
      pattern.cells =
          is_alone && grows_by_one_at_most(g, position, counter) ? reach::mostly_contiguous : reach::scattered;
    } else {
      pattern.cells =
          is_alone && (g.is_constant(slope, 1) || g.is_constant(slope, -1)) ? reach::contiguous : reach::strided;
    }
    pattern.are_distinct = pattern.are_distinct || (g.is_constant(slope) && !g.is_constant(slope, 0));
  }
  return pattern;
}

}  // namespace sdfgxx::detail
