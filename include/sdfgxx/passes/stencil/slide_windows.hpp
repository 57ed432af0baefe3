// Cuts a window into tiles that overlap. Each walks along its rows, and every stage computes one more row in turn, so
// a buffer holds only the rows that are still needed.
#pragma once

#include "sdfgxx/analysis/stencil/can_slide.hpp"
#include "sdfgxx/passes/stencil/tile_arithmetic.hpp"
#include "sdfgxx/passes/stencil/tile_buffers.hpp"

namespace sdfgxx::detail {

class window_slider : tile_arithmetic {
 public:
  constexpr window_slider(sdfg& graph, const stencil& stages, id window)
      : tile_arithmetic(graph, stages), window_(window), copier_(graph, stages, window) {}

  constexpr void slide() {
    const statement old = g.at(window_);
    read_hints();
    choose_sizes();
    fills_in_pairs_ = pairs_pay();
    list<id> counts;
    for (int axis = 0; axis < found.rank; ++axis)
      if (sizes_[axis] != 0) counts.push(parts(length(axis), sizes_[axis]));
    counts[0] = choice(has_cells(), counts[0], number(0));
    builder code(g, g.level_of(old.value), old.where);
    code.nest(act::map, counts, [&](const list<id>& tasks) {
      place_tile(tasks);
      copier_.buffers = buffer_planner(g, found, tile_, sliding_, fills_in_pairs_ ? 2 : 1).declare_for(code, window_);
      walk(code);
    });
    code.replace(window_);
    g.at(window_).heads = purpose::sliding_tiles;
    g.at(window_).hint = {.name = old.hint.name, .schedule = schedule_};
  }

 private:
  constexpr void read_hints() {
    sliding_ = found.rank - 1;
    for (const stencil_stage& own : found.stages)
      for (int axis = 0; axis < found.rank; ++axis) {
        const hints hint = g.at(own.along[axis].map).hint;
        if (hint.tile != 0 && (!own.fills_buffer || sizes_[axis] == 0)) sizes_[axis] = number(hint.tile);
        if (hint.schedule != schedule::automatic && schedule_ != schedule::sequential) schedule_ = hint.schedule;
        if (own.fills_buffer && hint.depth >= 0 && hint.depth < sliding_) sliding_ = hint.depth;
      }
    for (int axis = sliding_ - 1; axis > 0; --axis)
      if (stays_whole(axis)) sliding_ = axis;
  }

  constexpr int64_t overlap(int axis) const {
    int64_t widest = 0;
    for (const stencil_stage& own : found.stages) widest = larger(widest, own.halo[axis].high - own.halo[axis].low);
    return widest;
  }

  // Rows are long, for the prefetchers' sake. Those in use stay in the near cache, and planes in the far one.
  constexpr void choose_sizes() {
    const id bytes = number(bytes_per_position());
    id room = over(far_cache(g), scaled(g, bytes, 8));
    for (int axis = found.rank - 1; axis >= 0; --axis) {
      const bool is_row = axis + 1 == found.rank;
      id most = is_row ? over(near_cache(g), scaled(g, bytes, sliding_ == 0 ? 16 : 4)) : room;
      if (axis == 0 && sliding_ > 0) most = overlap(0) == 0 ? number(1) : parts(length(0), thread_count(g));
      most = tile_size(g, at_least(g, most, 8 * overlap(axis) + (is_row ? 256 : 1)));
      if (sizes_[axis] == 0) sizes_[axis] = limited(evened(length(axis), most));
      room = over(room, stays_whole(axis) ? length(axis) : sizes_[axis]);
      if (stays_whole(axis)) sizes_[axis] = 0;
    }
  }

  constexpr void place_tile(const list<id>& tasks) {
    for (int axis = 0, next = 0; axis < found.rank; ++axis) {
      if (sizes_[axis] == 0) continue;
      const id begin = sum_of(g, found.axes[axis].begin, product_of(g, tasks[next++], sizes_[axis]));
      tile_.along[axis] = {begin, sealed_extreme(g, op::min, sum_of(g, begin, sizes_[axis]), found.axes[axis].end)};
    }
  }

  // The walk starts early enough for the stage with the widest halo.
  constexpr void walk(builder& code) {
    copier_.marks_sweeps = sliding_ == 0;
    copier_.pairs_rows = fills_in_pairs_;
    list<id> counts;
    for (int axis = 0; axis < sliding_; ++axis)
      counts.push(shifted(g, difference_of(g, tile_.along[axis].end, tile_.along[axis].begin), overlap(axis)));
    id innermost = code.nest(act::loop, counts, [&](const list<id>& rows) {
      for (const stencil_stage& own : found.stages) advance(code, own, rows);
    });
    for (int axis = 1; axis < sliding_; ++axis) innermost = g.at(innermost).body;
    if (innermost != 0) g.at(innermost).is_hot = true;
  }

  // Each stage joins in at its own first row.
  constexpr void advance(builder& code, const stencil_stage& own, const list<id>& rows) {
    grid_part part = copier_.widened(tile_, own);
    id is_its_turn = g.truth(true);
    for (int axis = 0; axis < sliding_; ++axis) {
      const int64_t wait = overlap(axis) - (own.halo[axis].high - own.halo[axis].low);
      const id row = shifted(g, sum_of(g, part.along[axis].begin, rows[axis]), -wait);
      if (own.fills_buffer && fills_in_pairs_) {
        is_its_turn = is_equal(g, make(g, op::bit_and, scalar::i64, rows[axis], number(1)), number(0));
        part.along[axis] = common_part(g, part.along[axis], {row, shifted(g, row, 2)});
      } else {
        if (wait > 0) is_its_turn = both(g, is_its_turn, is_at_most(g, number(wait), rows[axis]));
        part.along[axis] = {row};
      }
    }
    code.when(is_its_turn, [&] { copier_.copy(code, own, part); });
  }

  // The last stages keep to one row, since streaming to two in turn is slow.
  constexpr bool pairs_pay() const {
    for (const stencil_stage& own : found.stages)
      if (own.fills_buffer && own.along[0].map != 0 && gains_from_pairs(g, own.along[0].map))
        return sliding_ == 1 && found.rank == 2;
    return false;
  }

  id window_;
  stage_copier copier_;
  id sizes_[max_stencil_axes]{};  // None on an axis that stays whole.
  grid_part tile_;
  int sliding_ = 0;  // How many axes.
  bool fills_in_pairs_ = false;
  schedule schedule_ = schedule::automatic;
};

// Passes since the window was chosen may have put something in it that cannot slide. Its maps then run whole.
constexpr void slide_or_open(sdfg& g, id window, list<id>& into) {
  const stencil found(g, window);
  if (can_slide(g, found)) return window_slider(g, found, into[into.push(window)]).slide();
  rewriter(g).update_list(g.at(window).body, g.level_of(g.at(window).value));
  into.append(g.members(g.at(window).body));
  for (note& made : g.notes)
    if (made.kind == verdict::windowed && made.first == window)
      made = {verdict::dependence, window, window, made.container};
}

constexpr id slide_windows_in(sdfg& g, id first) {
  list<id> kept;
  for (const id s : g.members(first)) {
    if (g.at(s).kind != act::map) g.change_lists(s, [&](id inner) { return slide_windows_in(g, inner); });
    g.at(s).heads == purpose::window ? slide_or_open(g, s, kept) : void(kept.push(s));
  }
  return g.chain(kept);
}

constexpr void slide_windows(sdfg& g) {
  if (g.has_windows) g.body = slide_windows_in(g, g.body);
}

}  // namespace sdfgxx::detail
