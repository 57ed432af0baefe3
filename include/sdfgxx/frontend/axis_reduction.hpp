// Reductions over some axes of a window. Each is a map over the other axes, around a running total.
#pragma once

#include "sdfgxx/frontend/sweep.hpp"
#include "sdfgxx/frontend/windows.hpp"

namespace sdfgxx::detail {

class axis_reduction {
 public:
  // `axes` has a bit for each axis to reduce.
  constexpr axis_reduction(const window& source, unsigned axes, tie_rule ties = tie_rule::shared)
      : source_(source), t(*source.owner), axes_(axes), ties_(ties) {
    list<id> kept, reduced;
    for (const id extent : t.g.items(source.extents())) (is_reduced(rank_++) ? reduced : kept).push(extent);
    kept_ = t.g.tuple(kept);
    reduced_ = t.g.tuple(reduced);
    operands_ = with_operands_of(source);
  }

  constexpr window fold(const char* name, id start, id combine) const { return fold(source_, name, start, combine); }

  constexpr window fold(const char* name, op kind, scalar type) const {
    const id start = start_for(t.g, kind, type);
    return fold(name, start, operator_for(t.g, kind, type));
  }

  constexpr window mean(const char* name, scalar type) const {
    const window total = fold(name, op::add, type);
    const handle sum(t, total.formula), count(t, cast_to(t.g, part_of(type), terms()));
    const handle quotient =
        is_complex(type) ? mix_with_real(op::divide, type, sum, count, true) : apply(op::divide, type, sum, count);
    return make_expression(t, quotient.in(t), kept_, operands_);
  }

  // The extreme, and then the least position that holds it: both loops are parallel.
  constexpr window position_of(const char* name, op kind, scalar type) const {
    sdfg& g = t.g;
    // Computed twice, a cell might round differently and match nothing.
    const bool is_fixed = is_integer(type) || (!source_.is_expression && g.containers[source_.container].is_argument());
    const window cells = is_fixed ? source_ : stored(source_, name, {.no_fusion = true});
    const id start = start_for(g, kind, type);
    const window extremes = fold(cells, name, start, operator_for(g, kind, type));

    new_array result(t, name, scalar::i64, kept_);
    const id extreme = cast_to(g, promoted(type), value_at(extremes, result.indices())), nowhere = terms();
    running_total least(t, nowhere, reduced_);
    const id own = cast_to(g, promoted(type), value_at(cells, interleaved(result.indices(), least.indices())));
    const id is_nan = negation(g, is_equal(g, own, own));
    const id matches = either(g, is_equal(g, own, extreme), is_nan);
    const id position = make(g, op::select, scalar::i64, matches, row_major(least.indices()), nowhere);
    return result.finish(least.finish(position, operator_for(g, op::min, scalar::i64)), operands_);
  }

  // The result, with an extent of 1 for each reduced axis.
  constexpr window with_all_axes(const window& result) const {
    list<id> indices, shape;
    for (int axis = 0; axis < rank_; ++axis) {
      shape.push(is_reduced(axis) ? t.g.integer(1) : t.g.item(kept_, indices.size()));
      if (!is_reduced(axis)) indices.push(t.g.placeholder(axis));
    }
    return result.view(indices, shape);
  }

 private:
  constexpr bool is_reduced(int axis) const { return (axes_ >> axis & 1) != 0; }

  constexpr window fold(const window& cells, const char* name, id start, id combine) const {
    new_array result(t, name, t.g[start].type, kept_);
    running_total total(t, start, reduced_);
    const id term = value_at(cells, interleaved(result.indices(), total.indices()));
    return result.finish(total.finish(term, combine, ties_), operands_);
  }

  constexpr id interleaved(id kept, id reduced) const {
    id indices[max_rank]{};
    for (int axis = 0; axis < rank_; ++axis) {
      id& rest = is_reduced(axis) ? reduced : kept;
      indices[axis] = t.g[rest].a;
      rest = t.g[rest].b;
    }
    return t.g.tuple(indices, rank_);
  }

  constexpr id terms() const {
    id count = t.g.integer(1);
    for (const id extent : t.g.items(reduced_)) count = product_of(t.g, count, extent);
    return count;
  }

  constexpr id row_major(id indices) const {
    sdfg& g = t.g;
    id position = g.integer(0);
    for (id extents = reduced_; extents != 0; extents = g[extents].b, indices = g[indices].b) {
      const id rows = product_of(g, position, g[extents].a);
      position = sum_of(g, rows, g[indices].a);
    }
    return position;
  }

  const window& source_;
  tracer& t;
  unsigned axes_;
  tie_rule ties_;
  int rank_ = 0;
  id kept_ = 0, reduced_ = 0, operands_ = 0;
};

}  // namespace sdfgxx::detail
