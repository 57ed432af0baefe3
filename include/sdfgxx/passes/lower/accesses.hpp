// Lowers reads and stores. A variable is a slot; any other cell is a base pointer and an offset.
#pragma once

#include "sdfgxx/analysis/lanes.hpp"
#include "sdfgxx/passes/lower/vectors.hpp"

namespace sdfgxx::detail {

// The generic version of a kernel takes any strides. The fast scalar one leaves it the atomics that partial results
// can often stand in for.
enum class version : std::uint8_t { generic, fast_scalar, fast_vector };

class access_lowering : public vector_lowering {
 public:
  using vector_lowering::vector_lowering;

  list<id> unit_strides;  // The containers that it takes to have their declared layout.

 protected:
  version version_ = version::generic;
  id stream_counter_ = 0;  // Of the streaming loop that is open.
  // Of the vector loop that is open: its stores go past the caches if `is_streaming_` is set.
  id streamed_container_ = 0;
  slot is_streaming_ = 0;

  constexpr bool is_in_slot(id c) const { return g.containers[c].is_variable() && p.in_table[c] == 0; }
  constexpr bool has_unit_stride(id c) const { return g.containers[c].kind != role::reference || is_outside(c); }
  constexpr void declare_slot(id c) { variables_.set(c, fresh(g.containers[c].type, in_vector())); }
  constexpr bool is_per_lane(id c) const { return lane_bit_ != 0 && g.containers[c].depth > g.level_of(lane_counter_); }

  // A formula for the number of lanes, which only the machine knows.
  constexpr id lane_count() {
    if (last_lane_ == 0)
      last_lane_ = stand_in(scalar::i64, emit_at_start({.kind = code::last_lane, .to = fresh(scalar::i64)}));
    return shifted(g, last_lane_, 1);
  }

  // A slot that keeps the cell's present value.
  constexpr slot read_cell(const statement& s) {
    const scalar type = g.containers[s.container].type;
    if (const slot variable = variables_[s.container])
      return emit({.kind = code::assign, .to = fresh(type, is_vector(variable)), .a = variable});
    if (is_per_lane(s.container)) return emit(located_per_lane(s, {.kind = code::load_lanes, .to = fresh(type, true)}));
    if (s.stream == stream_use::watch && !is_complex(type))
      return emit(located(s, {.kind = code::watch, .to = fresh(type)}));
    if (!in_vector() || !differs_by_lane(s.index))
      return emit(located(s, {.kind = code::load, .to = fresh(type), .immediate = is_streamed(s) ? streamed : 0}));
    const slot to = fresh(type, true);
    if (is_narrow_real(type)) {
      read_by_lanes(s, g.items(s.index), to);
    } else if (lane_pattern_of(g, s, lane_counter_).cells == reach::mostly_contiguous && has_unit_stride(s.container)) {
      read_mostly_contiguous(s, to);
    } else {
      emit(located_lanes(s, {.kind = code::load_lanes, .to = to}));
    }
    return to;
  }

  constexpr void store_cell(const statement& s, id stored) {
    const slot variable = variables_[s.container];
    if (is_vector(variable)) {
      // Lanes past the end of the loop may hold anything, so only a guard needs a mask.
      const instruction assign{.kind = code::assign, .to = variable, .a = value(stored)};
      emit(guarded_ ? masked(assign) : assign);
    } else if (is_per_lane(s.container)) {
      fresh(g[stored].type, true);  // The cells must fit in a vector too.
      emit(located_per_lane(s, {.kind = code::store_lanes, .c = value(stored)}));
    } else if (in_vector() && (!differs_by_lane(s.index) || is_narrow_real(g.containers[s.container].type))) {
      for_each_lane(operands_of(s, stored), [&] { store_cell(s, stored); });
    } else if (variable != 0) {
      emit({.kind = code::assign, .to = variable, .a = one_value(stored)});
    } else if (in_vector()) {
      if (!is_vector(value(stored))) fresh(g[stored].type, true);  // The cells must fit in a vector too.
      const slot streams = s.container == streamed_container_ ? is_streaming_ : 0;
      emit(located_lanes(s, {.kind = code::store_lanes, .c = value(stored), .d = streams}));
    } else {
      emit(located(s, {.kind = code::store, .c = one_value(stored)}));
    }
  }

  constexpr list<id> operands_of(const statement& s, id term) const {
    list<id> operands = g.items(s.index);
    operands.push(term);
    return operands;
  }

  constexpr id base_of(id c) { return g.intern({.kind = op::base, .immediate = int64_t{c} * max_rank}); }

