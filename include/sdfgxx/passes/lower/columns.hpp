// Lowers what is special about a loop along columns: accesses that several turns can share, and prefetches.
#pragma once

#include "sdfgxx/analysis/columns.hpp"
#include "sdfgxx/analysis/dependence.hpp"
#include "sdfgxx/passes/lower/entries.hpp"

namespace sdfgxx::detail {

class column_lowering : public entry_lowering {
 public:
  using entry_lowering::entry_lowering;

 protected:
  // For a loop inside the vector loop, whose columns are one in each lane.
  template <callable<id> Lower>
  constexpr void lower_sweep(const statement& loop, instruction& head, const Lower& lower) {
    constexpr int longest_unrolled = 256;
    const int start = emitted().size();
    const list<id> all = g.everything(loop.body);
    const bool may_share = may_read_ahead(g, all);
    bool shares = false;
    for (const id s : all)
      if (g.at(s).is_access()) assume_layout(g.at(s), loop.value);
    for (id s = loop.body; s != 0; s = g.at(s).next) {
      const statement own = g.at(s);
      if (own.is_access()) prefetch_next_columns(own, loop.value);
      const int direction = own.kind == act::read || own.kind == act::store ? direction_of(own, loop.value) : 0;
      if (direction == 0 || !may_share || !may_be_shared(own, direction, all)) {
        lower(s);
      } else {
        share(own, direction);
        shares = true;
      }
    }
    if (shares && emitted().size() - start <= longest_unrolled) head.kind = code::column_loop;
  }

  // For the vector loop over a strip, inside a loop along its columns. Rows are too short for hardware to find.
  constexpr void prefetch_next_levels() {
    fetched_.truncate(0);
    if (open_loops_.size() < 2) return;
    const statement sweep = g.at(open_loops_[open_loops_.size() - 2]);
    if (sweep.heads != purpose::columns || sweep.body != open_loops_.back()) return;
    rewriter ahead(g);
    ahead.replace(sweep.value, shifted(g, sweep.value, 1));
    list<id> rows;
    for (const id s : g.everything(g.at(sweep.body).body)) {
      const statement& own = g.at(s);
      const bool is_known_here = g[own.index].levels < 2 * lane_bit_;
      if (is_in_shared_array(own) && is_known_here && moves_with(g, own.index, sweep.value)) rows.push(s);
    }
    for (const id s : rows) {
      statement row = g.at(s);
      row.index = ahead(row.index);
      bool is_needless = lane_pattern_of(g, row, lane_counter_).cells != reach::contiguous;
      for (const id other : rows)
        is_needless = is_needless || (g.at(other).container == row.container && g.at(other).index == row.index);
      if (!is_needless && is_new(row)) emit(located(row, {.kind = code::prefetch}));
    }
  }

 private:
  struct fetched_column {
    id container = 0, index = 0;
  };

  constexpr bool is_in_shared_array(const statement& access) const {
    const container& own = g.containers[access.container];
    return access.is_access() && own.depth <= level_ && has_unit_stride(access.container) && !g[access.index].data;
  }

  // True the first time that it sees an access to this row of memory.
  constexpr bool is_new(const statement& access) {
    list<id> others = g.items(access.index);
    others[g.containers[access.container].contiguous_axis()] = g.integer(0);
    const id index = g.tuple(others);
    for (const fetched_column& old : fetched_)
      if (old.container == access.container && old.index == index) return false;
    return fetched_.push({access.container, index}) >= 0;
  }

  // 1 or -1 if the access has a lane in each column and moves to the next cell in memory with each turn, or else 0.
  constexpr int direction_of(const statement& access, id counter) {
    const container own = g.containers[access.container];
    if (!differs_by_lane(access.index) || !has_unit_stride(access.container)) return 0;
    if (lane_pattern_of(g, access, lane_counter_).cells != reach::strided) return 0;
    if (lane_pattern_of(g, access, counter).cells != reach::contiguous) return 0;
    return static_cast<int>(g[slope_of(g, g.item(access.index, own.contiguous_axis()), counter)].immediate);
  }

  constexpr void assume_layout(const statement& access, id counter) {
    if (g.containers[access.container].kind == role::transient || direction_of(access, counter) == 0) return;
    if (!unit_strides.contains(access.container)) unit_strides.push(access.container);
  }

  // Shared loads come early and shared stores late, so no turn may read or write what an earlier one has stored.
  constexpr bool may_be_shared(const statement& access, int direction, const list<id>& all) {
    const scalar type = g.containers[access.container].type;
    if (bytes_of(type) < 4) return false;
    list<id> same;
    id store = 0;
    for (const id s : all) {
      if (!g.at(s).is_access() || g.owner(g.at(s).container) != g.owner(access.container)) continue;
      if (store != 0 || g.at(s).kind == act::accumulate) return false;
      if (g.at(s).kind == act::store) store = s;
      same.push(s);
    }
    for (const id s : same)
      if (store != 0 && !is_ahead(g.at(s), g.at(store), direction)) return false;
    return true;
  }

  // Whether it is to the same cell of the same column as the store, or to one that later turns store to.
  constexpr bool is_ahead(const statement& access, const statement& store, int direction) {
    if (access.container != store.container) return false;
    for (int axis = 0; axis < g.containers[store.container].rank; ++axis) {
      const id gap = difference_of(g, g.item(access.index, axis), g.item(store.index, axis));
      const bool is_along = axis == g.containers[store.container].contiguous_axis();
      if (!g.is_constant(gap, 0) && !(is_along && g.is_constant(gap) && (g[gap].immediate > 0) == (direction > 0)))
        return false;
    }
    return true;
  }

  constexpr void share(const statement& access, int direction) {
    const scalar type = g.containers[access.container].type;
    instruction shared{.kind = access.kind == act::read ? code::load_lanes : code::store_lanes, .count = direction};
    access.kind == act::read ? shared.to = fresh(type, true) : shared.c = value(access.value);
    shared.first = fresh(type, true);
    for (int turn = 1; turn < shared_turns; ++turn) fresh(type, true);
    shared = located_lanes(access, shared);
    if (shared.immediate != 0) shared.count = 0;
    if (emit(shared) != 0) define(access.result, flavour::all_lanes, shared.to);
  }

  // The next vector's columns mostly follow these in memory, and then arrive in order, a vector's worth in each turn.
  constexpr void prefetch_next_columns(const statement& access, id counter) {
    if (!is_in_shared_array(access) || direction_of(access, counter) == 0 || !is_new(access)) return;
    instruction cell = located_lanes(access, {.kind = code::prefetch});
    const id level = g.item(access.index, g.containers[access.container].contiguous_axis());
    const id lanes = lane_count(), here = stand_in(scalar::i64, cell.b);
    const id along = differs_by_lane(level) ? product_of(g, slope_of(g, level, counter), counter) : level;
    const id ahead = product_of(g, lanes, sum_of(g, stand_in(scalar::i64, cell.d), along));
    cell.b = one_value(sum_of(g, difference_of(g, here, along), ahead));
    emit(cell);
  }

  list<fetched_column> fetched_;  // In the vector loop that is open.
};

}  // namespace sdfgxx::detail
