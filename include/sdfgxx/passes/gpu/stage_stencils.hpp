// Cuts a stencil into tiles. A block first copies the cells that its tile reads into shared memory, once each, and the
// whole fused chain then runs from there.
#pragma once

#include "sdfgxx/analysis/gpu/contention.hpp"
#include "sdfgxx/analysis/gpu/kernels.hpp"
#include "sdfgxx/analysis/gpu/neighbourhoods.hpp"
#include "sdfgxx/ir/builder.hpp"
#include "sdfgxx/passes/tile_maps.hpp"

namespace sdfgxx::detail {

class stencil_stager {
 public:
  constexpr stencil_stager(sdfg& graph, id map) : g(graph), band_(gpu_band_of(graph, map)) {
    if (g.at(map).hint.schedule != schedule::automatic || deepest_level(g, map) + band_.size() >= max_levels) return;
    for (const id s : g.everything(g.at(band_.back()).body)) {
      const statement& own = g.at(s);
      const bool is_plain = own.is_access() || own.kind == act::branch || own.kind == act::loop ||
                            (own.kind == act::declare && g.containers[own.container].is_variable());
      if (!is_plain) return;
    }
    staged_ = neighbourhood_finder(g, band_).find();
    if (!staged_.empty()) choose_sizes();
  }

  constexpr bool applies() const { return !staged_.empty() && bytes() <= most_bytes && cells() >= fewest_cells(); }

  constexpr void stage() {
    const statement old = g.at(band_[0]);
    list<id> tiles;
    for (int range = 0; range < band_.size(); ++range) tiles.push(parts_of(g, count(range), g.integer(size_[range])));
    builder code(g, g.level_of(old.value), old.where);
    code.nest(act::map, tiles, [&](const list<id>& tile) {
      for (int range = 0; range < band_.size(); ++range) origin_[range] = scaled(g, tile[range], size_[range]);
      list<id> copies;
      for (const neighbourhood& own : staged_) copies.push(copy_in(code, own));
      compute(code, copies);
    });
    code.replace(band_[0]);
    for (const id range : band_of(g, band_[0]))
      g.at(range).hint = {.name = old.hint.name, .schedule = schedule::gpu_block};
    for (const neighbourhood& own : staged_)
      g.notes.push({.kind = verdict::staged, .first = band_[0], .container = own.container, .figure = cells()});
  }

 private:
  // Several blocks fit in the shared memory of one multiprocessor, and each row of a tile fills whole cache lines.
  static constexpr int64_t most_bytes = 40 << 10, most_cells = 2048, row_bytes = 128;

  constexpr id count(int range) const { return g.count_of(g.at(band_[range]).value); }
  constexpr int64_t fewest_cells() const { return g.tile_limit != 0 ? 1 : 256; }

  constexpr int64_t cells() const {
    int64_t all = 1;
    for (int range = 0; range < band_.size(); ++range) all *= size_[range];
    return all;
  }

  constexpr int64_t bytes() const {
    int64_t total = 0;
    for (const neighbourhood& own : staged_) {
      int64_t copy = bytes_of(g.containers[own.container].type);
      for (int range = 0; range < band_.size(); ++range)
        copy *= own.axis[range] < 0 ? 1 : size_[range] + own.halo(range);
      total += copy;
    }
    return total;
  }

  constexpr bool may_grow(int range) const {
    if (g.tile_limit != 0) return size_[range] < g.tile_limit;
    return !g.is_constant(count(range)) || size_[range] < g[count(range)].immediate;
  }

  // Grows the range that leaves the fewest bytes, which is where the halo weighs most. Returns whether one fitted.
  constexpr bool grow(int last, int64_t halves) {
    int64_t least = most_bytes + 1;
    int best = -1;
    for (int range = last; range >= 0; --range) {
      const int64_t before = size_[range];
      if (!may_grow(range) || before * halves % 2 != 0) continue;
      size_[range] = before * halves / 2;
      if (bytes() < least) {
        least = bytes();
        best = range;
      }
      size_[range] = before;
    }
    if (best >= 0) size_[best] = size_[best] * halves / 2;
    return best >= 0;
  }

