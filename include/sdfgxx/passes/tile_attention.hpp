// Turns attention into tasks, each of which takes some queries through the keys, a block at a time. The statements that
// made the whole matrix of scores are then dead, unless the program has another use for them.
#pragma once

#include "sdfgxx/analysis/visibility.hpp"
#include "sdfgxx/passes/choose_attention.hpp"
#include "sdfgxx/passes/lift_products.hpp"
#include "sdfgxx/passes/running_softmax.hpp"

namespace sdfgxx::detail {

class attention_tiler {
 public:
  constexpr attention_tiler(sdfg& graph, const attention& found)
      : g(graph), found_(found), nest_(graph, found), softmax_(graph, found, nest_) {}

  constexpr void tile() {
    skips_keys_ = !g.is_constant(are_hidden(nest_.depth[0]), 0);
    nest_.cut(nest_.rows, count_queries());
    nest_.cut(nest_.columns, nest_.limited(g.for_gpu ? 2 * block_tile_side : most_columns));
    nest_.build([&](builder& code) { compute(code); },
                [&](builder& code, const list<id>& index) { return take(code, index); });
    g.notes.push({verdict::attention_tiled, found_.anchor, 0, 0, skips_keys_ ? 1 : 0});
  }

 private:
  // The scores of a block stay in the second cache. Sizes are multiples of the register tiles.
  static constexpr int64_t queries_at_once = 96, keys_at_once = 384, keys_per_step = 48, most_columns = 768;
  static constexpr int64_t matrix_per_block = 16;  // The scores are at least this many times what all threads hold.

  // Twice the queries pack the keys half as often, but follow a mask less closely and make fewer tasks.
  constexpr id count_queries() {
    if (g.for_gpu) return nest_.limited(block_tile_side);
    if (g.tile_limit != 0 || skips_keys_) return nest_.limited(queries_at_once);
    const id queries = quotient_of(g, nest_.iterations(), at_least(g, nest_.cells_of(nest_.columns), 1));
    const id are_plenty = is_at_most(g, scaled(g, thread_count(g), 8 * queries_at_once), queries);
    return make(g, op::select, scalar::i64, are_plenty, g.integer(2 * queries_at_once), g.integer(queries_at_once));
  }

  constexpr void compute(builder& code) {
    const task_axis keys = nest_.depth[0];
    const id splits = count_splits(keys.count), share = tile_size(g, parts_of(g, keys.count, splits));
    softmax_.declare(code, splits);
    const id head = code.loop(act::map, splits, [&](id split) {
      const id origin = product_of(g, split, share);
      run_split(code, split,
                {keys.loop, keys.counter, 0, origin, lesser_of(g, difference_of(g, keys.count, origin), share)});
    });
    g.at(head).heads = purpose::splits;
    code.loop(act::loop, shifted(g, splits, -1), [&](id turn) { softmax_.join(code, shifted(g, turn, 1)); });
    softmax_.finish(code);
  }

  // Threads share the keys only where that keeps twice as many busy as sharing the queries.
  constexpr id count_splits(id keys) {
    if (g.for_gpu) return g.integer(1);
    const id threads = thread_count(g), one = g.integer(1);
    const id most = lesser_of(g, threads, at_least(g, quotient_of(g, keys, nest_.limited(keys_at_once)), 1));
    const id is_better = is_at_most(g, scaled(g, nest_.tasks(), 2), most);
    return tile_size(g, make(g, op::select, scalar::i64, is_better, most, one));
  }

  // Many threads on a small problem take shorter blocks, or together they would hold much of the matrix after all.
  constexpr id size_of_block() {
    if (g.tile_limit != 0 || g.for_gpu) return nest_.limited(block_tile_side);
    const id tasks_each = at_least(g, quotient_of(g, nest_.tasks(), thread_count(g)), 1);
    const id steps = quotient_of(g, product_of(g, tile_size(g, tasks_each), nest_.depth[0].count),
                                 g.integer(matrix_per_block * keys_per_step));
    return tile_size(g, lesser_of(g, scaled(g, at_least(g, steps, 2), keys_per_step), g.integer(keys_at_once)));
  }

