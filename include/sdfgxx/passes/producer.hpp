// The part of a map that computes one cell of a transient, and copies of it for use elsewhere.
#pragma once

#include "sdfgxx/analysis/cost.hpp"
#include "sdfgxx/analysis/effects.hpp"
#include "sdfgxx/analysis/prover.hpp"
#include "sdfgxx/analysis/slice.hpp"
#include "sdfgxx/ir/rewriter.hpp"

namespace sdfgxx::detail {

class producer {
 public:
  id_set inputs;    // The owners that it reads.
  double cost = 0;  // Of one cell.
  int size = 0;
  int nesting = 0;  // No copy adds more levels than this.
  bool has_other_results = false;

  constexpr producer(sdfg& graph, id map, id product) : producer(graph, graph.tree(map), product) {}

  // Whether each iteration gives exactly one cell its whole value, in a way that can be repeated.
  constexpr bool is_regular() const { return regular_; }
  constexpr int reads_of_product() const { return own_reads_; }

  // For each map on the path, the iteration that writes the cell `index`. Given a prover, it is empty unless that
  // iteration surely runs.
  constexpr list<id> iteration_for(id index, prover* proof = nullptr) const {
    const int level = g.level_of(g.at(path_[0]).value);
    list<id> iteration(path_.size());
    int axis = 0;
    for (id p = index_, q = index; p != 0; p = g[p].b, q = g[q].b, ++axis) {
      const id written = g[p].a, read = g[q].a;
      const level_mask moving = g[written].varies >> level;
      if (moving == 0 && (written == read || proof == nullptr)) continue;
      if (!std::has_single_bit(moving)) return {};
      const int position = std::countr_zero(moving);
      const id counter = g.at(path_[position]).value, count = g.count_of(counter);
      const id slope = slope_of(g, written, counter);
      if (iteration[position] != 0 || !(g.is_constant(slope, 1) || g.is_constant(slope, -1))) return {};
      const id origin = sum_of(g, written, counter, -g[slope].immediate);
      iteration[position] = scaled(g, difference_of(g, read, origin), g[slope].immediate);
      const bool fills_axis = written == counter && count == without_clamp(g, g.extent(product_, axis));
      if (((g[origin].levels | g[count].levels) >> level) != 0) return {};
      if (proof != nullptr && !fills_axis && !proof->within(iteration[position], count)) return {};
    }
    if (iteration.contains(0)) return {};
    return iteration;
  }

  // Appends statements that compute that iteration's cell, inside `depth` loops, and returns its value.
  constexpr id copy(const list<id>& iteration, int depth, list<id>& into) const {
    copying state{rewriter(g), {}, iteration};
    const place where = g.at(path_[0]).where;
    if (writes_ > 1) {
      const container& cell = g.containers[product_];
      state.renamed.set(product_,
                        g.containers.push({.type = cell.type, .name = cell.name, .where = where, .depth = depth}));
      into.push(g.add({.kind = act::declare, .container = state.renamed[product_], .where = where}));
    }
    copy_statement(path_[0], depth, 0, state, into);
    if (writes_ == 1) return state.value;
    into.push(g.add({.kind = act::read, .container = state.renamed[product_], .where = where}));
    const id result = g.result_of(into.back(), depth);
    return g.at(into.back()).result = result;
  }

 private:
  struct copying {
    rewriter rewrite;
    id_map renamed;
    const list<id>& iteration;
    id value = 0;
  };

  constexpr producer(sdfg& graph, const list<id>& statements, id product)
      : g(graph), product_(product), needed_(graph, statements) {
    for (const id s : statements) {
      const statement& own = g.at(s);
      if (act::measure <= own.kind && own.kind <= act::jump) regular_ = false;
      if (own.is_write() && own.container != product && !needed_.declares(own.container)) has_other_results = true;
      if (!own.is_access() || own.container != product) continue;
      regular_ = regular_ && (index_ == 0 || own.index == index_);
      index_ = own.index;
      ++(own.is_write() ? writes_ : own_reads_);
    }
    for (id s = statements[0]; g.at(s).kind == act::map; s = only_user(g, g.at(s).body, product)) path_.push(s);
    const int depth = g.level_of(g.at(path_.back()).value) + 1;
    regular_ = regular_ && !g[index_].data && starts_with_store(g, g.at(path_.back()).body, product) &&
               (g[index_].levels >> depth) == 0;
    if (!regular_) return;
    needed_.need_cells(product);
    size = needed_.expression_size();
    cost_meter meter(g);
    cost = measure(path_[0], meter);
  }

  constexpr double measure(id s, cost_meter& meter) {
    if (!needed_.has(s)) return 0;
    const statement& own = g.at(s);
    const bool is_private = own.container == product_ || needed_.declares(own.container);
    if (own.is_access() && !is_private) inputs.insert(g.owner(own.container));
    if (own.is_write() && !is_private) regular_ = false;
    if (own.kind == act::read && own.container == product_ && writes_ == 1) ++writes_;  // It needs a variable too.
    double inner = 0;
    for (const id first : {own.body, own.otherwise})
      for (id member = first; member != 0; member = g.at(member).next) inner += measure(member, meter);
    if (own.is_loop() && !path_.contains(s)) {
      // A loop above the end of the path serves many cells, and would be repeated for each.
      regular_ = regular_ && g.level_of(own.value) > g.level_of(g.at(path_.back()).value);
      ++nesting;
      inner *= trips_of(g, own.value, 1000);
    }
    return inner + meter.of(own).total + (own.is_access() && !is_private ? 1 : 0);
  }

  constexpr void copy_list(id first, int depth, int position, copying& state, list<id>& into) const {
    for (id s = first; s != 0; s = g.at(s).next)
      if (needed_.has(s)) copy_statement(s, depth, position, state, into);
  }

  constexpr void copy_statement(id s, int depth, int position, copying& state, list<id>& into) const {
    statement own = g.at(s);
    if (position < path_.size() && s == path_[position]) {
      state.rewrite.replace(own.value, state.iteration[position]);
      copy_list(own.body, depth, position + 1, state, into);
      return;
    }
    if (own.container == product_) own.index = 0;
    if (own.container == product_ && writes_ == 1) {
      state.value = state.rewrite(own.value);
      return;
    }
    if (own.kind == act::declare) state.renamed.set(own.container, g.containers.push(g.containers[own.container]));
    if (own.container != 0 && state.renamed[own.container] != 0) own.container = state.renamed[own.container];
    const id fresh = g.add(own);
    state.rewrite.update_own(fresh, depth);
    state.rewrite.renew_result(fresh, depth);
    g.change_lists(fresh, [&](id first) {
      list<id> inner;
      copy_list(first, depth + (own.is_loop() ? 1 : 0), position, state, inner);
      return g.chain(inner);
    });
    into.push(fresh);
  }

  sdfg& g;
  id product_;
  slice needed_;
  list<id> path_;  // The maps around the writes, outermost first.
  id index_ = 0;
  int writes_ = 0, own_reads_ = 0;
  bool regular_ = true;
};

}  // namespace sdfgxx::detail
