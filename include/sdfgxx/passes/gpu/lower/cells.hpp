// Lowers a kernel's containers. Its variables and references are slots, and other cells are a pointer and an offset.
#pragma once

#include "sdfgxx/analysis/gpu/storage.hpp"
#include "sdfgxx/analysis/outer_bounds.hpp"
#include "sdfgxx/passes/lower/jumps.hpp"
#include "sdfgxx/support/array_state.hpp"

namespace sdfgxx::detail {

class cell_lowering : public jump_lowering {
 public:
  constexpr cell_lowering(planning& shared, int kernel, bool is_fast)
      : jump_lowering(shared, kernel), is_fast_(is_fast) {}

 protected:
  const bool is_fast_;
  list<int> own_arrays_;  // As gpu_kernel::arrays.
  int local_bytes_ = 0;

  constexpr gpu_kernel& described() { return p.made.kernels[kernel_].gpu; }
  constexpr slot index(int64_t value) { return one_value(g.integer(value)); }
  constexpr slot compute(op kind, slot a, slot b) {
    return emit({code::compute, kind, scalar::i64, fresh(scalar::i64), a, b});
  }
  constexpr slot word(int position) {
    return emit_at_start({.kind = code::argument, .to = fresh(scalar::i64), .immediate = position});
  }
  constexpr void assign(slot to, slot from) { emit({.kind = code::assign, .to = to, .a = from}); }
  constexpr slot copy_of(slot from) { return emit({.kind = code::assign, .to = fresh_in(bank_of(from)), .a = from}); }

  // The host's variables come by value.
  constexpr bool is_in_slot(id c) const {
    return g.containers[c].is_variable() && !(is_outside(c) && g.containers[c].on_device);
  }

  constexpr slot slot_of(id c) {
    const scalar type = g.containers[c].type;
    if (slots_[c] == 0) slots_.set(c, emit_at_start({.kind = code::get, .type = type, .to = fresh(type), .entry = c}));
    return slots_[c];
  }

  constexpr void declare(id c, bool is_alone) {
    const container own = g.containers[c];
    if (own.is_variable()) return slots_.set(c, fresh(own.type));
    if (own.kind == role::reference) return declare_reference(c);
    instruction place{.kind = code::own_array, .to = fresh_in(pointer_bank)};
    if (is_alone && fits_in_a_thread(g, c)) {
      place.entry = static_cast<int>(home::thread);
      place.immediate = local_bytes_;
      local_bytes_ += static_cast<int>(constant_cells(g, c) * bytes_of(own.type) + 15) / 16 * 16;
    } else {
      place_in_team(c, place);
    }
    slots_.set(c, emit_at_start(place));
  }

  constexpr slot read_cell(const statement& s) {
    if (is_in_slot(s.container)) return copy_of(slot_of(s.container));
    return emit(located(s.container, s.index, {.kind = code::load_cells, .to = fresh(g.containers[s.container].type)}));
  }

  constexpr void store_cell(const statement& s, slot stored) {
    if (is_in_slot(s.container)) return assign(slot_of(s.container), stored);
    emit(located(s.container, s.index, {.kind = code::store_cells, .c = stored}));
  }

  // The offset wraps around on the way, so it is right in 32 bits whenever the array is small enough.
  constexpr instruction located(id c, id at, instruction access) {
    access.type = g.containers[c].type;
    access.a = is_outside(c) ? one_value(g.intern({.kind = op::base, .immediate = int64_t{c} * max_rank})) : slots_[c];
    access.b = one_value(offset_of(c, at));
    access.immediate = is_fast_ ? 1 : 0;
    if (access.entry == 0) access.entry = 1;
    return access;
  }

  // Outer axes first, so that neighbours share most of the sum.
  constexpr id offset_of(id c, id at) {
    const container own = g.containers[c];
    id offset = 0;
    for (int order = 0; order < own.rank; ++order) {
      const int axis = own.axis_in_memory(order);
      const id position = g.item(at, axis), stride = stride_of(c, axis);
      const bool is_plain = offset == 0 && g.is_constant(stride, 1);
      offset = is_plain ? position : g.intern({.kind = op::address, .a = position, .b = stride, .c = offset});
    }
    return offset;
  }

  // A reference of the kernel's own has a slot for its binding, then for its extents, and then for its strides.
  constexpr slot part_of_reference(id c, int part) const { return shapes_[c] + (1 + part) * bank_count; }

  constexpr slot measure(id c, int axis) {
    if (is_outside(c))
      return emit_at_start({.kind = code::extent, .to = fresh(scalar::i64), .entry = c, .immediate = axis});
    if (g.containers[c].kind == role::reference) return copy_of(part_of_reference(c, axis));
    return index(static_cast<int>(binding::writable));
  }

  constexpr slot base_of_reference(id c) const { return slots_[c]; }

 private:
  constexpr void declare_reference(id c) {
    slots_.set(c, fresh_in(pointer_bank));
    shapes_.set(c, fresh(scalar::i64));
    for (int part = 0; part < 2 * g.containers[c].rank; ++part) fresh(scalar::i64);
    for (int part = -1; part < 2 * g.containers[c].rank; ++part) assign(part_of_reference(c, part), index(0));
  }

  // The arrays of single threads are interleaved, so that a warp's accesses fall side by side.
  constexpr void place_in_team(id c, instruction& place) {
    const id cells = outer_bounds(g, level_).highest_product(g.containers[c].extents);
    const int number = own_arrays_.push(c) / 2;
    own_arrays_.push(input_entry(cells != 0 ? cells : g.integer(cells_sized_by_data)));
    place.immediate = number;
    if (described().team == team_size::thread) {
      shapes_.set(c, stand_in(scalar::i64, word(first_array_word + words_per_array * number + step_word)));
    } else if (is_fast_ && g.containers[c].storage != storage::gpu_global) {
      place.entry = static_cast<int>(home::shared);
    }
  }

  constexpr id stride_of(id c, int axis) {
    const container own = g.containers[c];
    if (own.kind == role::transient || own.kind == role::table) {
      id cells = shapes_[c] != 0 ? shapes_[c] : g.integer(1);
      for (int order = own.rank - 1; own.axis_in_memory(order) != axis; --order)
        cells = product_of(g, cells, g.extent(c, own.axis_in_memory(order)));
      return cells;
    }
    if (!is_outside(c)) return stand_in(scalar::i64, part_of_reference(c, own.rank + axis));
    if (is_fast_ && axis == own.contiguous_axis()) return g.integer(1);
    return g.intern({.kind = op::stride, .immediate = int64_t{c} * max_rank + axis});
  }

  id_map slots_;   // A variable's value, or the pointer of an array of the kernel's own.
  id_map shapes_;  // The first slot of a reference, or the formula for the step between an array's cells.
};

}  // namespace sdfgxx::detail
