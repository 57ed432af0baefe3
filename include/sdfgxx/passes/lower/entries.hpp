// Lowers the statements that work on the call's table: declarations, bindings, host calls and launches.
#pragma once

#include "sdfgxx/passes/lower/accumulations.hpp"

namespace sdfgxx::detail {

class entry_lowering : public accumulation_lowering {
 public:
  using accumulation_lowering::accumulation_lowering;

  constexpr void declare_tables() {
    for (id c = 1; c < g.containers.size(); ++c)
      if (g.containers[c].kind == role::table) emit_at_start({.kind = code::allocate, .entry = c});
  }

  // The whole of a routine that adds one cell of a partial result to the container's.
  constexpr void lower_merge(id combine) {
    const scalar type = g[combine].type;
    slot cells[2]{};
    id values[2]{};
    for (const int side : {merged_cell_entry, partial_cell_entry}) {
      cells[side] = emit({.kind = code::base, .to = fresh_in(pointer_bank), .entry = p.made.containers + side});
      values[side] = stand_in(type, emit({.kind = code::load, .type = type, .to = fresh(type), .a = cells[side]}));
    }
    const slot total = one_value(combined(g, combine, values[merged_cell_entry], values[partial_cell_entry]));
    emit({.kind = code::store, .type = type, .a = cells[merged_cell_entry], .c = total});
  }

 protected:
  constexpr void declare(id c) {
    if (is_in_slot(c)) return declare_slot(c);
    const container own = g.containers[c];
    for (int axis = 0; axis < own.rank; ++axis) {
      const id extent = axis == 0 && is_per_lane(c) ? product_of(g, g.extent(c, 0), lane_count()) : g.extent(c, axis);
      emit({.kind = code::set_extent, .a = one_value(extent), .entry = c, .immediate = axis});
    }
    emit({.kind = code::allocate, .entry = c});
    if (is_per_lane(c)) one_value(base_of(c));
    int& blocks = kernel_ < 0 ? p.made.host_blocks : p.made.worker_blocks;
    if (own.block >= blocks) blocks = own.block + 1;
    if (kernel_ >= 0) p.made.kernels[kernel_].has_own_arrays = true;
  }

  // Everything is computed before anything is set, since a reference may be bound to a view of itself.
  constexpr void bind(const statement& s) {
    const int rank = g.containers[s.container].rank;
    list<instruction> changes;
    scoped([&] {
      const slot origin = one_value(offset_in_view(s, -1));
      changes.push({.kind = code::point,
                    .type = g.containers[s.other].type,
                    .a = origin,
                    .entry = s.container,
                    .immediate = s.other});
      for (int axis = 0; axis < rank; ++axis) {
        const slot next = one_value(offset_in_view(s, axis));
        const slot stride = emit({code::compute, op::subtract, scalar::i64, fresh(scalar::i64), next, origin});
        changes.push({.kind = code::set_stride, .a = stride, .entry = s.container, .immediate = axis});
        changes.push(
            {.kind = code::set_extent, .a = one_value(g.item(s.value, axis)), .entry = s.container, .immediate = axis});
      }
    });
    for (const instruction& change : changes) emit(change);
  }

  constexpr void call(const statement& s) {
    const list<id> references = g.items(s.value);
    emit({.kind = code::call, .immediate = s.other, .first = p.made.operands.size(), .count = references.size()});
    for (const id coded : references) p.made.operands.push(static_cast<id>(g[coded].immediate / 2));
    for (const id coded : references) p.made.operands.push(static_cast<int>(g[coded].immediate % 2));
  }

  constexpr void communicate(id s) {
    list<slot> words;
    for (const id word : g.items(g.at(s).index)) words.push(one_value(word));
    emit({.kind = code::message, .immediate = s, .first = p.made.operands.size(), .count = words.size()});
    p.made.operands.append(words);
  }

  constexpr void launch(int kernel) {
    int entry = p.made.kernels[kernel].first_input;
    if (kernel_ >= 0) p.made.kernels[kernel_].launches = p.made.kernels[kernel_].has_own_arrays = true;
    for (const id input : p.inputs[kernel])
      emit({.kind = code::put, .type = g[input].type, .a = one_value(input), .entry = entry++});
    if (entry > p.made.entries) p.made.entries = entry;
    const id consumed = p.made.kernels[kernel].consumed;
    emit({.kind = consumed != 0 ? code::consume : code::launch, .entry = consumed, .immediate = kernel});
  }

 private:
  // Of the cell one step from the view's origin along `moved`.
  constexpr id offset_in_view(const statement& bind, int moved) {
    list<id> position;
    for (int axis = 0; axis < g.containers[bind.container].rank; ++axis)
      position.push(g.integer(axis == moved ? 1 : 0));
    return offset_of(bind.other, fill_in(g, bind.index, g.tuple(position)));
  }
};

}  // namespace sdfgxx::detail
