// Proves that an iteration reads only those cells of its column that it has written itself.
#pragma once

#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/prover.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

// It follows one run of written cells, which grows at one end. All accesses must agree on the other axes.
class column_coverage {
 public:
  // With a `direction` of -1 the run grows downwards, and all positions are counted from the top.
  constexpr column_coverage(sdfg& graph, id array, int axis, int direction)
      : g(graph), proof_(graph), array_(array), axis_(axis), direction_(direction) {}

  constexpr bool holds_in(id first) {
    run written;
    return follow(first, written);
  }

 private:
  struct run {
    id begin = 0, end = 0;  // None, until a cell is written.
  };

  constexpr id position_of(const statement& access) {
    const id at = g.item(access.index, axis_);
    return direction_ > 0 ? at : shifted(g, difference_of(g, without_clamp(g, g.extent(array_, axis_)), at), -1);
  }

  constexpr bool is_ordered(id low, id high) { return proof_.nonnegative(difference_of(g, high, low)); }

  // No access is out of bounds, so the bottom of the array needs no proof.
  constexpr bool covers(const run& written, id at) {
    if (written.end == 0 || g[at].data) return false;
    return (g.is_constant(written.begin, 0) || is_ordered(written.begin, at)) &&
           is_ordered(shifted(g, at, 1), written.end);
  }

  constexpr bool follow(id first, run& written) {
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement own = g.at(s);
      if (!touches(g, s, array_)) continue;
      if (own.kind == act::store) {
        extend(written, position_of(own));
      } else if (own.is_access() ? !covers(written, position_of(own))
                 : own.is_loop() ? !follow_loop(own, written)
                                 : !follow_branch(own, written)) {
        return false;
      }
    }
    return true;
  }

  constexpr void extend(run& written, id at) {
    if (g[at].data) return;
    if (written.end == 0) written = {at, at};
    if (is_ordered(at, written.end) && is_ordered(written.end, at)) written.end = shifted(g, written.end, 1);
  }

  constexpr bool follow_branch(const statement& branch, run& written) {
    const int facts = proof_.facts();
    run taken = written, other = written;
    proof_.assume(branch.value);
    bool holds = follow(branch.body, taken);
    proof_.forget_after(facts);
    proof_.assume(branch.value, false);
    holds = holds && follow(branch.otherwise, other);
    proof_.forget_after(facts);
    if (taken.begin == other.begin && taken.end == other.end) written = taken;
    return holds;
  }

  // By induction, if each turn adds a cell. The turns of a map cannot count on each other, but they never read each
  // other's cells.
  constexpr bool follow_loop(const statement& loop, run& written) {
    const int facts = proof_.facts();
    run before = written;
    if (before.end == 0) before.begin = before.end = first_stored_in(loop);
    proof_.enter(loop.value);
    const id end = before.end != 0 ? sum_of(g, before.end, loop.value) : 0;
    run growing{before.begin, end}, same = written;
    const bool grows = end != 0 && follow(loop.body, growing) && growing.end == shifted(g, end, 1);
    const bool holds = grows || follow(loop.body, same);
    proof_.forget_after(facts);
    if (grows) written = {before.begin, sum_of(g, before.end, g.count_of(loop.value))};
    return holds;
  }

  // Only a guess, for the induction to confirm.
  constexpr id first_stored_in(const statement& loop) {
    for (const id s : g.everything(loop.body)) {
      if (g.at(s).kind != act::store || g.at(s).container != array_) continue;
      const id start = difference_of(g, position_of(g.at(s)), loop.value);
      if (!g[start].data && (g[start].levels >> g.level_of(loop.value)) == 0) return start;
    }
    return 0;
  }

  sdfg& g;
  prover proof_;
  id array_;
  int axis_, direction_;
};

}  // namespace sdfgxx::detail
