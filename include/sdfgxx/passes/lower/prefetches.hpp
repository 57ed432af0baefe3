// Fetches rows ahead of the vector loops that will read them.
#pragma once

#include "sdfgxx/analysis/split_row.hpp"
#include "sdfgxx/ir/rewriter.hpp"
#include "sdfgxx/passes/lower/row_stores.hpp"

namespace sdfgxx::detail {

class prefetch_lowering : public row_store_lowering {
 public:
  using row_store_lowering::row_store_lowering;

 protected:
  constexpr void prefetch_next_rows() {
    if (open_loops_.size() < 2) return;
    if (tile_steps() != 0) prefetch_histories();
    g.at(open_loops_[0]).heads == purpose::sliding_tiles ? prefetch_for_window() : prefetch_after_last_read();
  }

 private:
  // Stages take turns, and hardware prefetchers lose each one's trail while the others run. Memory should be busy
  // throughout, so a stage fetches its own rows if it takes long enough, and the last stage fetches the others.
  constexpr void prefetch_for_window() {
    id walk = 0;
    for (const id open : open_loops_) walk = g.at(open).is_hot && g.at(open).kind == act::loop ? open : walk;
    list<id> stages;
    for (const id s : g.everything(g.at(walk).body))
      if (g.at(s).vector && g.at(s).is_loop()) stages.push(s);
    if (stages.empty()) return;
    const id loop = open_loops_.back();
    list<id> served;
    for (const id stage : stages)
      if ((2 * cost_of_turn(stage) >= cost_of_turn(stages.back()) ? stage : stages.back()) == loop) served.push(stage);
    for (int turns = 2; turns <= (takes_pairs(g.at(loop).body) ? 3 : 2) && !served.empty(); ++turns)
      for (const statement& read : foremost_reads(walk, served, turns)) emit(located(read, {.kind = code::prefetch}));
  }

  constexpr int cost_of_turn(id loop) const {
    cost_meter meter(g);
    int cost = 0;
    for (const id s : g.everything(usual_body_of(g, loop))) cost += meter.of(g.at(s)).total + 1;
    return cost;
  }

  // One for each array that the stages read, so many turns of the walk from now, at the present loop's column.
  constexpr list<statement> foremost_reads(id walk, const list<id>& stages, int turns) {
    const id row = g.at(walk).value;
    rewriter later(g);
    later.replace(row, shifted(g, row, turns));
    list<statement> foremost;
    for (const id s : g.everything(g.at(walk).body)) {
      if (g.at(s).is_loop()) later.replace(g.at(s).value, g.at(s).vector ? lane_counter_ : g.integer(0));
      for (id inner = stages.contains(s) ? usual_body_of(g, s) : 0; inner != 0; inner = g.at(inner).next) {
        statement read = g.at(inner);
        if (read.kind != act::read || g[read.index].data || (g[read.index].varies & g[row].varies) == 0) continue;
        read.index = later(read.index);
        if (is_shared_row(read)) keep_foremost(read, foremost);
      }
    }
    return foremost;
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

  // Each step of a time tile reads a few rows of a history, too few for hardware prefetchers to get going.
  constexpr void prefetch_histories() {
    const id body = usual_body_of(g, open_loops_.back());
    list<statement> foremost;
    for (const id s : g.everything(body)) {
      const statement read = g.at(s);
      const bool is_in_inner_loop = (g[read.index].levels >> g.level_of(lane_counter_)) > 1;
      if (read.kind == act::read && !is_in_inner_loop && is_shared_row(read) && is_to_history(read))
        keep_foremost(read, foremost);
    }
    for (statement read : foremost) {
      const container history = g.containers[read.container];
      if (history.rank <= 2) continue;
      list<id> positions = g.items(read.index);
      for (int rows = 0; rows < (takes_pairs(body) ? 2 : 1); ++rows) {
        id& row = positions[history.axis_in_memory(history.rank - 2)];
        row = shifted(g, row, 1);
        read.index = g.tuple(positions);
        emit(located(read, {.kind = code::prefetch}));
      }
    }
  }

  constexpr bool takes_pairs(id body) const { return g.at(g.members(body).back()).heads == purpose::second_row; }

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
