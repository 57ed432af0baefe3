// The fields of a grid of ranks, and how far an index reaches into their ghost cells.
#pragma once

#include "sdfgxx/analysis/prover.hpp"
#include "sdfgxx/ir/halo.hpp"

namespace sdfgxx::detail {

// Arrays that one reference may stand for are cut alike, so the first of them speaks for all.
class field_table {
 public:
  constexpr field_table(sdfg& graph, id grid) : g(graph) {
    for (id s = g.openings; s != 0; s = g.at(s).next)
      if (g.at(s).sends == message::distribute && g.at(s).container == grid) add(s);
  }

  constexpr void add(id distribute) {
    declarations_.push(distribute);
    const id owner = g.owner(fields_[fields_.push(field_in(g.nodes.begin(), g.at(distribute)))].container);
    if (position_[owner] == 0) position_.set(owner, fields_.size());
  }

  constexpr bool has(id c) const { return c != 0 && position_[g.owner(c)] != 0; }
  constexpr const field& of(id c) const { return fields_[position_[g.owner(c)] - 1]; }

  // The arrays that `c` may stand for.
  constexpr list<id> behind(id c) const {
    list<id> found;
    for (const field& own : fields_)
      if (g.owner(own.container) == g.owner(c)) found.push(own.container);
    return found;
  }

  // Has the call check that the blocks are thick enough.
  constexpr void want(id c, ghost_depths depths, int deep = 0) {
    for (int i = 0; i < fields_.size(); ++i) {
      if (g.owner(fields_[i].container) != g.owner(c)) continue;
      fields_[i].wanted.raise(depths);
      fields_[i].deep = deep > fields_[i].deep ? deep : fields_[i].deep;
      const id words = fields_[i].spell(g);
      g.at(declarations_[i]).index = words;
    }
  }

  // The fewest layers that the index provably keeps to on one side, or one more than there are.
  constexpr int reach(prover& proof, id c, id index, int axis, int side) const {
    const field_axis cut = of(c).along[axis];
    const id position = g.item(index, cut.axis), last = shifted(g, g.extent(of(c).container, cut.axis), -1);
    const id from_edge = side < 0 ? position : difference_of(g, last, position);
    int least = 0, most = cut.layers(side) + 1;
    while (least < most) {
      const int middle = least == 0 ? 0 : (least + most) / 2;
      proof.nonnegative(shifted(g, from_edge, middle - cut.layers(side))) ? most = middle : least = middle + 1;
    }
    return least;
  }

  constexpr ghost_depths depths_at(prover& proof, id c, id index) const {
    ghost_depths found;
    for (int axis = 0; axis < of(c).axes; ++axis)
      for (const int side : {-1, 1}) {
        const int layers = of(c).along[axis].layers(side),
                  reached = layers == 0 ? 0 : reach(proof, c, index, axis, side);
        found.raise(axis, side, reached < layers ? reached : layers);
      }
    return found;
  }

  // The loops that move an index along those axes of the grid on which `depths` has any.
  constexpr level_mask levels_along(id c, id index, ghost_depths depths) const {
    level_mask levels = 0;
    for (int axis = 0; axis < of(c).axes; ++axis) {
      const node& position = g[g.item(index, of(c).along[axis].axis)];
      if (!position.data && depths.at(axis, -1) + depths.at(axis, 1) != 0) levels |= position.varies;
    }
    return levels;
  }

 private:
  sdfg& g;
  list<id> declarations_;
  list<field> fields_;
  id_map position_;
};

}  // namespace sdfgxx::detail
