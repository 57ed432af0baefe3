// NumPy's broadcasting, except that of the extents only a literal 1 stretches.
#pragma once

#include "sdfgxx/frontend/expression.hpp"

namespace sdfgxx::detail {

// The formula of `w`, which has the `extents`, over the axes of `shape`.
constexpr id stretched_formula(const window& w, const list<id>& extents, const list<id>& shape) {
  sdfg& g = w.owner->g;
  const int missing = shape.size() - extents.size();
  bool changes = missing != 0;
  id indices = 0;
  for (int own = extents.size() - 1; own >= 0; --own) {
    const bool stretches = extents[own] != shape[missing + own] && g.is_constant(extents[own], 1);
    changes = changes || stretches;
    indices = g.prepend(stretches ? g.integer(0) : g.placeholder(missing + own), indices);
  }
  return changes ? fill_in(g, formula_of(w), indices) : formula_of(w);
}

// One way only: `to`, which has the `shape`, does not stretch.
constexpr void check_stretches_to(const window& to, const list<id>& shape, const window& from,
                                  const list<id>& extents) {
  for (int own = 0, axis = shape.size() - extents.size(); own < extents.size(); ++own, ++axis)
    if (!to.owner->g.is_constant(extents[own], 1)) to.check_same_extent(axis, shape[axis], extents[own], &from);
}

// The extent of one axis that several arrays share, and the first of them to have it.
struct shared_extent {
  id extent = 0;
  const window* source = nullptr;
  int axis = 0;

  constexpr void meet(const window& w, int own_axis, id own, bool may_stretch = true) {
    const sdfg& g = w.owner->g;
    if (extent == 0 || (may_stretch && g.is_constant(extent, 1))) {
      *this = {own, &w, own_axis};
    } else if (!may_stretch || !g.is_constant(own, 1)) {
      source->check_same_extent(axis, extent, own, &w);
    }
  }
};

// Several arrays, stretched to one shape. A null window stands for a number.
class broadcast {
 public:
  constexpr broadcast(const window* const* windows, int count, int rank) : windows_(windows), formulas_(count) {
    list<list<id>> extents(count);
    shared_extent axes[max_rank]{};
    for (int i = 0; i < count; ++i) {
      if (windows[i] == nullptr) continue;
      owner_ = windows[i]->owner;
      extents[i] = owner_->g.items(windows[i]->extents());
      operands_ = with_operands_of(*windows[i], operands_);
      for (int own = 0; own < extents[i].size(); ++own)
        axes[rank - extents[i].size() + own].meet(*windows[i], own, extents[i][own]);
    }
    list<id> shape(rank);
    for (int axis = 0; axis < rank; ++axis) shape[axis] = axes[axis].extent;
    extents_ = owner_->g.tuple(shape);
    for (int i = 0; i < count; ++i)
      if (windows[i] != nullptr) formulas_[i] = stretched_formula(*windows[i], extents[i], shape);
  }

  constexpr id extents() const { return extents_; }
  constexpr id operands() const { return operands_; }

  constexpr handle cell_of(const window& w) const {
    int position = 0;
    while (windows_[position] != &w) ++position;
    return {*owner_, formulas_[position]};
  }

  // From here on, cell_of gives the values at these indices instead of formulas.
  constexpr void evaluate(id indices) {
    for (id& formula : formulas_)
      if (formula != 0) formula = evaluate_at(*owner_, formula, indices);
  }

  constexpr window expression(const handle& formula) const {
    return make_expression(*owner_, formula.in(*owner_), extents_, operands_);
  }

 private:
  const window* const* windows_;
  list<id> formulas_;
  tracer* owner_ = nullptr;
  id extents_ = 0, operands_ = 0;
};

}  // namespace sdfgxx::detail
