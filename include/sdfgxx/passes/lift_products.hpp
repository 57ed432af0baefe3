// Turns each matrix product into tasks, in which a kernel computes a tile.
#pragma once

#include "sdfgxx/analysis/product_size.hpp"
#include "sdfgxx/passes/offer_to_library.hpp"

namespace sdfgxx::detail {

class product_lifter {
 public:
  constexpr product_lifter(sdfg& graph, const contraction& found) : g(graph), found_(found), nest_(graph, found) {}

  constexpr void lift(bool is_in_a_task) {
    const task_axes left_axes = nest_.rows + nest_.depth, right_axes = nest_.depth + nest_.columns;
    const bool are_narrow = tile_product::are_narrow(g, found_.left, left_axes, found_.right, right_axes);
    computes_left_ = !are_narrow && !tile_product::is_plain(g, found_.left, left_axes);
    computes_right_ = !are_narrow && !tile_product::is_plain(g, found_.right, right_axes);
    g.for_gpu ? fit_a_block() : is_in_a_task ? keep_whole() : choose_sizes();
    nest_.build([&](builder& code) { compute(code); },
                [&](builder& code, const list<id>& index) { return nest_.read(code, tile_, index); });
    g.notes.push({verdict::product_lifted, found_.anchor, 0, 0, (computes_left_ ? 1 : 0) + (computes_right_ ? 1 : 0)});
  }

 private:
  // A tile stays in the second cache. Sizes are multiples of the register tiles.
  static constexpr int64_t most_rows = 512, fewest_rows = 48, most_columns = 192, depth_at_once = 256;
  static constexpr int64_t tasks_per_thread = 3, thin_grain = 16, longest_stretch = 4096;

  constexpr void fit_a_block() {
    nest_.cut(nest_.columns, nest_.limited(block_tile_side));
    nest_.cut(nest_.rows, nest_.limited(block_tile_side));
  }

  // The threads have been shared out, and the ranges are most likely a tile's already.
  constexpr void keep_whole() {
    nest_.cut(nest_.columns, nest_.limited(2 * most_columns));
    nest_.cut(nest_.rows, nest_.limited(most_rows));
  }

  // Each column of tiles computes the left factor again, so then they are wider.
  constexpr void choose_sizes() {
    const int64_t stretch = computes_left_ ? 2 : 1;
    const id width = choose_width(most_columns * stretch);
    nest_.cut(nest_.columns, width);
    const id columns = at_least(g, nest_.cells_of(nest_.columns), 1);
    const bool has_whole_rows = nest_.columns[0].size == 0;
    const id per_row = has_whole_rows ? g.integer(1) : lesser_of(g, columns, width);
    const id shares = product_of(g, per_row, scaled(g, thread_count(g), tasks_per_thread * fewest_rows));
    const id fair = scaled(g, at_least(g, quotient_of(g, nest_.iterations(), shares), 1), fewest_rows);
    nest_.cut(nest_.rows, lesser_of(g, fair, nest_.limited(has_whole_rows ? 2 * fewest_rows : most_rows / stretch)));
  }

  // A thin product reuses nothing, so each thread takes one long stretch of each row.
  constexpr id choose_width(int64_t usual) {
    if (g.tile_limit != 0 || computes_right_) return nest_.limited(usual);
    const id share =
        parts_of(g, nest_.iterations(),
                 product_of(g, thread_count(g), scaled(g, at_least(g, nest_.cells_of(nest_.rows), 1), thin_grain)));
    const id stretch = lesser_of(g, scaled(g, at_least(g, share, 1), thin_grain), g.integer(longest_stretch));
    const id is_thin = is_at_most(g, nest_.cells_of(nest_.rows), g.integer(thin_side));
    return make(g, op::select, scalar::i64, is_thin, stretch, g.integer(usual));
  }

  // Computed factors are held for only a slice of the depth at a time.
  template <callable Body>
  constexpr void in_slices(builder& code, task_axes& depth, const Body& body) {
    task_axis& outer = depth[0];
    const id inner_cells = at_least(g, nest_.cells_of({depth.begin() + 1, depth.size() - 1}), 1);
    const id size =
        tile_size(g, quotient_of(g, nest_.limited(g.for_gpu ? block_tile_side / 2 : depth_at_once), inner_cells));
    code.loop(act::loop, parts_of(g, outer.count, size), [&](id slice) {
      outer = part_of_axis(g, outer, slice, size);
      body();
    });
  }

  constexpr void compute(builder& code) {
    tile_ = nest_.declare(code, g[found_.left].type, "tile", nest_.batches + nest_.rows + nest_.columns);
    tile_product product(g, nest_, code);
    code.when(nest_.has_cells(), [&] {
      nest_.sweep(code, act::loop, nest_.batches, [&](const list<id>& batch) {
        tile_product::shape axes{nest_.rows, nest_.columns, nest_.depth};
        if (!computes_left_ && !computes_right_)
          return product.multiply(tile_, batch, axes, found_.left, found_.right, true);
        product.clear(tile_, batch, axes.rows + axes.columns);
        in_slices(code, axes.depth, [&] { product.multiply(tile_, batch, axes, found_.left, found_.right, false); });
      });
    });
  }

  sdfg& g;
  const contraction& found_;
  task_nest nest_;
  bool computes_left_ = false, computes_right_ = false;
  id tile_ = 0;
};

// Calls `lift` with each sum that `find` gives an anchor for. Those that share loops take turns.
template <class Match, callable<const provenance&, const contraction&> Find, callable<const Match&> Lift>
constexpr void for_each_contraction(sdfg& g, const Find& find, const Lift& lift) {
  for (list<id> waiting = product_sites(g); !waiting.empty();) {
    const provenance versions(g);
    list<Match> chosen;
    list<id> later;
    id_set taken;
    for (const id site : waiting) {
      const contraction found = contraction_finder(g, versions, site).find();
      if (found.anchor == 0 || !found.sums_innermost(g) || !task_nest::has_room(g, found)) continue;
      const Match match = find(versions, found);
      if (match.anchor == 0) continue;
      id_set covered;
      for (const id s : g.tree(match.anchor)) covered.insert(s);
      taken.shared_with(covered) != 0 ? later.push(site) : chosen.push(match);
      taken.insert(covered);
    }
    for (const Match& match : chosen) lift(match);
    waiting = later;
  }
}

constexpr void lift_products(sdfg& g) {
  if (!g.has_products) return;
  id_set in_maps, in_tasks;
  const auto find = [&](const provenance& versions, contraction found) {
    if (versions.is_in_a_map(found.anchor)) in_maps.insert(found.anchor);
    for (id s = found.anchor; s != 0; s = versions.parent_of(s))
      if (g.at(s).heads == purpose::tasks) in_tasks.insert(found.anchor);
    if (!deserves_a_kernel(g, found) && (g.for_gpu || !streams_a_matrix(g, versions, found))) found.anchor = 0;
    return found;
  };
  for_each_contraction<contraction>(g, find, [&](const contraction& found) {
    const id whole = in_maps.contains(found.anchor) ? 0 : library_nest(g, found);
    product_lifter(g, found).lift(in_tasks.contains(found.anchor));
    if (whole != 0) offer_to_library(g, whole, found.anchor);
  });
}

}  // namespace sdfgxx::detail
