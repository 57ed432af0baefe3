// Lowers statements for the CPU, and for the host of any target.
#pragma once

#include "sdfgxx/analysis/band.hpp"
#include "sdfgxx/analysis/timed.hpp"
#include "sdfgxx/passes/lower/split_rows.hpp"

namespace sdfgxx::detail {

class routine_lowering : public split_row_lowering {
 public:
  using split_row_lowering::split_row_lowering;

  constexpr void lower_host() {
    may_time_ = g.is_profiled;
    declare_tables();
    look_for_jumps(g.body);
    lower_list(g.body);
  }

  constexpr void lower_kernel(version wanted) {
    const id map = p.made.kernels[kernel_].statement;
    version_ = wanted;
    band_ = band_of(g, map);
    look_for_jumps(g.at(map).body);
    with_batches(batched_streams_of(g, map), [&] { lower_loop(map); });
    end_streams();
  }

 private:
  constexpr void lower_list(id first) {
    lower_in_order(first, [&](id s) { may_time_&& is_timed(g, s) ? lower_timed(s) : lower(s); });
  }

  constexpr void lower_timed(id s) {
    list<slot> integers;
    for (const id n : outer_integers_of(g, s)) integers.push(one_value(n));
    emit({.kind = code::start_clock, .immediate = s});
    may_time_ = false;
    lower(s);
    may_time_ = true;
    emit({.kind = code::stop_clock, .first = p.made.operands.size(), .count = integers.size()});
    p.made.operands.append(integers);
  }

  constexpr void lower(id s) {
    const statement own = g.at(s);
    if (lower_in_batch(own)) return;
    // clang-format off
    switch (own.kind) {
      case act::read: return give(own, read_cell(own));
      case act::store: return store_cell(own, own.value);
      case act::accumulate: return give(own, accumulate(s));
      case act::declare: return declare(own.container);
      case act::measure:
        return give(own, emit({.kind = code::extent, .to = fresh(scalar::i64), .entry = own.container,
                               .immediate = own.axis}));
      case act::bind: return bind(own);
      case act::swap: return void(emit({.kind = code::swap, .entry = own.container, .immediate = own.other}));
      case act::check: return guard(own.value, false, [&] { fail(s); });
      case act::call: return own.sends == message::none ? call(own) : communicate(s);
      case act::jump: return set(pending_, g.integer(own.other, scalar::i32));
      case act::branch: return lower_branch(own);
      case act::map: case act::loop: case act::repeat:
        return p.kernel_of[s] != 0 ? launch(p.kernel_of[s] - 1) : lower_nest(s);
      default: return;
    }
    // clang-format on
  }

  constexpr void give(const statement& s, slot holder) {
    if (s.result != 0) define(s.result, differs_by_lane(s.result) ? flavour::all_lanes : flavour::first_lane, holder);
  }

  constexpr void fail(id check) {
    if (in_vector()) return for_each_lane(g.items(g.at(check).index), [&] { fail(check); });
    const slot first = one_value(g.item(g.at(check).index, 0));
    emit({.kind = code::fail, .a = first, .b = one_value(g.item(g.at(check).index, 1)), .immediate = check});
  }

  constexpr void lower_branch(const statement& branch) {
    if (branch.heads == purpose::library) {
      if (g.for_gpu) return when(lower_library_call(branch), 0, [&] { lower_list(branch.otherwise); });
      const product_nest nest = as_product_nest(g, branch.body);
      return when(nest ? lower_product(nest, code::library_product) : 0, 0, [&] { lower_list(branch.otherwise); });
    }
    if (branch.body != 0) guard(branch.value, true, [&] { lower_list(branch.body); });
    if (branch.otherwise != 0) guard(branch.value, false, [&] { lower_list(branch.otherwise); });
  }

