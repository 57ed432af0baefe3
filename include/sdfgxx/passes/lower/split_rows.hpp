// Gives each version of a split row a loop of its own, within the worker's share of the row.
#pragma once

#include "sdfgxx/analysis/split_row.hpp"
#include "sdfgxx/passes/lower/batches.hpp"

namespace sdfgxx::detail {

class split_row_lowering : public batch_lowering {
 public:
  using batch_lowering::batch_lowering;

 protected:
  // From `gap_start` on, the counter is `gap` ahead of the turn. So both edges are one loop.
  struct turns {
    slot begin = 0, end = 0, gap_start = 0, gap = 0;
  };

  constexpr slot counter_in(const turns& range, slot turn) {
    if (range.gap == 0) return turn;
    const slot is_before =
        emit({code::compute, op::less, scalar::boolean, fresh(scalar::boolean), turn, range.gap_start});
    return index(op::select, is_before, turn, index(op::add, turn, range.gap));
  }

  // `lower` emits a loop over some turns of the map, in vectors or not, with the body that the map has by then.
  template <callable<const turns&, bool> Lower>
  constexpr void lower_versions(id map, turns all, const Lower& lower) {
    const split_row row = as_split_row(g, map);
    if (!row) return lower(all, g.at(map).vector);
    const auto lower_version = [&](id body, const turns& range, bool in_vectors) {
      if (body != 0) with_version(g, map, body, [&] { lower(range, in_vectors); });
    };
    if (version_ == version::generic || lane_bit_ != 0) return lower_version(row.whole, all, false);
    compute_fixed_positions(row.interior, g.level_of(g.at(map).value));
    if (all.begin == 0) all.begin = one_value(g.integer(0));
    const slot first = index(op::min, index(op::max, one_value(row.first), all.begin), all.end);
    const slot end = index(op::max, index(op::min, one_value(row.end), all.end), first);
    const slot gap = index(op::subtract, end, first), is_usual = one_value(row.is_usual);
    const turns edges{all.begin, index(op::subtract, all.end, gap), first, gap};
    when(is_usual, 1, [&] {
      lower_version(row.interior, {first, end}, g.at(map).vector);
      lower_version(row.edges, edges, false);
    });
    if (g.is_constant(row.is_usual)) return;
    when(is_usual, 0, [&] { lower_version(row.whole, all, g.at(row.branch).vector); });
  }

 private:
  constexpr slot index(op operation, slot a, slot b, slot c = 0) {
    return emit({code::compute, operation, scalar::i64, fresh(scalar::i64), a, b, c});
  }

  // The C++ compiler would leave a division in the loops.
  constexpr void compute_fixed_positions(id body, int level) {
    for (const id s : g.everything(body))
      for (id rest = g.at(s).index; rest != 0; rest = g[rest].b)
        if (is_fixed_index(g[g[rest].a], level)) one_value(g[rest].a);
  }
};

}  // namespace sdfgxx::detail
