// Helps vector loops with the memory beyond the caches: rows are fetched ahead, and large results are streamed.
#pragma once

#include "sdfgxx/passes/lower/accesses.hpp"

namespace sdfgxx::detail {

class traffic_lowering : public access_lowering {
 public:
  using access_lowering::access_lowering;

 protected:
  list<id> open_loops_;  // Outermost first.

  // While a row is read again from the cache, memory is idle. So the last loop to read it fetches the next row.
  constexpr void prefetch_next_rows() {
    if (open_loops_.size() < 2) return;
    const id loop = open_loops_.back();
    const statement outer = g.at(open_loops_[open_loops_.size() - 2]);
    if (outer.kind == act::repeat || outer.body == loop) return;
    list<id> fetched;
    for (id s = g.at(loop).body; s != 0; s = g.at(s).next) {
      statement read = g.at(s);
      if (read.kind != act::read || fetched.contains(read.container) || !is_shared_row(read)) continue;
      if (!is_read_in(outer.body, loop, read) || is_read_in(g.at(loop).next, 0, read)) continue;
      read.index = one_turn_later(read.index, outer.value);
      if (read.index == 0 || read.index == g.at(s).index) continue;
      fetched.push(read.container);
      emit(located(read, {.kind = code::prefetch}));
    }
  }

  // An ordinary store first reads its cache line, in vain if the result is too large to stay there.
  constexpr void plan_stream(const instruction& head) {
    const statement store = g.at(only_store_in(open_loops_.back()));
    if (store.kind != act::store || !is_shared_row(store) || !goes_forward(store)) return;
    const int bytes = bytes_of(g.containers[store.container].type);
    const id cells = cells_stored_by(store), row = g.count_of(lane_counter_);
    const id pays = make(g, op::bit_and, scalar::boolean, reaches(cells, least_streamed_bytes / bytes),
                         reaches(row, least_streamed_row_bytes / bytes));
    if (bytes < 4 || g.is_constant(pays, 0) || is_touched_again(store.container)) return;
    if (has_streamed_ == 0) has_streamed_ = fresh(scalar::boolean);
    scoped([&] {
      remember(lane_counter_, flavour::first_lane, head.a);
      const slot wanted = one_value(pays);
      is_streaming_ = fresh(scalar::boolean);
      emit(located(store, {.kind = code::plan_stream, .to = is_streaming_, .c = wanted, .d = has_streamed_}));
    });
    streamed_container_ = store.container;
  }

  constexpr void end_streams() {
    if (has_streamed_ != 0) when(has_streamed_, 1, [&] { emit({.kind = code::end_streams}); });
  }

 private:
  // The ends of a row share their cache lines with ordinary stores, which is slow.
  static constexpr int64_t least_streamed_bytes = 16 << 20, least_streamed_row_bytes = 1024;

  constexpr id reaches(id count, int64_t least) {
    return make(g, op::less_equal, scalar::boolean, g.integer(least), count);
  }

  constexpr bool is_shared_row(const statement& access) {
    const container own = g.containers[access.container];
    return own.depth <= level_ && own.kind != role::reference && own.group == 0 && !g[access.index].data &&
           lane_pattern_of(g, access, lane_counter_).cells == reach::contiguous;
  }

  constexpr bool goes_forward(const statement& access) {
    const id position = g.item(access.index, g.containers[access.container].contiguous_axis());
    return g.is_constant(slope_of(g, position, lane_counter_), 1);
  }

  constexpr bool is_read_in(id first, id end, const statement& read) const {
    for (id loop = first; loop != end && loop != 0; loop = g.at(loop).next)
      for (id s = g.at(loop).body; s != 0; s = g.at(s).next)
        if (g.at(s).kind == act::read && g.at(s).container == read.container && g.at(s).index == read.index)
          return true;
    return false;
  }

  // None if the index is not linear in the counter.
  constexpr id one_turn_later(id index, id counter) {
    list<id> positions = g.items(index);
    for (id& position : positions) {
      const id slope = slope_of(g, position, counter);
      if (slope == 0) return 0;
      position = sum_of(g, position, slope);
    }
    return g.tuple(positions);
  }

  // Streaming to two rows in turn is slower than not streaming.
  constexpr id only_store_in(id loop) const {
    id found = 0;
    for (id s = g.at(loop).body; s != 0; s = g.at(s).next) {
      if (!g.at(s).is_write() || is_in_slot(g.at(s).container)) continue;
      if (found != 0) return 0;
      found = s;
    }
    return found;
  }

  // By the whole kernel, as far as its loops have the same length throughout.
  constexpr id cells_stored_by(const statement& store) {
    id cells = g.integer(1);
    for (const id loop : open_loops_) {
      const id counter = g.at(loop).value;
      if ((g[store.index].varies & g[counter].varies) != 0 && (g[g.count_of(counter)].levels >> level_) == 0)
        cells = product_of(g, cells, g.count_of(counter));
    }
    return cells;
  }

  constexpr bool is_touched_again(id c) const {
    int accesses = 0;
    for (const id s : g.tree(open_loops_[0])) accesses += g.at(s).is_access() && g.at(s).container == c ? 1 : 0;
    return accesses > 1;
  }

  slot has_streamed_ = 0;
};

}  // namespace sdfgxx::detail
