// Writes the arithmetic of a softmax that sees its scores a block at a time. For each query it keeps the largest score
// so far, and sums that are relative to that score. Each split of the keys has its own, and they are joined at the end.
#pragma once

#include "sdfgxx/analysis/attention.hpp"
#include "sdfgxx/passes/tile_product.hpp"

namespace sdfgxx::detail {

class running_softmax {
  template <callable<const list<id>&> Body>
  constexpr void for_each_query(builder& code, id split, const Body& body) {
    const act kind = g.for_gpu ? act::map : act::loop;
    nest_.sweep(code, kind, nest_.rows, [&](const list<id>& row) { body(list<id>(&split, 1) + row); });
  }

  template <callable<const list<id>&> Body>
  constexpr void for_each_sum(builder& code, const list<id>& query, const Body& body) {
    nest_.sweep(code, act::map, nest_.columns, [&](const list<id>& column) { body(query + column); });
  }

 public:
  id peaks = 0, totals = 0, sums = 0;

  constexpr running_softmax(sdfg& graph, const attention& found, task_nest& nest)
      : g(graph), found_(found), nest_(nest), type_(graph[found.score].type) {}

  constexpr void declare(builder& code, id splits) {
    const task_axis split{.count = splits};
    const task_axes per_query = task_axes(&split, 1) + nest_.rows;
    peaks = nest_.declare(code, type_, "peaks", per_query);
    totals = nest_.declare(code, type_, "totals", per_query);
    sums = nest_.declare(code, type_, "weighted sums", per_query + nest_.columns);
  }

  constexpr void start(builder& code, id split) {
    for_each_query(code, split, [&](const list<id>& query) {
      nest_.store(code, peaks, query, found_.lowest_peak);
      nest_.store(code, totals, query, number(0));
      for_each_sum(code, query, [&](const list<id>& cell) { nest_.store(code, sums, cell, number(-0.0)); });
    });
  }

  // Fills a query's row of `weights`. `score_at` gives the score for an index into that array.
  template <callable Start, callable<const list<id>&> Score>
  constexpr void advance(builder& code, id split, const task_axes& keys, id weights, const Start& start_query,
                         const Score& score_at) {
    for_each_query(code, split, [&](const list<id>& query) {
      start_query();
      const list<id> row(query.begin() + 1, query.size() - 1);
      const id old_peak = nest_.read(code, peaks, query), largest = code.variable(old_peak);
      nest_.sweep(code, act::map, keys, [&](const list<id>& key) {
        const id score = score_at(row + key);
        nest_.store(code, weights, row + key, score);
        code.accumulate(largest, 0, score, op::max);
      });
      const id peak = code.read(largest), fading = relative(old_peak, peak);
      const id total = code.variable(times(nest_.read(code, totals, query), fading));
      nest_.sweep(code, act::map, keys, [&](const list<id>& key) {
        const id weight = relative(nest_.read(code, weights, row + key), peak);
        code.accumulate(total, 0, weight);
        nest_.store(code, weights, row + key, times(weight, code.evaluate(nest_.position(found_.per_key))));
      });
      nest_.store(code, peaks, query, peak);
      nest_.store(code, totals, query, code.read(total));
      scale_sums(code, query, fading);
    });
  }

  // Adds another split to the first.
  constexpr void join(builder& code, id split) {
    for_each_query(code, g.integer(0), [&](const list<id>& query) {
      const id own = nest_.read(code, peaks, query), other = nest_.read(code, peaks, in_split(query, split));
      const id peak = greater_of(g, own, other);
      const auto add_up = [&](id array, const list<id>& cell) {
        const id first = times(nest_.read(code, array, cell), relative(own, peak));
        const id second = times(nest_.read(code, array, in_split(cell, split)), relative(other, peak));
        nest_.store(code, array, cell, make(g, op::add, type_, first, second));
      };
      nest_.store(code, peaks, query, peak);
      add_up(totals, query);
      for_each_sum(code, query, [&](const list<id>& cell) { add_up(sums, cell); });
    });
  }

  // Applies the factors that had to wait for the total. With no keys, the program never did.
  constexpr void finish(builder& code) {
    code.when(is_less(g, g.integer(0), g.count_of(nest_.depth[0].counter)), [&] {
      for_each_query(code, g.integer(0), [&](const list<id>& query) {
        const id peak = nest_.read(code, peaks, query);
        const id total = as_written(nest_.read(code, totals, query), peak);
        nest_.store(code, totals, query, total);
        id_map known;
        for (const id cell : found_.totals) known.set(nest_.position(cell), total);
        scale_sums(code, query,
                   as_written(code.evaluate(substituted(g, nest_.position(found_.per_query), known)), peak));
      });
    });
  }

 private:
  constexpr id number(double x) { return g.real(x, type_); }
  constexpr id times(id a, id b) { return make(g, op::multiply, type_, a, b); }
  constexpr id is_hidden(id peak) { return is_equal(g, peak, extreme_of(g, type_, false)); }

  // The peak so far may be minus infinity even where the last is not.
  constexpr id relative(id score, id peak) {
    const id shift = make(g, op::select, type_, is_hidden(peak), number(0), peak);
    return make(g, op::exp, type_, make(g, op::subtract, type_, score, shift));
  }

  // A program that subtracts a peak of minus infinity gets NaN.
  constexpr id as_written(id value, id peak) {
    if (found_.spares_hidden_rows) return value;
    const id not_a_number = make(g, op::subtract, type_, peak, peak);
    return make(g, op::select, type_, is_hidden(peak), not_a_number, value);
  }

  static constexpr list<id> in_split(list<id> index, id split) {
    index[0] = split;
    return index;
  }

  constexpr void scale_sums(builder& code, const list<id>& query, id factor) {
    const id held = code.read(code.variable(factor));
    for_each_sum(code, query, [&](const list<id>& cell) {
      nest_.store(code, sums, cell, times(nest_.read(code, sums, cell), held));
    });
  }

  sdfg& g;
  const attention& found_;
  task_nest& nest_;
  const scalar type_;
};

}  // namespace sdfgxx::detail