  constexpr void run_split(builder& code, id split, const task_axis& keys) {
    const id size = size_of_block();
    const task_axis widest{.count = lesser_of(g, nest_.depth[0].count, size)};
    const task_axes shape = nest_.rows + task_axes(&widest, 1);
    const scalar type = g[found_.score].type;
    weights_ = nest_.declare(code, type, "scores", shape);
    for (const dot_product& dot : found_.dots) {
      const bool shares_cells = dots_.empty() && g[dot.cell].type == type;
      dots_.push(shares_cells ? weights_ : nest_.declare(code, g[dot.cell].type, "products", shape));
    }
    softmax_.start(code, split);
    code.loop(act::loop, parts_of(g, keys.count, size), [&](id number) {
      const task_axis block = visible_part(code, part_of_axis(g, keys, number, size));
      code.when(is_less(g, g.integer(0), block.count), [&] { run_block(code, split, {&block, 1}); });
    });
  }

  constexpr void run_block(builder& code, id split, const task_axes& keys) {
    tile_product product(g, nest_, code);
    for (int i = 0; i < dots_.size(); ++i) {
      const dot_product& dot = found_.dots[i];
      const task_axis depth = untiled_axis(g, dot.counter);
      product.multiply(dots_[i], {}, {nest_.rows, keys, {&depth, 1}}, dot.query, dot.key, true);
    }
    id_map known;
    const auto start_query = [&] {
      for (const query_pile& own : found_.piles) known.set(nest_.position(own.cell), pile_up(code, own.pile));
    };
    softmax_.advance(code, split, keys, weights_, start_query, [&](const list<id>& index) {
      for (int i = 0; i < dots_.size(); ++i)
        known.set(nest_.position(found_.dots[i].cell), nest_.read(code, dots_[i], index));
      return code.evaluate(substituted(g, nest_.position(found_.score), known));
    });
    product.multiply(softmax_.sums, {&split, 1}, {nest_.rows, nest_.columns, keys}, tile_product::whole(g, weights_),
                     found_.right, false);
  }

  constexpr id pile_up(builder& code, const opened_pile& pile) {
    const id total = code.variable(pile.start);
    const task_axis terms = untiled_axis(g, pile.counter);
    nest_.sweep(code, act::map, {&terms, 1}, [&](const list<id>&) {
      const id term = code.evaluate(nest_.position(pile.term));
      code.add({.kind = act::accumulate, .container = total, .value = term, .combine = pile.combine});
    });
    return code.read(total);
  }

  // Holds only if no query of the task sees any of the keys.
  constexpr id are_hidden(const task_axis& keys) {
    visibility mask(g);
    for (const task_axis& axis : nest_.rows + task_axes(&keys, 1))
      mask.span(axis.counter, axis.origin, shifted(g, sum_of(g, axis.origin, axis.count), -1));
    for (const query_pile& own : found_.piles) mask.rule_out(own.cell);
    return mask.hides(found_.score);
  }

  // Trims the hidden keys off both ends of a block.
  constexpr task_axis visible_part(builder& code, task_axis block) {
    if (!skips_keys_) return block;
    const id size = g.integer(g.tile_limit != 0 ? 1 : g.for_gpu ? block_tile_side : keys_per_step);
    const id begin = code.variable(sum_of(g, block.origin, block.count)), end = code.variable(block.origin);
    code.loop(act::loop, parts_of(g, block.count, size), [&](id number) {
      const task_axis step = part_of_axis(g, block, number, size);
      code.when(negation(g, code.evaluate(are_hidden(step))), [&] {
        code.accumulate(begin, 0, step.origin, op::min);
        code.store(end, 0, sum_of(g, step.origin, step.count));
      });
    });
    block.origin = code.read(begin);
    block.count = difference_of(g, code.read(end), block.origin);
    return block;
  }

  constexpr id take(builder& code, const list<id>& index) {
    const id first_split = g.integer(0);
    const list<id> query = list<id>(&first_split, 1) + list<id>(index.begin(), nest_.rows.size());
    const auto redirect = [&](id read, id array) {
      g.at(read).container = array;
      g.at(read).index = nest_.index_in(array, query);
    };
    for (const id read : found_.peak_reads) redirect(read, softmax_.peaks);
    for (const id read : found_.total_reads) redirect(read, softmax_.totals);
    return nest_.read(code, softmax_.sums, list<id>(&first_split, 1) + index);
  }

  sdfg& g;
  const attention& found_;
  task_nest nest_;
  running_softmax softmax_;
  id weights_ = 0;
  list<id> dots_;  // An array for each dot product.
  bool skips_keys_ = false;
};

constexpr void tile_attention(sdfg& g) {
  if (!g.has_products) return;
  const auto find = [&](const provenance& versions, const contraction& product) {
    return choose_attention(g, versions, product);
  };
  for_each_contraction<attention>(g, find, [&](const attention& found) { attention_tiler(g, found).tile(); });
}

}  // namespace sdfgxx::detail
