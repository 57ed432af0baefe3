// Marks the maps whose iterations become the lanes of vectors: in each nest the cheapest, which need not be the
// innermost, or none where scalar code is cheaper.
#pragma once

#include <utility>

#include "sdfgxx/analysis/columns.hpp"
#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/analysis/lanes.hpp"
#include "sdfgxx/analysis/product_nest.hpp"
#include "sdfgxx/analysis/reductions.hpp"
#include "sdfgxx/analysis/split_row.hpp"

namespace sdfgxx::detail {

class vector_chooser {
 public:
  constexpr explicit vector_chooser(sdfg& graph) : g(graph), meter_(graph) {}

  struct costs {
    double scalar = 0, best = 0;
  };

  constexpr costs choose_in(id first) {
    costs total;
    for (id s = first; s != 0; s = g.at(s).next) {
      const costs own = g.at(s).is_loop() ? choose_loop(s) : choose_around(s);
      total = {total.scalar + own.scalar, total.best + own.best};
    }
    return total;
  }

 private:
  // The same at every width, so that all builds make the same plan.
  static constexpr double lanes = 8, usual_trips = 64, fewest_trips = 6, impossible = 1e200;
  static constexpr double good_speed_up = 3;  // No outer loop is tried beyond this.

  struct candidate {
    id counter = 0;
    list<id> held;
    cost_meter meter;
    bool is_over_columns = false;
  };

  constexpr costs choose_around(id s) {
    const double own = meter_.of(g.at(s)).total + (is_in_memory(g.at(s)) ? 1 : 0);
    if (g.at(s).kind != act::branch) return {own, own};
    const costs body = choose_in(g.at(s).body), otherwise = choose_in(g.at(s).otherwise);
    return {own + 1 + body.scalar + otherwise.scalar, own + 1 + body.best + otherwise.best};
  }

  constexpr costs choose_versions(id map, const split_row& row) {
    costs usual;
    choose_in(row.edges);
    with_version(g, map, row.whole, [&] { choose_loop(map); });
    g.at(row.branch).vector = std::exchange(g.at(map).vector, false);
    with_version(g, map, row.interior, [&] { usual = choose_loop(map); });
    return usual;
  }

  constexpr costs choose_loop(id s) {
    if (const split_row row = as_split_row(g, s)) return choose_versions(s, row);
    if (as_product_nest(g, s)) return {};
    const int outer_kernel = kernel_level_;
    if (g.at(s).kind == act::map && outer_kernel < 0) kernel_level_ = g.level_of(g.at(s).value);
    const costs total = choose_plain_loop(s);
    kernel_level_ = outer_kernel;
    return total;
  }

  constexpr costs choose_plain_loop(id s) {
    const costs body = choose_in(g.at(s).body);
    const double trips = trips_of(g, g.at(s).value, usual_trips);
    costs total{trips * (body.scalar + 1), trips * (body.best + 1)};
    if (g.at(s).kind != act::map || trips < fewest_trips || total.best * good_speed_up <= total.scalar) return total;
    candidate loop{g.at(s).value, holdable_in(g, s), cost_meter(g), g.at(s).heads == purpose::columns};
    const double vectors = static_cast<int>((trips + lanes - 1) / lanes);
    const double cost = vectors * (vector_cost(g.at(s).body, loop) + 1) + lanes * loop.held.size();
    g.at(s).vector = cost < total.best;
    if (g.at(s).vector) total.best = cost;
    if (g.at(s).vector && loop.is_over_columns) g.notes.push({verdict::swept, s});
    return total;
  }

  constexpr bool is_in_memory(const statement& s) const {
    return s.is_access() && !g.containers[s.container].is_variable();
  }

  constexpr double vector_cost(id first, candidate& loop, bool is_in_a_row = false) {
    if (g.at(first).heads == purpose::split_row) first = g.at(first).otherwise;
    double total = 0;
    for (id s = first; s != 0; s = g.at(s).next) {
      const statement own = g.at(s);
      const operation_cost operations = loop.meter.of(own);
      if (operations.has_complex || !fits_in_lanes(own, loop)) return impossible;
      total += operations.total + 1.5 * lanes * operations.lane_by_lane;
      if (own.is_access() && !loop.held.contains(s)) total += access_cost(own, loop, is_in_a_row);
      if (own.kind == act::branch)
        total += 2 + vector_cost(own.body, loop, is_in_a_row) + vector_cost(own.otherwise, loop, is_in_a_row);
      if (own.is_loop())
        total += trips_of(g, own.value, usual_trips) * (vector_cost(own.body, loop, is_in_a_row || own.vector) + 1);
      if (total >= impossible) return impossible;
    }
    return total;
  }

  // All lanes take the same way through the loops, and through the arrays of their own that only columns may have.
  constexpr bool fits_in_lanes(const statement& s, const candidate& loop) const {
    const container& c = g.containers[s.container];
    const id counter = loop.counter;
    if (is_complex(c.type) || s.stream == stream_use::watch) return false;
    if (s.kind == act::declare)
      return c.is_variable() ||
             (loop.is_over_columns && c.is_scratch() && !is_narrow_real(c.type) && !moves_with(g, c.extents, counter));
    if (s.is_access() && c.depth > g.level_of(counter)) return !moves_with(g, s.index, counter);
    if (s.kind == act::map || s.kind == act::loop) return (g[g.count_of(s.value)].varies & g[counter].varies) == 0;
    return s.kind <= act::measure || s.kind == act::check || s.kind == act::branch;
  }

  constexpr double access_cost(const statement& access, const candidate& loop, bool is_in_a_row) {
    const id counter = loop.counter;
    const container target = g.containers[access.container];
    if (target.depth > g.level_of(counter)) return 0;
    if (const id stream = stream_of(g, access); stream != 0 && g.containers[stream].depth <= kernel_level_)
      return bytes_of(target.type) < 4 ? lanes : 3;  // The lanes are compressed into a batch.
    const lane_pattern pattern = lane_pattern_of(g, access, counter);
    const bool collides = access.kind == act::accumulate ? !pattern.are_distinct : pattern.cells == reach::one_cell;
    if (access.is_write() && collides) return 7 * lanes;  // The lanes go through memory, and then through a loop.
    if (is_narrow_real(target.type)) return 3 * lanes;
    if (pattern.cells == reach::mostly_contiguous && access.kind == act::read) return 4;
    const double passes = access.kind == act::accumulate ? 2 : 1;
    // A sweep transposes most of its cells, but a map that has vectors of its own is no sweep.
    if (loop.is_over_columns && !is_in_a_row && pattern.cells == reach::strided) return passes * lanes / 2;
    return pattern.cells <= reach::contiguous ? 1 : passes * lanes * (pattern.cells == reach::strided ? 1.25 : 1.5);
  }

  sdfg& g;
  cost_meter meter_;
  int kernel_level_ = -1;
};

constexpr void choose_vector_loops(sdfg& g) { vector_chooser(g).choose_in(g.body); }

}  // namespace sdfgxx::detail
