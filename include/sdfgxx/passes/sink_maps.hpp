// Where each iteration of a map walks down a column, cuts the map into strips and moves it inside that loop, so that
// memory is read along rows. The iterations' variables and arrays gain an axis as long as a strip.
#pragma once

#include "sdfgxx/passes/columns/walks.hpp"

namespace sdfgxx::detail {

class map_sinker {
 public:
  constexpr map_sinker(sdfg& graph, id map, bool sweeps)
      : g(graph), map_(map), level_(g.level_of(g.at(map).value)), sweeps_(sweeps) {}

  constexpr void sink(const id_set& walks, bool in_map) {
    width_ = sweeps_ ? strip_for_sweeps(g, map_, in_map) : g.integer(widest_strip);
    cut_into_strips();
    const list<id> members = g.members(cell_map_.body);
    for (const id s : members)
      if (g.at(s).kind == act::declare) widen(g.at(s).container);
    for (const id s : g.everything(cell_map_.body))
      if (g.at(s).is_access() && widened_.contains(g.at(s).container))
        g.at(s).index = with_strip_axis(g.at(s).container, g.at(s).index, cell_map_.value);

    list<id> stretch;
    for (const id s : members) {
      if (walks.contains(s)) {
        add_stretch(stretch);
        stretch.truncate(0);
        add_walk(s);
      } else if (g.at(s).kind != act::declare) {
        stretch.push(s);
      }
    }
    add_stretch(stretch);
    g.at(map_).body = g.chain(strip_body_);
    g.notes.push({sweeps_ ? verdict::swept : verdict::reordered, map_, 0, 0, 1});
  }

 private:
  // A value that one stretch reads and a later one may use.
  struct kept_result {
    id result = 0, container = 0;
  };

  constexpr void cut_into_strips() {
    cell_map_ = g.at(map_);
    cell_map_.next = 0;
    const id whole = g.count_of(cell_map_.value);
    const id strip = g.counter(level_, parts_of(g, whole, width_)), origin = product_of(g, strip, width_);
    const id cell = g.counter(level_ + 1, lesser_of(g, difference_of(g, whole, origin), width_));
    rewriter rewrite(g);
    rewrite.replace(cell_map_.value, sum_of(g, origin, cell));
    rewrite.update_list(cell_map_.body, level_ + 2);
    g.at(map_).value = strip;
    cell_map_.value = cell;
    cell_index_ = g.prepend(cell, 0);
  }

  // The new axis is the contiguous one.
  constexpr id with_strip_axis(id c, id tuple, id item) {
    if (g.containers[c].column_major) return g.prepend(item, tuple);
    list<id> items = g.items(tuple);
    items.push(item);
    return g.tuple(items);
  }

  constexpr void widen(id c) {
    container& own = g.containers[c];
    ++own.rank;
    own.extents = with_strip_axis(c, own.extents, width_);
    own.depth = level_ + 1;
    widened_.insert(c);
    strip_body_.push(g.add({.kind = act::declare, .container = c, .where = own.where}));
  }

  constexpr id map_over_cells(id counter, id body) {
    statement map = cell_map_;
    map.value = counter;
    map.body = body;
    return g.add(map);
  }

  // Reads of all that earlier stretches kept. Those that nobody uses go with the dead code.
  constexpr list<id> reload(rewriter& rewrite, id counter) {
    list<id> reads;
    for (const kept_result& kept : kept_) {
      const id s = g.add({.kind = act::read, .container = kept.container, .index = g.prepend(counter, 0)});
      g.at(s).result = g.result_of(s, g.level_of(counter) + 1);
      rewrite.replace(kept.result, g.at(s).result);
      reads.push(s);
    }
    return reads;
  }

  constexpr void add_stretch(const list<id>& stretch) {
    if (stretch.empty()) return;
    rewriter rewrite(g);
    list<id> body = reload(rewrite, cell_map_.value);
    for (const id s : stretch) {
      const id old_result = g.at(s).result;
      rewrite.update(s, level_ + 2);
      body.push(s);
      if (old_result == 0) continue;
      const id c = g.containers.push({.type = g[old_result].type, .where = g.at(s).where});
      widen(c);
      kept_.push({old_result, c});
      body.push(g.add({.kind = act::store, .container = c, .index = cell_index_, .value = g.at(s).result}));
    }
    strip_body_.push(map_over_cells(cell_map_.value, g.chain(body)));
  }

  constexpr void add_walk(id loop) {
    const id step = g.counter(level_ + 1, g.count_of(g.at(loop).value));
    const id cell = g.counter(level_ + 2, g.count_of(cell_map_.value));
    rewriter rewrite(g);
    rewrite.replace(g.at(loop).value, step);
    rewrite.replace(cell_map_.value, cell);
    list<id> body = reload(rewrite, cell);
    rewrite.update_list(g.at(loop).body, level_ + 3);
    body.append(g.members(g.at(loop).body));
    const id cells = map_over_cells(cell, g.chain(body));
    g.at(loop).value = step;
    g.at(loop).body = cells;
    if (sweeps_) g.at(loop).heads = purpose::columns;
    strip_body_.push(loop);
  }

  sdfg& g;
  id map_;
  int level_;
  bool sweeps_;
  id width_ = 0;
  statement cell_map_;  // Over the cells of one strip.
  id cell_index_ = 0;
  list<id> strip_body_;
  id_set widened_;
  list<kept_result> kept_;
};

constexpr void sink_maps_in(sdfg& g, id first, bool in_map) {
  for (id s = first; s != 0; s = g.at(s).next) {
    if (g.at(s).heads == purpose::product) continue;
    // The order of a band is settled, and a tiled map is as the user wants it.
    const bool is_free = g.at(s).kind == act::map && g.at(s).hint.tile == 0 && band_of(g, s).size() == 1;
    if (is_free) {
      const walk_finder finder(g, s);
      if (finder.sinking_pays()) {
        map_sinker(g, s, finder.has_sweeps()).sink(finder.walks(), in_map);
        continue;
      }
    }
    sink_maps_in(g, g.at(s).body, in_map || g.at(s).kind == act::map);
    sink_maps_in(g, g.at(s).otherwise, in_map);
  }
}

constexpr void sink_maps(sdfg& g) { sink_maps_in(g, g.body, false); }

}  // namespace sdfgxx::detail