  constexpr void choose_sizes() {
    const int last = band_.size() - 1;
    for (int64_t& size : size_) size = 1;
    while (size_[last] * bytes_of(g.containers[staged_[0].container].type) < row_bytes && may_grow(last))
      size_[last] *= 2;
    for (bool grew = true; grew && cells() < most_cells;) grew = grow(last, 4);
    // The room that is left thins the halo. Rows stay whole cache lines.
    if (last > 0 && size_[last - 1] > 1) grow(last - 1, 3);
  }

  constexpr id copy_in(builder& code, const neighbourhood& own) {
    list<id> extents;
    for (int range = 0; range < band_.size(); ++range)
      if (own.axis[range] >= 0) extents.push(g.integer(size_[range] + own.halo(range)));
    const container from = g.containers[own.container];
    const id copy = code.declare(from.type, from.name, g.tuple(extents));
    code.nest(act::map, extents, [&](const list<id>& cell) {
      list<id> index = g.items(g.at(own.reads[0]).index);
      id is_read = g.truth(true);
      for (int range = 0, next = 0; range < band_.size(); ++range) {
        if (own.axis[range] < 0) continue;
        const id from_start = sum_of(g, origin_[range], cell[next++]);
        id& position = index[own.axis[range]];
        const id fixed = difference_of(g, terms_of(g, position), g.at(band_[range]).value);
        position = shifted(g, sum_of(g, fixed, from_start), own.low[range]);
        is_read = both(g, is_read, is_less(g, from_start, shifted(g, count(range), own.halo(range))));
      }
      code.when(is_read, [&] { code.store(copy, g.tuple(cell), code.read(own.container, g.tuple(index))); });
    });
    return copy;
  }

  constexpr void redirect(const neighbourhood& own, id copy, const list<id>& cell) {
    for (const id s : own.reads) {
      list<id> index;
      for (int range = 0; range < band_.size(); ++range) {
        if (own.axis[range] < 0) continue;
        const int64_t distance = constant_of(g, g.item(old_index_[s], own.axis[range])) - own.low[range];
        index.push(shifted(g, cell[range], distance));
      }
      g.at(s).container = copy;
      g.at(s).index = g.tuple(index);
    }
  }

  // The counts are constants, so that a thread finds its cell without dividing.
  constexpr void compute(builder& code, const list<id>& copies) {
    list<id> counts;
    for (int range = 0; range < band_.size(); ++range) counts.push(g.integer(size_[range]));
    const id body = g.at(band_.back()).body;
    for (const neighbourhood& own : staged_)
      for (const id s : own.reads) old_index_.set(s, g.at(s).index);
    code.nest(act::map, counts, [&](const list<id>& cell) {
      rewriter moved(g);
      id is_inside = g.truth(true);
      for (int range = 0; range < band_.size(); ++range) {
        const id position = sum_of(g, origin_[range], cell[range]);
        moved.replace(g.at(band_[range]).value, position);
        is_inside = both(g, is_inside, is_less(g, position, count(range)));
      }
      // What an iteration reads from a copy changes with every loop, even where the array itself cannot.
      for (int i = 0; i < staged_.size(); ++i)
        for (const id s : staged_[i].reads) g.at(s).container = copies[i];
      moved.update_list(body, code.depth());
      for (int i = 0; i < staged_.size(); ++i) redirect(staged_[i], copies[i], cell);
      code.when(is_inside, [&] { code.adopt(body); });
    });
  }

  sdfg& g;
  list<id> band_;
  list<neighbourhood> staged_;
  int64_t size_[max_band]{};
  id origin_[max_band]{};
  id_map old_index_;
};

constexpr void stage_stencils(sdfg& g) {
  for (const id kernel : kernels_of(g)) {
    stencil_stager stager(g, kernel);
    if (stager.applies()) stager.stage();
  }
}

}  // namespace sdfgxx::detail