  // Nothing that comes from the entry of a reference is kept, if the routine may bind it anew.
  template <callable Locate>
  constexpr void use_entry(id c, instruction& access, const Locate& locate) {
    const auto fill_in = [&] {
      access.a = one_value(base_of(c));
      locate();
    };
    g.containers[c].kind == role::reference && !is_outside(c) ? scoped(fill_in) : fill_in();
    access.type = g.containers[c].type;
    access.entry = c;
  }

  // `access`, with the base and offset of the statement's cell.
  constexpr instruction located(const statement& s, instruction access) {
    use_entry(s.container, access, [&] { access.b = one_value(offset_of(s.container, s.index)); });
    return access;
  }

  // Outer axes first, so that neighbours share most of the sum.
  constexpr id offset_of(id c, id index) {
    const container own = g.containers[c];
    id offset = 0;
    for (int order = 0; order < own.rank; ++order) {
      const int axis = own.axis_in_memory(order);
      const id position = g.item(index, axis), stride = stride_of(c, axis, position);
      const bool is_plain = offset == 0 && g.is_constant(stride, 1);
      offset = is_plain ? position : g.intern({.kind = op::address, .a = position, .b = stride, .c = offset});
    }
    return offset;
  }

  constexpr instruction located_lanes(const statement& s, instruction access) {
    id step = g.integer(0);
    int axis = 0;
    for (id index = s.index; index != 0 && step != 0; index = g[index].b, ++axis) {
      const id position = g[index].a;
      if (!differs_by_lane(position)) continue;
      const id slope = slope_of(g, position, lane_counter_);
      step = slope != 0 ? sum_of(g, step, product_of(g, slope, stride_of(s.container, axis, position))) : 0;
    }
    use_entry(s.container, access, [&] {
      const id offset = offset_of(s.container, s.index);
      access.b = step != 0 ? one_value(offset) : value(offset);
      if (g.is_constant(step, 1) || g.is_constant(step, -1)) access.immediate = g[step].immediate;
      if (access.immediate == 0) access.d = one_value(step);
    });
    return masked(access);
  }

 private:
  constexpr bool is_streamed(const statement& s) {
    return stream_counter_ != 0 && lane_pattern_of(g, s, stream_counter_).cells == reach::contiguous;
  }

  constexpr id stride_of(id c, int axis, id position) {
    const container own = g.containers[c];
    if (own.kind == role::transient || own.kind == role::table) {
      id cells = g.integer(1);
      for (int order = own.rank - 1; own.axis_in_memory(order) != axis; --order)
        cells = product_of(g, cells, g.extent(c, own.axis_in_memory(order)));
      return cells;
    }
    // The C++ compiler turns any other product in scalar code into a running sum.
    const bool pays = differs_by_lane(position) || unit_strides.contains(c) ||
                      (version_ != version::generic && (g[position].data || stream_counter_ != 0));
    if (axis != own.contiguous_axis() || !pays || !has_unit_stride(c))
      return g.intern({.kind = op::stride, .immediate = int64_t{c} * max_rank + axis});
    if (!unit_strides.contains(c)) unit_strides.push(c);
    return g.integer(1);
  }

  // Each cell of such an array is a vector. Lanes past the end of the loop have cells too, so only a guard needs a
  // mask.
  constexpr instruction located_per_lane(const statement& s, instruction access) {
    use_entry(s.container, access, [&] {
      access.b = one_value(g.intern({.kind = op::address, .a = offset_of(s.container, s.index), .b = lane_count()}));
    });
    access.immediate = 1;
    return guarded_ ? masked(access) : access;
  }

  constexpr void read_by_lanes(const statement& s, const list<id>& in_vectors, slot to) {
    for_each_lane(in_vectors, [&] { emit({.kind = code::insert, .to = to, .a = read_cell(s), .b = lane_}); });
  }

  constexpr void read_mostly_contiguous(const statement& s, slot to) {
    const instruction load = masked(located(s, {.kind = code::load_lanes, .to = to, .immediate = 1}));
    const slot last_lane = lane_ = emit({.kind = code::last_lane, .to = fresh(scalar::i64)});
    slot last = 0;
    scoped([&] { last = one_value(offset_of(s.container, s.index)); });
    lane_ = 0;
    const slot span = emit({code::compute, op::subtract, scalar::i64, fresh(scalar::i64), last, load.b});
    const slot is_whole = emit({code::compute, op::equal, scalar::boolean, fresh(scalar::boolean), span, last_lane});
    when(is_whole, 1, [&] { emit(load); });
    when(is_whole, 0, [&] { read_by_lanes(s, {}, to); });
  }

  id_map variables_;
  id last_lane_ = 0;
};

}  // namespace sdfgxx::detail
