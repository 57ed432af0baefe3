// Aligns the store of a vector loop, and streams it past the caches if the result is too large to stay there: an
// ordinary store first reads its cache line.
#pragma once

#include "sdfgxx/passes/lower/accesses.hpp"

namespace sdfgxx::detail {

class row_store_lowering : public access_lowering {
 public:
  using access_lowering::access_lowering;

 protected:
  list<id> open_loops_;  // Outermost first.
  slot has_streamed_ = 0;

  constexpr void plan_stores(instruction& head) {
    const list<id> inside = g.everything(g.at(open_loops_.back()).body);
    const statement store = g.at(only_write_in(inside));
    if (!store.is_write() || !fills_a_row(store)) return;
    const id streams = streaming_pays(store);
    const bool may_stream = !g.is_constant(streams, 0), may_shift = !piles_up_floats(inside);
    const bool aligns = may_shift && (may_stream || aligning_may_pay(store));
    if (!may_stream && !aligns) return;
    scoped([&] {
      remember(lane_counter_, flavour::first_lane, head.a);
      instruction first = located(store, {});
      if (may_stream) plan_stream(first, streams, may_shift ? bytes_of(first.type) : line_bytes);
      if (!aligns) return;
      first.kind = code::align;
      first.to = fresh(scalar::i64);
      first.c = head.d = may_stream ? is_streaming_ : 0;
      first.d = emit({code::compute, op::subtract, scalar::i64, fresh(scalar::i64), head.b, head.a});
      head.c = emit(first);
      head.type = first.type;
    });
  }

  constexpr void end_streams() {
    if (has_streamed_ != 0) when(has_streamed_, 1, [&] { emit({.kind = code::end_streams}); });
  }

  // The loop over the steps of the time tile that this is in, or none.
  constexpr id tile_steps() const {
    for (const id loop : open_loops_)
      if (g.at(loop).heads == purpose::tile_steps) return loop;
    return 0;
  }

  // A history has a level for each step, so a time tile keeps none of it in the cache.
  constexpr bool is_to_history(const statement& access) const {
    const id outermost = g.item(access.index, g.containers[access.container].axis_in_memory(0));
    return g[outermost].levels >> g.level_of(g.at(tile_steps()).value) == 1;
  }

 private:
  static constexpr int64_t least_streamed_bytes = 16 << 20, least_streamed_row_bytes = 512;
  // What is read later is streamed only if the kernel's arrays together would push it out of a last-level cache.
  static constexpr int64_t beyond_caches = 48 << 20;

  // Streaming to two rows in turn is slower than not streaming. And between two stores, a C++ compiler may contract a
  // partial vector's arithmetic in another way than a whole one's, so that results would depend on addresses.
  constexpr id only_write_in(const list<id>& inside) const {
    id found = 0;
    for (const id s : inside) {
      if (g.at(s).heads == purpose::second_row) break;  // It is a block of its own in both kinds of vector.
      if (!g.at(s).is_write() || is_in_slot(g.at(s).container)) continue;
      if (found != 0) return 0;
      found = s;
    }
    return g.members(g.at(open_loops_.back()).body).contains(found) ? found : 0;
  }

  constexpr bool fills_a_row(const statement& store) {
    const container own = g.containers[store.container];
    if (bytes_of(own.type) < 4 || g[store.index].data || !has_unit_stride(store.container)) return false;
    return lane_pattern_of(g, store, lane_counter_).cells == reach::contiguous &&
           g.is_constant(slope_of(g, g.item(store.index, own.contiguous_axis()), lane_counter_), 1);
  }

  // The lane that a term falls in decides how the sum is rounded.
  constexpr bool piles_up_floats(const list<id>& inside) const {
    for (const id s : inside) {
      const container& target = g.containers[g.at(s).container];
      const bool is_outer_variable = is_in_slot(g.at(s).container) && target.depth <= g.level_of(lane_counter_);
      if (g.at(s).kind == act::accumulate && is_outer_variable && !is_integer(target.type)) return true;
    }
    return false;
  }

  constexpr bool aligning_may_pay(const statement& store) {
    const bool starts_a_block =
        g.containers[store.container].is_scratch() && g[store.index].b == 0 && g[store.index].a == lane_counter_;
    return !starts_a_block && !g.is_constant(reaches(store, g.count_of(lane_counter_), least_aligned_row_bytes), 0);
  }

  constexpr id reaches(const statement& store, id cells, int64_t bytes) {
    return is_at_most(g, g.integer(bytes / bytes_of(g.containers[store.container].type)), cells);
  }

  constexpr id streaming_pays(const statement& store) {
    const int arrays = arrays_beside(store.container);
    if (store.kind != act::store || !is_outside(store.container) || arrays == 0) return g.truth(false);
    if (tile_steps() != 0 && !is_to_history(store)) return g.truth(false);
    const bool may_be_cached = beyond_caches / arrays > least_streamed_bytes && is_wanted_later(store.container);
    const id is_large =
        reaches(store, cells_stored_by(store), may_be_cached ? beyond_caches / arrays : least_streamed_bytes);
    return both(g, is_large, reaches(store, g.count_of(lane_counter_), least_streamed_row_bytes));
  }

  // How many shared arrays of at least its rank the kernel touches. Zero if the kernel reads this one.
  constexpr int arrays_beside(id c) const {
    list<id> arrays;
    for (const id s : g.tree(open_loops_[0])) {
      const id other = g.at(s).container;
      if (!g.at(s).is_access() || !is_outside(other) || g.containers[other].rank < g.containers[c].rank) continue;
      if (other == c && g.at(s).kind != act::store) return 0;
      if (!arrays.contains(other)) arrays.push(other);
    }
    return arrays.size();
  }

  constexpr bool is_wanted_later(id c) const {
    return level_ > 0 || g.containers[c].group != 0 || g.containers[c].kind != role::output || p.reads[c] != 0;
  }

  // By the whole kernel. Along an axis whose loops differ in length, as those of tiles do, it is taken to store all.
  constexpr id cells_stored_by(const statement& store) {
    id cells = g.integer(1);
    for (int axis = 0; axis < g.containers[store.container].rank; ++axis) {
      const id counted = cells_along(g.item(store.index, axis));
      cells = product_of(g, cells, counted != 0 ? counted : extent_of(store.container, axis));
    }
    return cells;
  }

  constexpr id cells_along(id position) {
    id cells = g.integer(1);
    for (const id loop : open_loops_) {
      const id counter = g.at(loop).value;
      if ((g[position].varies & g[counter].varies) == 0) continue;
      if ((g[g.count_of(counter)].levels >> level_) != 0) return 0;
      cells = product_of(g, cells, g.count_of(counter));
    }
    return cells;
  }

  constexpr id extent_of(id c, int axis) {
    if (g.containers[c].kind != role::reference) return g.extent(c, axis);
    return stand_in(scalar::i64,
                    emit_at_start({.kind = code::extent, .to = fresh(scalar::i64), .entry = c, .immediate = axis}));
  }

  constexpr void plan_stream(instruction first, id pays, int alignment) {
    if (has_streamed_ == 0) has_streamed_ = fresh(scalar::boolean);
    first.kind = code::plan_stream;
    first.to = is_streaming_ = fresh(scalar::boolean);
    first.c = one_value(pays);
    first.d = has_streamed_;
    first.immediate = alignment;
    emit(first);
    streamed_container_ = first.entry;
  }
};

}  // namespace sdfgxx::detail