  // Data chooses a cell, which is why it has no vectors, and the body is short enough to unroll.
  constexpr bool suits_streaming(const statement& loop) const {
    if (version_ != version::fast_scalar || loop.kind != act::map) return false;
    int weight = 0;
    bool is_indirect = false;
    for (id s = loop.body; s != 0; s = g.at(s).next) {
      if (!g.at(s).is_access()) return false;
      weight += 1 + g[g.at(s).index].weight + g[g.at(s).value].weight;
      is_indirect = is_indirect || g[g.at(s).index].data;
    }
    return is_indirect && weight <= 32;
  }

  constexpr void lower_nest(id s) {
    suits_outlining(s) ? outline([&] { lower_loop(s); }) : lower_loop(s);
  }

  constexpr void lower_loop(id s) {
    if (g.at(s).heads == purpose::product && !in_vector()) {
      const product_nest nest = as_product_nest(g, s);
      if (nest) return void(lower_product(nest, code::product));
    }
    const int axis = g.level_of(g.at(s).value) - level_;
    turns all;
    if (axis < band_.size() && kernel_ >= 0) {
      all.begin = emit_at_start({.kind = code::box_begin, .to = fresh(scalar::i64), .immediate = axis});
      all.end = emit_at_start({.kind = code::box_end, .to = fresh(scalar::i64), .immediate = axis});
    } else {
      all.end = one_value(g.count_of(g.at(s).value));
    }
    lower_versions(s, all, [&](const turns& range, bool in_vectors) { lower_turns(s, range, in_vectors); });
  }

  constexpr void lower_turns(id s, const turns& range, bool in_vectors) {
    const statement own = g.at(s);
    const bool is_vector_loop = version_ == version::fast_vector && in_vectors && lane_bit_ == 0;
    const code scalar_kind = range.gap == 0 && suits_streaming(own) ? code::streaming_loop : code::loop;
    instruction head{.kind = is_vector_loop ? code::vector_loop : scalar_kind,
                     .to = fresh(scalar::i64),
                     .a = range.begin,
                     .b = range.end,
                     .c = may_jump(s) ? pending_ : 0};
    const bool takes_elements = !open_loops_.empty() && g.at(open_loops_.back()).heads == purpose::workers;
    const int outer_piles = own.kind == act::map || takes_elements ? open_piles(s, is_vector_loop) : -1;
    open_loops_.push(s);
    is_vector_loop ? lower_vector_loop(own, head, outer_piles) : lower_scalar_loop(own, head, range);
    open_loops_.pop();
    if (outer_piles >= 0) close_piles(outer_piles);
  }

  constexpr void lower_scalar_loop(const statement& loop, instruction& head, const turns& range) {
    nest(head, [&] {
      remember(loop.value, flavour::first_lane, counter_in(range, head.to));
      stream_counter_ = head.kind == code::streaming_loop ? loop.value : 0;
      const bool is_sweep = loop.kind == act::loop && loop.heads == purpose::columns && in_vector() && !guarded_;
      is_sweep ? lower_sweep(loop, head, [&](id s) { lower(s); }) : lower_list(loop.body);
      stream_counter_ = 0;
    });
  }

  constexpr void lower_vector_loop(const statement& loop, instruction& head, int outer_piles) {
    lane_counter_ = loop.value;
    lane_bit_ = g[loop.value].varies;
    head.mask = mask_ = fresh(scalar::boolean, true);
    if (head.a == 0) head.a = one_value(g.integer(0));
    plan_stores(head);
    hoist_invariants(loop.body, head, [&] {
      nest(head, [&] {
        remember(loop.value, flavour::first_lane, head.to);
        prefetch_next_rows();
        prefetch_next_levels();
        lower_list(loop.body);
        head.immediate = rotate_piles(outer_piles);
      });
    });
    fold_piles(outer_piles);
    lane_counter_ = mask_ = streamed_container_ = 0;
    lane_bit_ = 0;
  }

  list<id> band_;
  bool may_time_ = false;
};

}  // namespace sdfgxx::detail
