// Fetches rows ahead of the vector loops that will read them.
#pragma once

#include "sdfgxx/passes/lower/streams.hpp"

namespace sdfgxx::detail {

class prefetch_lowering : public stream_lowering {
 public:
  using stream_lowering::stream_lowering;

 protected:
  constexpr void prefetch_next_rows() {
    if (open_loops_.size() < 2) return;
    g.at(open_loops_[0]).heads == purpose::sliding_tiles ? prefetch_for_window() : prefetch_after_last_read();
  }

 private:
  // Stages take turns, and hardware prefetchers lose each one's trail while the others run. So the last stage fetches
  // the foremost row of every array, for all of them.
  constexpr void prefetch_for_window() {
    constexpr int turns_ahead = 2;
    const id loop = open_loops_.back(), walk = open_loops_[open_loops_.size() - 2];
    if (g.at(walk).kind != act::loop || !g.at(walk).is_hot) return;
    rewriter later(g);
    later.replace(g.at(walk).value, shifted(g, g.at(walk).value, turns_ahead));
    list<statement> foremost;
    id last_loop = 0;
    for (const id s : g.everything(g.at(walk).body)) {
      if (!g.at(s).is_loop()) continue;
      later.replace(g.at(s).value, g.at(s).vector ? lane_counter_ : g.integer(0));
      if (!g.at(s).vector) continue;
      last_loop = s;
      for (const id inner : g.members(g.at(s).body)) {
        statement read = g.at(inner);
        if (read.kind != act::read || g[read.index].data) continue;
        read.index = later(read.index);
        if (is_shared_row(read) && (g[read.index].varies & g[g.at(walk).value].varies) != 0)
          keep_foremost(read, foremost);
      }
    }
    if (last_loop != loop) return;
    for (const statement& read : foremost) emit(located(read, {.kind = code::prefetch}));
  }

  constexpr void keep_foremost(const statement& read, list<statement>& foremost) const {
    const container& array = g.containers[read.container];
    for (statement& known : foremost) {
      if (known.container != read.container) continue;
      for (int position = 0; position + 1 < array.rank; ++position) {
        const int axis = array.axis_in_memory(position);
        const int64_t own = constant_of(g, g.item(read.index, axis)), other = constant_of(g, g.item(known.index, axis));
        if (own > other) known = read;
        if (own != other) break;
      }
      return;
    }
    foremost.push(read);
  }

  // While a row is read again from the cache, memory is idle. So the last loop to read it fetches the next row.
  constexpr void prefetch_after_last_read() {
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
