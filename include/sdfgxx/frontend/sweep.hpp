// The loops that whole arrays lower to: over all the cells of a shape, into a new array, and into a running total.
#pragma once

#include "sdfgxx/frontend/expression.hpp"

namespace sdfgxx::detail {

// One nest of maps over a shape, which is open until close(). A shape of rank 0 needs none.
class sweep {
 public:
  constexpr sweep(tracer& t, id extents, act kind = act::map) {
    progression ranges[max_nest]{};
    int rank = 0;
    for (; extents != 0; extents = t.g[extents].b) ranges[rank++].count = without_clamp(t.g, t.g[extents].a);
    if (rank == 0) return;
    nest_ = new loop_nest(t, kind, ranges, rank);
    indices_ = nest_->indices();
  }
  sweep(const sweep&) = delete;
  sweep& operator=(const sweep&) = delete;
  constexpr ~sweep() { delete nest_; }

  constexpr id indices() const { return indices_; }
  constexpr id close() { return nest_ != nullptr ? nest_->close() : 0; }

 private:
  loop_nest* nest_ = nullptr;
  id indices_ = 0;
};

constexpr window declare_result(tracer& t, const char* name, scalar type, id extents) {
  return declare_array(t, role::transient, type, t.g.add_text(name), extents);
}

// An expression that reads a finished result.
constexpr window reading(const window& result, id operands) {
  return make_expression(*result.owner, formula_of(result), result.extents(), operands);
}

// An array that is computed at once: whatever is traced before finish() gives its cell at indices().
class new_array {
 public:
  constexpr new_array(tracer& owner, const char* name, scalar type, id extents)
      : t(owner), result_(extents != 0 ? declare_result(t, name, type, extents) : window{}), cells_(t, extents) {}

  constexpr id indices() const { return cells_.indices(); }

  constexpr window finish(id value, id operands, const hints& hint = {}) {
    if (indices() == 0) return make_expression(t, value, 0, operands);
    cell_in(result_, indices()).store(value);
    const id map = cells_.close();
    t.g.at(map).hint = hint;
    return reading(result_, operands);
  }

 private:
  tracer& t;
  window result_;
  sweep cells_;
};

// `w`, computed once instead of wherever it is used.
constexpr window stored(const window& w, const char* name, const hints& hint = {}) {
  const id operands = with_operands_of(w);
  new_array copy(*w.owner, name, w.owner->g[formula_of(w)].type, w.extents());
  return copy.finish(value_at(w, copy.indices()), operands, hint);
}

// Whatever is traced before finish() gives the term at indices().
class running_total {
 public:
  constexpr running_total(tracer& t, id start, id extents)
      : total_(declare_variable(t, t.g[start].type, start)), terms_(t, extents) {}

  constexpr id indices() const { return terms_.indices(); }

  constexpr id finish(id term, id combine, tie_rule ties = tie_rule::shared) {
    sdfg& g = total_.owner->g;
    total_.accumulate(cast_to(g, g[combine].type, term), combine);
    g.at(total_.owner->scopes.back().statements.back()).ties = ties;
    terms_.close();
    return total_.read();
  }

 private:
  cell total_;
  sweep terms_;
};

// What an empty reduction by a built-in operator gives.
constexpr id start_for(expressions& e, op kind, scalar type) {
  if (kind == op::min || kind == op::max) return extreme_of(e, type, kind == op::min);
  return cast_to(e, type, e.integer(kind == op::multiply || kind == op::bit_and ? 1 : 0));
}

template <class Op>
concept sum_or_product = std::same_as<const Op, decltype(plus)> || std::same_as<const Op, decltype(times)>;

// NumPy's choice: integers add up in 64 bits, and 16-bit floats in float.
constexpr scalar total_type(scalar type) {
  if (!is_integer(type)) return promoted(type);
  return is_signed_integer(type) || type == scalar::boolean ? scalar::i64 : scalar::u64;
}

}  // namespace sdfgxx::detail
