// Cuts the outputs of a sum into tasks. Each computes its sums into a private tile, and then runs the nest as it was
// written over the same cells, with the tile in place of the sum. So whatever was fused to the sum follows from cache.
#pragma once

#include "sdfgxx/analysis/contraction.hpp"
#include "sdfgxx/ir/machine_sizes.hpp"
#include "sdfgxx/passes/task_arrays.hpp"
#include "sdfgxx/passes/tile_maps.hpp"

namespace sdfgxx::detail {

class task_nest : public task_arrays {
 public:
  task_axes batches, rows, columns, depth;  // Batches that tasks cut up are left out: they have one each.
  rewriter position;                        // From the sum's own counters to those of the statements being written.

  constexpr task_nest(sdfg& graph, const contraction& found) : task_arrays(graph), position(graph), found_(found) {
    for (const id loop : found.outputs) {
      const id outer = band_.empty() ? 0 : band_.back();
      if (outer == 0 || (g.at(outer).body == loop && g.at(loop).next == 0)) band_.push(loop);
      const level_mask bit = g[g.at(loop).value].varies;
      if ((bit & (found.rows | found.columns)) == 0 && band_.back() == loop) continue;
      ((bit & found.rows) != 0 ? rows : (bit & found.columns) != 0 ? columns : batches).push(whole(loop));
    }
    for (const id loop : found.sums) depth.push(whole(loop));
  }

  static constexpr bool has_room(const sdfg& g, const contraction& found) {
    return deepest_level(g, found.anchor) + found.outputs.size() + 5 < max_levels;
  }

  constexpr id cells_of(const task_axes& axes) const {
    id cells = g.integer(1);
    for (const task_axis& axis : axes) cells = product_of(g, cells, axis.count);
    return cells;
  }

  // Of the band, which is all that can be dealt out.
  constexpr id iterations() const {
    id cells = g.integer(1);
    for (const id loop : band_) cells = product_of(g, cells, g.count_of(g.at(loop).value));
    return cells;
  }

  constexpr id limited(int64_t size) const { return g.integer(g.tile_limit != 0 ? g.tile_limit : size); }

  // Gives a task about `limit` cells of these axes, filling the innermost first.
  constexpr void cut(task_axes& axes, id limit) const {
    id inner_cells = g.integer(1);
    for (int i = axes.size() - 1; i >= 0; --i) {
      if (band_.contains(axes[i].loop)) axes[i].size = tile_size(g, quotient_of(g, limit, at_least(g, inner_cells, 1)));
      inner_cells = product_of(g, inner_cells, axes[i].count);
    }
  }

  // A nest over a task's part of the axes. The body gets the index within that part.
  template <callable<const list<id>&> Body>
  constexpr id sweep(builder& code, act kind, const task_axes& axes, const Body& body) {
    list<id> counts;
    for (const task_axis& axis : axes) counts.push(axis.count);
    return code.nest(kind, counts, [&](const list<id>& counters) {
      for (int i = 0; i < axes.size(); ++i) position.replace(axes[i].counter, sum_of(g, axes[i].origin, counters[i]));
      body(counters);
    });
  }

  // Valid once they are built.
  constexpr id tasks() const { return tasks_; }

  // `compute` writes what fills the tile. `take` gives a sum, from its index along the batches, rows and columns.
  template <callable<builder&> Compute, callable<builder&, const list<id>&> Take>
  constexpr void build(const Compute& compute, const Take& take) {
    const statement old = g.at(found_.anchor);
    builder code(g, g.level_of(old.value), g.at(found_.site).where);
    list<id> counts;
    for (const id loop : band_) {
      const id count = g.count_of(g.at(loop).value);
      counts.push(axis_of(loop) != nullptr ? parts_of(g, count, axis_of(loop)->size) : count);
      tasks_ = product_of(g, tasks_, counts.back());
    }
    code.nest(act::map, counts, [&](const list<id>& tasks) {
      for (int i = 0; i < band_.size(); ++i) place_task(band_[i], tasks[i]);
      compute(code);
      follow_up(code, take);
    });
    code.replace(found_.anchor);
    g.at(found_.anchor).heads = purpose::tasks;
    g.at(found_.anchor).hint = old.hint;
    g.at(found_.anchor).where = old.where;
  }

  // Whether the nest as it was written would have read any factor in this task.
  constexpr id has_cells() const {
    id holds = g.truth(true);
    for (const task_axes* axes : {&batches, &rows, &columns})
      for (const task_axis& axis : *axes)
        if (axis.size == 0) holds = both(g, holds, is_less(g, g.integer(0), axis.count));
    return holds;
  }

 private:
  constexpr task_axis whole(id loop) const { return untiled_axis(g, g.at(loop).value, loop); }

  constexpr task_axis* axis_of(id loop) {
    for (task_axes* axes : {&rows, &columns})
      for (task_axis& axis : *axes)
        if (axis.loop == loop) return &axis;
    return nullptr;
  }

  constexpr void place_task(id loop, id task) {
    task_axis* const axis = axis_of(loop);
    if (axis == nullptr) return position.replace(g.at(loop).value, task);
    *axis = part_of_axis(g, *axis, task, axis->size);
  }

  template <callable<builder&, const list<id>&> Take>
  constexpr void follow_up(builder& code, const Take& take) {
    task_axes cut_axes;
    for (const id loop : band_)
      if (axis_of(loop) != nullptr) cut_axes.push(*axis_of(loop));
    sweep(code, act::map, cut_axes, [&](const list<id>& counters) {
      rewriter moved(g);
      for (const id loop : band_) moved.replace(g.at(loop).value, position(g.at(loop).value));
      moved.update_list(g.at(band_.back()).body, code.depth());
      id_map local;
      for (int i = 0; i < cut_axes.size(); ++i) local.set(cut_axes[i].loop, counters[i]);
      list<id> index;
      for (const task_axes* axes : {&batches, &rows, &columns})
        for (const task_axis& axis : *axes) index.push(axis.size != 0 ? local[axis.loop] : g.at(axis.loop).value);
      replace_sum(index, take);
      code.adopt(g.at(band_.back()).body);
    });
  }

  template <callable<builder&, const list<id>&> Take>
  constexpr void replace_sum(const list<id>& index, const Take& take) {
    const statement site = g.at(found_.site);
    builder code(g, g.level_of(g.at(found_.sums[0]).value), site.where);
    id has_terms = g.truth(true);  // Without any, the target need not exist.
    for (const task_axis& axis : depth)
      if (!g.containers[site.container].is_variable())
        has_terms = both(g, has_terms, is_less(g, g.integer(0), g.count_of(axis.counter)));
    code.when(has_terms, [&] { code.accumulate(site.container, site.index, take(code, index)); });
    code.insert_after(found_.sums[0]);
    g.at(found_.site) = {.next = site.next};
  }

  const contraction& found_;
  list<id> band_;  // The outputs that are nested perfectly, from the anchor in.
  id tasks_ = g.integer(1);
};

}  // namespace sdfgxx::detail
