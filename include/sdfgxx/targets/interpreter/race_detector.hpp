// Finds races while the iterations run one after another. Two accesses are unordered exactly if, for a map that is
// still open, the first fell after the map began and before its present iteration did.
#pragma once

#include "sdfgxx/ir/statement.hpp"

namespace sdfgxx::detail {

struct access_record {
  int64_t time = 0;
  id statement = 0;
};

// Of several reads or accumulations, it keeps one that conflicts with all that any of the others would.
struct cell_history {
  access_record store, read, accumulation;
  id combine = 0;
  bool is_defined = false;
};

class race_detector {
 public:
  void open_map() { maps_.push({++clock_, clock_}); }
  void start_iteration() { maps_.back().iteration = ++clock_; }
  void close_map() { maps_.pop(); }

  // Records the access `s`. Returns an earlier one that it races with, or none.
  id touch(cell_history& cell, id s, const statement& access) const {
    const bool accumulates = access.kind == act::accumulate;
    const bool commutes = accumulates && access.combine == cell.combine;
    if (is_unordered(cell.store)) return cell.store.statement;
    if (access.stream == stream_use::watch) return 0;
    if (access.is_write() && is_unordered(cell.read)) return cell.read.statement;
    if (!commutes && is_unordered(cell.accumulation)) return cell.accumulation.statement;

    // After two operators, every other iteration's access is a race, as after a store.
    if (accumulates && !commutes && cell.accumulation.time > cell.store.time) cell.store = cell.accumulation;
    if (accumulates) cell.combine = access.combine;
    access_record& record = accumulates ? cell.accumulation : access.is_write() ? cell.store : cell.read;
    if (!is_unordered(record)) record = {clock_, s};
    return 0;
  }

 private:
  struct open_map_times {
    int64_t start = 0, iteration = 0;
  };

  bool is_unordered(const access_record& earlier) const {
    for (const open_map_times& map : maps_)
      if (map.start <= earlier.time && earlier.time < map.iteration) return true;
    return false;
  }

  list<open_map_times> maps_;
  int64_t clock_ = 1;
};

}  // namespace sdfgxx::detail
