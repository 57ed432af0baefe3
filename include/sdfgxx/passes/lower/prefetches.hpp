// Fetches rows ahead of the vector loops that will read them.
#pragma once

#include "sdfgxx/passes/lower/streams.hpp"

namespace sdfgxx::detail {

class prefetch_lowering : public stream_lowering {
 public:
  using stream_lowering::stream_lowering;

 protected:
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

 private:
  constexpr bool is_shared_row(const statement& access) {
    const container own = g.containers[access.container];
    return own.depth <= level_ && own.kind != role::reference && own.group == 0 && !g[access.index].data &&
           lane_pattern_of(g, access, lane_counter_).cells == reach::contiguous;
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
};

}  // namespace sdfgxx::detail
