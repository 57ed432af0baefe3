// The instructions of kernels, for plans that were made at run time. Teams work together by the library's own code.
#pragma once

#include "plan_reader.hpp"

namespace plans {

class kernel_reader : public reader {
 public:
  kernel_reader(const program& both, const gpu_version& version, const thread_in_launch<simt_thread>& machine)
      : reader(both, version.routine), m(machine), t(machine.thread) {}

 private:
  template <std::invocable<int> Use>
  static void with_cell_of(scalar type, const Use& use) {
    if (type == scalar::f64) return use(double{});
    if (type == scalar::f32) return use(float{});
    if (type == scalar::i32) return use(int{});
    if (type == scalar::u32) return use(unsigned{});
    if (type == scalar::u64) return use(uint64_t{});
    if (type == scalar::boolean) return use(bool{});
    if (type != scalar::i64) refuse({"the kernels' reader lacks type ", int(type)});
    use(int64_t{});
  }

  int64_t load(scalar type, void* from) {
    int64_t bits = 0;
    with_cell_of(type, [&]<class T>(T) { bits = packed(type, to_number(t.load(static_cast<T*>(from), 0))); });
    return bits;
  }

  void store(scalar type, void* to, int64_t bits) {
    with_cell_of(type, [&]<class T>(T) { t.store(static_cast<T*>(to), from_number<T>(unpacked(bits)), 0); });
  }

  void move_cells(const instruction& i) {
    for (int step = 0; step < i.entry; ++step) {
      void* const own = cell_address(cell(i.type, i.a, i.b), step, bytes_of(i.type));
      if (i.kind == code::load_cells) at(i.to + step * bank_count) = load(i.type, own);
      if (i.kind == code::store_cells) store(i.type, own, at(i.c + step * bank_count));
    }
  }

  int64_t position(whereabouts asked) const {
    if (asked == whereabouts::in_block) return t.in_block();
    if (asked == whereabouts::failure) return t.load(&m.failure()->check, 0) != 0 ? 1 : 0;
    return m.first_iteration();
  }

  auto combiner_of(const instruction& i) {
    return [this, &i](int64_t left, int64_t right) {
      at(i.b) = left;
      at(i.c) = right;
      run(i.first, i.count);
      return at(i.d);
    };
  }

  void reduce(const instruction& i) {
    using pile = pile_so_far<int64_t>;
    const auto join = [&](pile left, pile right) { return left.joined_with(right, combiner_of(i)); };
    const pile all = reduce_in_team(t, int(at(i.a)), pile{at(i.to), i.mask == 0 || at(i.mask) != 0}, join, 0);
    at(i.to) = all.total;
    if (i.mask != 0) at(i.mask) = all.has_term;
  }

  void update(const instruction& i) {
    void* const target = std::bit_cast<void*>(at(i.a));
    int64_t term = at(i.to);
    const auto site = static_cast<int>(&i - p.instructions.begin());
    if ((i.immediate & atomic_aggregate) != 0 && !aggregate_in_warp(t, target, term, combiner_of(i), site)) return;
    with_cell_of(i.type, [&]<class T>(T) {
      const auto change = [&](T old) {
        return from_number<T>(unpacked(combiner_of(i)(packed(i.type, to_number(old)), term)));
      };
      at(i.to) = packed(i.type, to_number(change_atomically(t, static_cast<T*>(target), change, 0)));
    });
  }

  // Each thread takes some sums whole.
  void multiply(const instruction& i) {
    const product_shape shape = shape_of_product(i);
    const int lines = shape.rows + shape.columns, axes = lines + shape.depth;
    const int* const operands = p.operands.begin() + i.first;
    const auto cells_along = [&](int from, int to) {
      int64_t all = 1;
      for (int axis = from; axis < to; ++axis) all *= std::max<int64_t>(at(operands[axis]), 0);
      return all;
    };
    const int64_t depth = cells_along(lines, axes);
    const auto cell_in = [&](int which, int64_t sum, int64_t term) {
      const int* const own = operands + axes + which * (2 + axes);
      int64_t offset = 0;
      for (int axis = axes - 1; axis >= 0; --axis) {
        int64_t& rest = axis < lines ? sum : term;
        if (rest == 0) continue;
        offset += rest % at(operands[axis]) * at(own[2 + axis]);
        rest /= at(operands[axis]);
      }
      return cell_address(cell(i.type, own[0], own[1]), offset, bytes_of(i.type));
    };
    const auto apply = [&](op kind, int64_t a, int64_t b) {
      return packed(i.type, result_of({.kind = kind, .type = i.type}, i.type, unpacked(a), unpacked(b), {}));
    };
    for (int64_t sum = t.in_block(); sum < cells_along(0, lines); sum += block_threads) {
      int64_t total = shape.overwrites != 0 ? packed(i.type, {0, -0.0, 0}) : load(i.type, cell_in(2, sum, 0));
      for (int64_t term = 0; term < depth; ++term)
        total = apply(op::add, total,
                      apply(op::multiply, load(i.type, cell_in(0, sum, term)), load(i.type, cell_in(1, sum, term))));
      store(i.type, cell_in(2, sum, 0), total);
    }
    t.sync_block();
  }

  int64_t argument(const instruction& i) const { return packed(i.type, load_number(i.type, m.words + i.immediate)); }

  void execute_other(const instruction& i) override {
    const auto width = static_cast<int>(at(i.a));
    // clang-format off
    switch (i.kind) {
      case code::argument: at(i.to) = argument(i); break;
      case code::position: at(i.to) = position(whereabouts(i.immediate)); break;
      case code::own_array: at(i.to) = std::bit_cast<int64_t>(m.own_array(i.immediate, home(i.entry))); break;
      case code::team_width:
        at(i.to) = width_of_teams(at(i.b), at(i.c), i.immediate != 0, width, width, t.warp_width()); break;
      case code::stride_loop: return repeat(i, at(i.d));
      case code::split: at(i.to) = at(i.a) / at(i.b); at(i.d) = at(i.a) % at(i.b); break;
      case code::locate: at(i.to) = std::bit_cast<int64_t>(cell(i.type, i.a, i.b)); break;
      case code::load_cells: case code::store_cells: return move_cells(i);
      case code::barrier: return wait_for_team(t, width);
      case code::broadcast: at(i.to) = broadcast_in_team(t, width, at(i.to), int(at(i.b)), 0); break;
      case code::team_reduce: return reduce(i);
      case code::team_scan: at(i.to) = scan_in_team(t, width, at(i.to), combiner_of(i), 0); break;
      case code::atomic: return update(i);
      case code::product: return multiply(i);
      case code::fail: return m.report(i.immediate, at(i.a), at(i.b), 0);
      default: refuse({"the kernels' reader lacks instruction ", int(i.kind)});
    }
    // clang-format on
  }

  const thread_in_launch<simt_thread>& m;
  const simt_thread& t;
};

}  // namespace plans
